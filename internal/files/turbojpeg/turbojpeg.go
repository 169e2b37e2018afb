// Package turbojpeg reads and writes JPEG through the system's TurboJPEG, which it loads on first
// use. It calls only the functions that versions 2 and 3 share. Every function is safe for
// concurrent use.
package turbojpeg

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"runtime"
	"sync"
	"unsafe"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/files/dynlib"
	"github.com/vkfx/vkfx/internal/pixel"
)

// A handle is a compressor or a decompressor.
type handle uintptr

// A cULong is C's unsigned long. On Windows that has 32 bits, which are the low half of this.
type cULong = uintptr

// Values of enum TJPF, and of TJFLAG.
const (
	rgba = 7

	accurateDCT   = 4096
	stopOnWarning = 8192
	limitScans    = 32768 // versions before 2.1 ignore it
)

// A Library is a loaded TurboJPEG.
type Library struct {
	newCompressor, newDecompressor func() handle
	destroy                        func(handle) int32
	message                        func(handle) string
	free                           func(*byte)

	header     func(h handle, file *byte, length cULong, width, height, subsampling, colorSpace *int32) int32
	decompress func(h handle, file *byte, length cULong, pix *byte, width, stride, height, format, flags int32) int32
	compress   func(h handle, pix *byte, width, stride, height, format int32,
		file **byte, length *cULong, subsampling Subsampling, quality, flags int32) int32
}

// Load returns the library, or nil if the system has none that can be used.
var Load = sync.OnceValue(func() *Library {
	module := dynlib.Open(dynlib.Names{
		Unix: "libturbojpeg.so.0", MacOS: "libturbojpeg.0.dylib", Windows: []string{"turbojpeg.dll", "libturbojpeg.dll"},
	})
	if module == nil {
		return nil
	}
	l := &Library{}
	module.Bind(&l.newCompressor, "tjInitCompress")
	module.Bind(&l.newDecompressor, "tjInitDecompress")
	module.Bind(&l.destroy, "tjDestroy")
	module.Bind(&l.message, "tjGetErrorStr2")
	module.Bind(&l.free, "tjFree")
	module.Bind(&l.header, "tjDecompressHeader3")
	module.Bind(&l.decompress, "tjDecompress2")
	module.Bind(&l.compress, "tjCompress2")
	if module.Missing != "" {
		return nil
	}
	return l
})

// InstallHint tells a user how to get the library.
func InstallHint() string {
	switch runtime.GOOS {
	case "darwin":
		return "run 'brew install jpeg-turbo'"
	case "windows":
		return "put libjpeg-turbo's turbojpeg.dll beside the program or on PATH"
	}
	return "install libturbojpeg0 (libturbojpeg on Ubuntu, turbojpeg on Fedora)"
}

// with runs work on a new handle. work returns false if the library has failed.
func (l *Library) with(create func() handle, work func(handle) bool) error {
	// The library keeps some of its messages in thread-local storage.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	h := create()
	if h != 0 {
		defer l.destroy(h)
	}
	if h == 0 || !work(h) {
		return fmt.Errorf("TurboJPEG: %s", l.message(h))
	}
	return nil
}

// Decode reads a grey, RGB or YCbCr file whose size the caller has read and accepted. It fails at the
// library's first warning, since the library would go on and fill what is damaged or missing with grey.
func (l *Library) Decode(file []byte, size image.Point) (f pixel.Frame, err error) {
	data, length := unsafe.SliceData(file), cULong(len(file))
	err = l.with(l.newDecompressor, func(h handle) bool {
		var width, height, subsampling, colorSpace int32
		if l.header(h, data, length, &width, &height, &subsampling, &colorSpace) != 0 {
			return false
		}
		if image.Pt(int(width), int(height)) != size {
			return true
		}
		f = codec.NewFrame(size, pixel.RGBA8, pixel.Opaque)
		const strict = accurateDCT | stopOnWarning | limitScans
		return l.decompress(h, data, length, &codec.Pix(f)[0], width, 4*width, height, rgba, strict) == 0
	})
	if err == nil && f.Size != size {
		err = errors.New("TurboJPEG finds another size in the header")
	}
	return f, err
}

// Subsampling is how a file stores chroma. Its values are those of enum TJSAMP.
type Subsampling int32

// The kinds that every version writes.
const (
	YCbCr444 Subsampling = iota
	YCbCr422
	YCbCr420
	Gray
	YCbCr440
	YCbCr411
)

// Encode returns RGBA8 as a baseline file, which starts with a JFIF segment. It ignores alpha.
func (l *Library) Encode(f pixel.Frame, subsampling Subsampling, quality int) ([]byte, error) {
	var file *byte // the library allocates it, and may do so even if it fails
	var length cULong
	defer func() { l.free(file) }()
	width, height := int32(f.Size.X), int32(f.Size.Y)
	err := l.with(l.newCompressor, func(h handle) bool {
		status := l.compress(h, &codec.Pix(f)[0], width, 4*width, height, rgba,
			&file, &length, subsampling, int32(quality), accurateDCT)
		return status == 0
	})
	if err != nil {
		return nil, err
	}
	return bytes.Clone(unsafe.Slice(file, length)), nil
}
