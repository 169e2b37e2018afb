package gpu

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"time"
	"unsafe"

	"github.com/vkfx/vkfx/internal/vk"
)

// diskCache keeps the driver's compiled code for the next run. The file is a
// SHA-256 of the driver's data, then that data: drivers trust what they are given,
// and some crash on a damaged cache.
type diskCache struct {
	handle vk.PipelineCache
	path   string
	loaded [sha256.Size]byte
}

// maxCacheBytes is where a cache starts afresh, since a driver drops nothing from one.
const maxCacheBytes = 64 << 20

// maxCacheAge is how long a cache is kept after its last use.
const maxCacheAge = 30 * 24 * time.Hour

func (d *Device) openCache(dir string) error {
	c := &d.cache
	if dir != "" {
		p := &d.Properties
		c.path = filepath.Join(dir, fmt.Sprintf("pipelines-%x-%x-%x", p.VendorID, p.DeviceID, p.PipelineCacheUUID))
	}
	if data := c.read(); data != nil {
		err := d.api.CreatePipelineCache(d.handle, &vk.PipelineCacheCreateInfo{
			SType:           vk.StructureTypePipelineCacheCreateInfo,
			InitialDataSize: uintptr(len(data)), PInitialData: unsafe.Pointer(&data[0]),
		}, &c.handle)
		if err == nil {
			return nil
		}
		// A driver should ignore data that it cannot use, but one that refuses it would do so in every run.
		d.log.Debug("the driver refused the pipeline cache", "error", err)
		c.handle, c.loaded = 0, [sha256.Size]byte{}
	}
	empty := vk.PipelineCacheCreateInfo{SType: vk.StructureTypePipelineCacheCreateInfo}
	return d.check(d.api.CreatePipelineCache(d.handle, &empty, &c.handle))
}

// read returns the driver's data, or nil if the file is missing or damaged.
func (c *diskCache) read() []byte {
	if c.path == "" {
		return nil
	}
	file, err := os.ReadFile(c.path)
	if err != nil || len(file) <= sha256.Size {
		return nil
	}
	data := file[sha256.Size:]
	sum := sha256.Sum256(data)
	if !bytes.HasPrefix(file, sum[:]) {
		return nil
	}
	c.loaded = sum
	_ = os.Chtimes(c.path, time.Time{}, time.Now()) // a file that cannot be marked as used is made again one day
	return data
}

func (d *Device) closeCache() {
	c := &d.cache
	if d.pipelines.hasBuilt && c.path != "" {
		if err := d.saveCache(); err != nil {
			d.log.Warn("the pipeline cache was not saved", "error", err)
		}
		removeUnusedCaches(filepath.Dir(c.path))
	}
	d.api.DestroyPipelineCache(d.handle, c.handle)
}

// cacheName also matches the temporary file of a run that was killed. The folder may hold a host's own files.
var cacheName = regexp.MustCompile(`^pipelines-[0-9a-f]+-[0-9a-f]+-[0-9a-f]{32}(\.[A-Z2-7]+)?$`)

// removeUnusedCaches clears away what old drivers have left. It goes by age, since one GPU may have two
// drivers, and machines may share a home folder.
func removeUnusedCaches(dir string) {
	entries, _ := os.ReadDir(dir) // there may be no folder
	for _, entry := range entries {
		if !cacheName.MatchString(entry.Name()) {
			continue
		}
		info, err := entry.Info()
		if err == nil && time.Since(info.ModTime()) > maxCacheAge {
			_ = os.Remove(filepath.Join(dir, entry.Name())) // another run may have been first
		}
	}
}

func (d *Device) saveCache() error {
	c := &d.cache
	var size uintptr
	if err := d.api.GetPipelineCacheData(d.handle, c.handle, &size, nil); err != nil || size == 0 {
		return err
	}
	if size > maxCacheBytes {
		return os.RemoveAll(c.path)
	}
	data := make([]byte, size)
	if err := d.api.GetPipelineCacheData(d.handle, c.handle, &size, unsafe.Pointer(&data[0])); err != nil {
		return err
	}
	sum := sha256.Sum256(data[:size])
	if sum == c.loaded {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(c.path), 0o700); err != nil {
		return err
	}
	// Other devices may be saving too, so each writes its own file and renames it.
	temporary := c.path + "." + rand.Text()
	err := os.WriteFile(temporary, append(sum[:], data[:size]...), 0o600)
	if err == nil {
		err = os.Rename(temporary, c.path)
	}
	if err != nil {
		_ = os.Remove(temporary) // it may never have been made
	}
	return err
}
