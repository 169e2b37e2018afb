package heif

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"structs"
	"sync"
	"unsafe"

	"github.com/vkfx/vkfx/internal/files/dynlib"
)

// ErrNoLibheif means that the library, or its decoder for a file's codec, is not installed.
var ErrNoLibheif = errors.New("HEIC and AVIF need libheif 1.12 or later with its decoders: " + installHint())

func installHint() string {
	switch runtime.GOOS {
	case "darwin":
		return "run 'brew install libheif'"
	case "windows":
		return "put libheif.dll or heif.dll, with the DLLs that it needs, beside the program or on PATH"
	}
	return "install libheif1, and where they exist libheif-plugin-libde265 and libheif-plugin-dav1d " +
		"(libheif on Fedora and Arch)"
}

// The library's objects.
type (
	context uintptr
	handle  uintptr
	decoded uintptr
	itemID  uint32
)

// status is struct heif_error.
type status struct {
	_             structs.HostLayout
	Code, Subcode int32
	Message       *byte
}

// err must be called before the next call on the same object, which owns the message.
func (s status) err() error {
	const pluginLoading, endOfData, unsupportedCodec, noMatchingDecoder = 11, 100, 3000, 6003
	switch {
	case s.Code == 0:
		return nil
	case s.Code == pluginLoading, s.Subcode == unsupportedCodec, s.Subcode == noMatchingDecoder:
		return fmt.Errorf("libheif has no decoder for this file. %w", ErrNoLibheif)
	case s.Subcode == endOfData:
		return io.ErrUnexpectedEOF
	}
	return fmt.Errorf("libheif: %s", strings.Join(strings.Fields(goString(s.Message)), " "))
}

func goString(p *byte) string {
	n := 0
	for p != nil && *(*byte)(unsafe.Add(unsafe.Pointer(p), n)) != 0 {
		n++
	}
	return string(unsafe.Slice(p, n))
}

// nclx is the start of struct heif_color_profile_nclx.
type nclx struct {
	_                   structs.HostLayout
	version             uint8
	primaries, transfer int32
}

type library struct {
	newContext  func() context
	freeContext func(context)
	read        func(c context, file *byte, length, options uintptr) status
	limitSize   func(c context, side int32)
	countImages func(context) int32
	primary     func(context, *handle) status

	releaseHandle           func(handle)
	width, height, bits     func(handle) int32
	hasAlpha, premultiplied func(handle) int32
	profileSize             func(handle) uintptr
	profile                 func(handle, *byte) status
	getNCLX                 func(handle, **nclx) status
	listBlocks              func(h handle, kind string, ids *itemID, most int32) int32
	blockType               func(handle, itemID) string
	blockSize               func(handle, itemID) uintptr
	block                   func(handle, itemID, *byte) status
	decode                  func(h handle, out *decoded, space, chroma int32, options uintptr) status

	releaseImage                       func(decoded)
	planeWidth, planeHeight, planeBits func(d decoded, channel int32) int32
	plane                              func(d decoded, channel int32, stride *int32) *byte
	freeNCLX                           func(*nclx)
}

var libraryNames = dynlib.Names{
	Unix: "libheif.so.1", MacOS: "libheif.1.dylib", Windows: []string{"libheif.dll", "heif.dll"},
}

var load = sync.OnceValues(func() (*library, error) { return loadFrom(libraryNames) })

func loadFrom(names dynlib.Names) (*library, error) {
	module := dynlib.Open(names)
	if module == nil {
		return nil, ErrNoLibheif
	}
	l := &library{}
	module.Bind(&l.newContext, "heif_context_alloc")
	module.Bind(&l.freeContext, "heif_context_free")
	module.Bind(&l.read, "heif_context_read_from_memory_without_copy")
	module.Bind(&l.limitSize, "heif_context_set_maximum_image_size_limit")
	module.Bind(&l.countImages, "heif_context_get_number_of_top_level_images")
	module.Bind(&l.primary, "heif_context_get_primary_image_handle")
	module.Bind(&l.releaseHandle, "heif_image_handle_release")
	module.Bind(&l.width, "heif_image_handle_get_width")
	module.Bind(&l.height, "heif_image_handle_get_height")
	module.Bind(&l.bits, "heif_image_handle_get_luma_bits_per_pixel")
	module.Bind(&l.hasAlpha, "heif_image_handle_has_alpha_channel")
	module.Bind(&l.premultiplied, "heif_image_handle_is_premultiplied_alpha")
	module.Bind(&l.profileSize, "heif_image_handle_get_raw_color_profile_size")
	module.Bind(&l.profile, "heif_image_handle_get_raw_color_profile")
	module.Bind(&l.getNCLX, "heif_image_handle_get_nclx_color_profile")
	module.Bind(&l.listBlocks, "heif_image_handle_get_list_of_metadata_block_IDs")
	module.Bind(&l.blockType, "heif_image_handle_get_metadata_content_type")
	module.Bind(&l.blockSize, "heif_image_handle_get_metadata_size")
	module.Bind(&l.block, "heif_image_handle_get_metadata")
	module.Bind(&l.decode, "heif_decode_image")
	module.Bind(&l.releaseImage, "heif_image_release")
	module.Bind(&l.planeWidth, "heif_image_get_width")
	module.Bind(&l.planeHeight, "heif_image_get_height")
	module.Bind(&l.planeBits, "heif_image_get_bits_per_pixel_range")
	module.Bind(&l.plane, "heif_image_get_plane_readonly")
	module.Bind(&l.freeNCLX, "heif_nclx_color_profile_free")
	if module.Missing != "" {
		return nil, fmt.Errorf("this libheif has no %s. %w", module.Missing, ErrNoLibheif)
	}
	// Versions with plugins load them here. One that fails to load is missed only if a file needs it.
	var start func(parameters uintptr) status
	module.Bind(&start, "heif_init")
	if start != nil {
		start(0)
	}
	return l, nil
}
