// Package libav runs FFmpeg's Vulkan decoders and encoders inside this process, so that frames stay on the device.
// It loads the libraries of FFmpeg 8 or 9 with purego. Package ffmpeg has all the rules for times, colour and tracks.
package libav

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"sync"
	"unsafe"

	"github.com/vkfx/vkfx/internal/files/dynlib"
	"github.com/vkfx/vkfx/internal/vk"
)

// A pointer is to memory that FFmpeg owns.
type pointer = unsafe.Pointer

// A library is the functions of one version of FFmpeg.
type library struct {
	*abi

	setLogCallback  func(callback uintptr)
	formatLogLine   func(context pointer, level int32, format, args pointer, line *byte, size int32, prefix *int32) int32
	describeError   func(code int32, text *byte, size uintptr) int32
	setEntry        func(dictionary *pointer, key, value string, flags int32) int32
	freeDictionary  func(dictionary *pointer)
	findOption      func(object pointer, name string, unit *byte, flags, search int32) pointer
	setOption       func(object pointer, name, value string, search int32) int32
	refBuffer       func(buffer pointer) pointer
	unrefBuffer     func(buffer *pointer)
	formatByName    func(name string) int32
	formatName      func(format int32) string
	rangeName       func(code int32) string
	matrixName      func(code int32) string
	primariesName   func(code int32) string
	transferName    func(code int32) string
	sideDataName    func(kind int32) string
	newFrame        func() pointer
	freeFrame       func(frame *pointer)
	copyProperties  func(dst, src pointer) int32
	applyCropping   func(frame pointer, flags int32) int32
	pictureBytes    func(format, width, height, align int32) int32
	copyPicture     func(dst *byte, size int32, data *[8]pointer, strides *[8]int32, format, width, height, align int32) int32
	newDevice       func(device *pointer, kind int32, name string, options pointer, flags int32) int32
	newPool         func(device pointer) pointer
	initPool        func(pool pointer) int32
	takeFromPool    func(pool, frame pointer, flags int32) int32
	transferFrame   func(dst, src pointer, flags int32) int32
	findDecoder     func(name string) pointer
	findEncoder     func(name string) pointer
	hardwareConfig  func(codec pointer, index int32) pointer
	newContext      func(codec pointer) pointer
	freeContext     func(context *pointer)
	applyParameters func(context, parameters pointer) int32
	openCodec       func(context, codec pointer, options *pointer) int32
	sendPacket      func(context, packet pointer) int32
	receiveFrame    func(context, frame pointer) int32
	sendFrame       func(context, frame pointer) int32
	receivePacket   func(context, packet pointer) int32
	newPacket       func() pointer
	unrefPacket     func(packet pointer)
	freePacket      func(packet *pointer)
	openFile        func(file *pointer, url string, format pointer, options *pointer) int32
	findStreams     func(file pointer, options *pointer) int32
	closeFile       func(file *pointer)
	readPacket      func(file, packet pointer) int32
	seek            func(file pointer, stream int32, time int64, flags int32) int32
	guessAspect     func(file, stream, frame pointer) uint64 // an AVRational, which comes back in one register
}

