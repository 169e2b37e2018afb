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

	"github.com/ebitengine/purego"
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
	return "install libheif1, and where they exist libheif-plugin-libde265 and libheif-plugin-dav1d (libheif on Fedora and Arch)"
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
	statedColours           func(handle, **nclx) status
	listBlocks              func(h handle, kind string, ids *itemID, most int32) int32
	blockType               func(handle, itemID) string
	blockSize               func(handle, itemID) uintptr
	block                   func(handle, itemID, *byte) status
	decode                  func(h handle, out *decoded, space, chroma int32, options uintptr) status

	releaseImage                       func(decoded)
	planeWidth, planeHeight, planeBits func(d decoded, channel int32) int32
	plane                              func(d decoded, channel int32, stride *int32) *byte
	codedColours                       func(decoded, **nclx) status
	freeColours                        func(*nclx)
}

var load = sync.OnceValues(func() (*library, error) { return loadFrom(libraryNames()) })

func loadFrom(names []string) (*library, error) {
	for _, name := range names {
		if module, err := openLibrary(name); err == nil {
			return bindAll(module)
		}
	}
	return nil, ErrNoLibheif
}

// A binder keeps the name of a function that the library lacks.
type binder struct {
	module  uintptr
	missing string
}

func bind[F any](b *binder, f *F, name string) {
	if address, err := findSymbol(b.module, name); err == nil {
		purego.RegisterFunc(f, address)
	} else {
		b.missing = name
	}
}

func bindAll(module uintptr) (*library, error) {
	l, b := &library{}, &binder{module: module}
	bind(b, &l.newContext, "heif_context_alloc")
	bind(b, &l.freeContext, "heif_context_free")
	bind(b, &l.read, "heif_context_read_from_memory_without_copy")
	bind(b, &l.limitSize, "heif_context_set_maximum_image_size_limit")
	bind(b, &l.countImages, "heif_context_get_number_of_top_level_images")
	bind(b, &l.primary, "heif_context_get_primary_image_handle")
	bind(b, &l.releaseHandle, "heif_image_handle_release")
	bind(b, &l.width, "heif_image_handle_get_width")
	bind(b, &l.height, "heif_image_handle_get_height")
	bind(b, &l.bits, "heif_image_handle_get_luma_bits_per_pixel")
	bind(b, &l.hasAlpha, "heif_image_handle_has_alpha_channel")
	bind(b, &l.premultiplied, "heif_image_handle_is_premultiplied_alpha")
	bind(b, &l.profileSize, "heif_image_handle_get_raw_color_profile_size")
	bind(b, &l.profile, "heif_image_handle_get_raw_color_profile")
	bind(b, &l.statedColours, "heif_image_handle_get_nclx_color_profile")
	bind(b, &l.listBlocks, "heif_image_handle_get_list_of_metadata_block_IDs")
	bind(b, &l.blockType, "heif_image_handle_get_metadata_content_type")
	bind(b, &l.blockSize, "heif_image_handle_get_metadata_size")
	bind(b, &l.block, "heif_image_handle_get_metadata")
	bind(b, &l.decode, "heif_decode_image")
	bind(b, &l.releaseImage, "heif_image_release")
	bind(b, &l.planeWidth, "heif_image_get_width")
	bind(b, &l.planeHeight, "heif_image_get_height")
	bind(b, &l.planeBits, "heif_image_get_bits_per_pixel_range")
	bind(b, &l.plane, "heif_image_get_plane_readonly")
	bind(b, &l.codedColours, "heif_image_get_nclx_color_profile")
	bind(b, &l.freeColours, "heif_nclx_color_profile_free")
	if b.missing != "" {
		return nil, fmt.Errorf("this libheif has no %s. %w", b.missing, ErrNoLibheif)
	}
	// Versions with plugins load them here. One that fails to load is missed only if a file needs it.
	var start func(parameters uintptr) status
	if bind(b, &start, "heif_init"); start != nil {
		start(0)
	}
	return l, nil
}
