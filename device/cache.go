package device

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"unsafe"

	"github.com/vkfx/vkfx/internal/vk"
)

// pipelineCache keeps the driver's compiled code for the next run. The file is a
// SHA-256 of the driver's data, then that data: drivers trust what they are given,
// and some crash on a damaged cache.
type pipelineCache struct {
	handle vk.PipelineCache
	path   string
	loaded [sha256.Size]byte
}

// maxCacheBytes is where a cache starts afresh, since a driver drops nothing from one.
const maxCacheBytes = 64 << 20

func (d *Device) openCache(dir string) error {
	c := &d.cache
	if dir == "" {
		if base, err := os.UserCacheDir(); err == nil {
			dir = filepath.Join(base, "vkfx")
		}
	}
	if dir != "" {
		p := &d.properties
		c.path = filepath.Join(dir, fmt.Sprintf("pipelines-%x-%x-%x", p.VendorID, p.DeviceID, p.PipelineCacheUUID))
	}
	info := vk.PipelineCacheCreateInfo{SType: vk.StructureTypePipelineCacheCreateInfo}
	if file, err := os.ReadFile(c.path); err == nil && len(file) > sha256.Size {
		data := file[sha256.Size:]
		if sum := sha256.Sum256(data); bytes.HasPrefix(file, sum[:]) {
			c.loaded = sum
			info.InitialDataSize, info.PInitialData = uintptr(len(data)), unsafe.Pointer(&data[0])
		}
	}
	return d.check(d.api.CreatePipelineCache(d.handle, &info, &c.handle))
}

func (d *Device) closeCache() {
	c := &d.cache
	if d.pipelines.built && c.path != "" {
		if err := d.saveCache(); err != nil {
			d.log.Warn("the pipeline cache was not saved", "error", err)
		}
	}
	d.api.DestroyPipelineCache(d.handle, c.handle)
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