func (l *library) bind(util, codec, format *dynlib.Library) {
	for name, function := range map[string]any{
		"av_log_set_callback": &l.setLogCallback, "av_log_format_line2": &l.formatLogLine, "av_strerror": &l.describeError,
		"av_dict_set": &l.setEntry, "av_dict_free": &l.freeDictionary, "av_opt_find": &l.findOption, "av_opt_set": &l.setOption,
		"av_buffer_ref": &l.refBuffer, "av_buffer_unref": &l.unrefBuffer,
		"av_get_pix_fmt": &l.formatByName, "av_get_pix_fmt_name": &l.formatName, "av_frame_side_data_name": &l.sideDataName,
		"av_color_range_name": &l.rangeName, "av_color_space_name": &l.matrixName,
		"av_color_primaries_name": &l.primariesName, "av_color_transfer_name": &l.transferName,
		"av_frame_alloc": &l.newFrame, "av_frame_free": &l.freeFrame,
		"av_frame_copy_props": &l.copyProperties, "av_frame_apply_cropping": &l.applyCropping,
		"av_image_get_buffer_size": &l.pictureBytes, "av_image_copy_to_buffer": &l.copyPicture,
		"av_hwdevice_ctx_create": &l.newDevice, "av_hwframe_ctx_alloc": &l.newPool, "av_hwframe_ctx_init": &l.initPool,
		"av_hwframe_get_buffer": &l.takeFromPool, "av_hwframe_transfer_data": &l.transferFrame,
	} {
		util.Bind(function, name)
	}
	for name, function := range map[string]any{
		"avcodec_find_decoder_by_name": &l.findDecoder, "avcodec_find_encoder_by_name": &l.findEncoder,
		"avcodec_get_hw_config": &l.hardwareConfig, "avcodec_alloc_context3": &l.newContext, "avcodec_free_context": &l.freeContext,
		"avcodec_parameters_to_context": &l.applyParameters, "avcodec_open2": &l.openCodec,
		"avcodec_send_packet": &l.sendPacket, "avcodec_receive_frame": &l.receiveFrame,
		"avcodec_send_frame": &l.sendFrame, "avcodec_receive_packet": &l.receivePacket,
		"av_packet_alloc": &l.newPacket, "av_packet_unref": &l.unrefPacket, "av_packet_free": &l.freePacket,
	} {
		codec.Bind(function, name)
	}
	for name, function := range map[string]any{
		"avformat_open_input": &l.openFile, "avformat_find_stream_info": &l.findStreams, "avformat_close_input": &l.closeFile,
		"av_read_frame": &l.readPacket, "av_seek_frame": &l.seek, "av_guess_sample_aspect_ratio": &l.guessAspect,
	} {
		format.Bind(function, name)
	}
}

func open(name string, major int32) *dynlib.Library {
	return dynlib.Open(dynlib.Names{
		Unix: fmt.Sprintf("lib%s.so.%d", name, major), MacOS: fmt.Sprintf("lib%s.%d.dylib", name, major),
		Windows: []string{fmt.Sprintf("%s-%d.dll", name, major)},
	})
}

// load takes the newest version that it knows from the system's library path.
var load = sync.OnceValues(func() (*library, error) {
	for _, a := range abis {
		codec := open("avcodec", a.codecMajor)
		if codec == nil {
			continue
		}
		util, format := open("avutil", a.utilMajor), open("avformat", a.formatMajor)
		if util == nil || format == nil {
			return nil, fmt.Errorf("libavcodec %d is installed without its libavformat and libavutil", a.codecMajor)
		}
		l := &library{abi: a}
		l.bind(util, codec, format)
		if missing := util.Missing + codec.Missing + format.Missing; missing != "" {
			return nil, fmt.Errorf("libavcodec %d lacks %s", a.codecMajor, missing)
		}
		l.captureLog()
		return l, nil
	}
	const needed = "it needs the libraries of FFmpeg 8 or 9 (libavcodec 62 or 63) on the library path"
	const oldest, latest = 58, 72
	for major := int32(latest); major >= oldest; major-- {
		if open("avcodec", major) != nil {
			return nil, fmt.Errorf("%s, and found libavcodec %d", needed, major)
		}
	}
	return nil, errors.New(needed)
})

// errAgain says that a codec needs more input before it can give output.
var errAgain = errors.New("the codec needs more input")

// check turns a negative result into an error.
func (l *library) check(result int32) error {
	switch {
	case result >= 0:
		return nil
	case result == l.endOfFile:
		return io.EOF
	case result == -again:
		return errAgain
	}
	var text [128]byte
	l.describeError(result, &text[0], uintptr(len(text)))
	return errors.New(vk.Text(text[:]))
}

// again is EAGAIN in the system's C library.
var again = map[bool]int32{false: 11, true: 35}[runtime.GOOS == "darwin"]
