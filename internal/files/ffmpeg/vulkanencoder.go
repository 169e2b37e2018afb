package ffmpeg

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/vkfx/vkfx/internal/files/libav"
	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/files/metadata"
	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/internal/surface"
	"github.com/vkfx/vkfx/internal/vk"
)

// This file encodes on the device, with the Vulkan twin of the encoder that the sink has chosen. The ffmpeg program
// copies the packets, and still does the other tracks, the tags and the container.

// A vulkanCodec is a codec that FFmpeg can encode on a Vulkan device.
type vulkanCodec struct {
	encoder    string
	matroska   string // its ID there
	videoQueue bool   // whether it needs the device's own video engine, and is not made of compute shaders
}

var vulkanCodecs = map[string]vulkanCodec{
	"h264":   {"h264_vulkan", "V_MPEG4/ISO/AVC", true},
	"hevc":   {"hevc_vulkan", "V_MPEGH/ISO/HEVC", true},
	"av1":    {"av1_vulkan", "V_AV1", true},
	"ffv1":   {"ffv1_vulkan", "V_FFV1", false},
	"prores": {"prores_ks_vulkan", "V_PRORES", false},
}

// useSoftwareTwin replaces a Vulkan encoder that the user has named by the one whose rules hold for it, which also
// takes over if the device cannot. A user who filters the frames uploads them too.
func (s *sink) useSoftwareTwin() {
	named := s.usersOption(videoCodecOptions...)
	for codec, c := range vulkanCodecs {
		if named == c.encoder && s.Vulkan.Fallback != nil && s.usersOption(videoFilterOptions...) == "" {
			s.Args = slices.Clone(s.Args)
			s.Args[slices.Index(s.Args, named)] = cmp.Or(map[string]string{"prores": "prores_ks"}[codec], codec)
		}
	}
}

// A packetEncoder is [libav.Encoder]. Tests have another, since no software driver has a video queue.
type packetEncoder interface {
	NewSurface() (surface.Surface, error)
	Header() (extradata []byte, fourCC [4]byte)
	Encode(s surface.Surface, time int64, write func(libav.Packet) error) error
	Close()
}

// A deviceEncoder is an encoder in this process.
type deviceEncoder struct {
	packetEncoder
	args []string // the user's options that are still for the ffmpeg program
}

// programOptions change a video's frames in the ffmpeg program, which now never sees them.
var programOptions = slices.Concat(videoFilterOptions, []string{"-filter_complex", "-lavfi"},
	forVideo("-r", "-s", "-aspect", "-fps_mode", "-vsync", "-force_key_frames", "-q", "-qscale", "-pass", "-vb", "-vprofile"))

// obstacleToDevice says why only the ffmpeg program can write this video, or is nil.
func (s *sink) obstacleToDevice(c vulkanCodec) error {
	named, sampling := s.usersOption(videoCodecOptions...), s.pixelFormat.sampling()
	at := slices.IndexFunc(s.Args, func(arg string) bool { return slices.Contains(programOptions, arg) })
	switch {
	case c.encoder == "":
		return fmt.Errorf("FFmpeg has no Vulkan encoder for %s", cmp.Or(s.codec, "its codec"))
	case !slices.Contains([]string{"", s.codec, strings.TrimSuffix(c.encoder, "_vulkan")}, named):
		return fmt.Errorf("--encoder-args names %s", named)
	case at >= 0:
		return fmt.Errorf("--encoder-args has %s", s.Args[at])
	case sampling.rgb || sampling.alpha || sampling.chroma == monochrome:
		return fmt.Errorf("its frames are %s", s.pixelFormat.Name)
	case s.captions != nil:
		return errors.New("it carries closed captions")
	case s.container.constantRate && !s.Retimed:
		return errors.New("its container needs a constant frame rate, which --fps would give")
	case !c.videoQueue:
	case s.ownRate || asksForLossless(s.Args):
		return fmt.Errorf("it is %s for editing", s.codec)
	case s.layout.YUV.Fields != pixel.Progressive:
		return errors.New("it is interlaced")
	case interleavedFormats[interleaved(s.layout).Format] == "":
		return fmt.Errorf("it is %v", sampling)
	case !s.hasEvenSides():
		return errors.New("its size is odd")
	case s.codec != "av1":
	case s.layout.YUV.FullRange:
		return errors.New("av1_vulkan would tag its full range as limited")
	case s.Result.Size.X%64 != 0 || s.Result.Size.Y%16 != 0: // AMD's drivers do so without telling FFmpeg
		return errors.New("av1_vulkan may pad a size that is no multiple of 64x16, and does not crop it again")
	}
	return nil
}

// encodeOnDevice opens the Vulkan encoder, or says why the frames must go by the pipe.
func (s *sink) encodeOnDevice() error {
	c := vulkanCodecs[s.codec]
	if err := s.obstacleToDevice(c); err != nil {
		return err
	}
	users, rest, err := s.splitOptions(c.encoder, without(s.Args, slices.Concat(videoCodecOptions, pixelFormatOptions)...))
	if err != nil {
		return err
	}
	l := s.layout
	l.Size, l.PixelAspect = s.Result.Size, s.Result.PixelAspect
	pair := func(r media.Ratio) [2]int { return [2]int{int(r.Num), int(r.Den)} }
	e := libav.Encoding{
		Encoder: c.encoder, Size: l.Size, Options: slices.Concat(s.deviceDefaults(c, l), users),
		TimeBase: pair(s.timeBase()), Rate: pair(s.outputRate()), Aspect: pair(s.source.AspectOf(l)),
		Interlaced: l.YUV.Fields != pixel.Progressive, TopFirst: l.YUV.Fields == pixel.TopFirst,
		CannotCrop: s.codec == "av1",
	}
	if c.videoQueue {
		l = interleaved(l)
		e.MultiPlanar = multiPlanarFormats[l.Format]
	}
	e.PixelFormat = nameOf(l)
	encoder, err := s.Vulkan.Device.OpenEncoder(e)
	if err != nil {
		return err
	}
	s.onDevice, s.encoder, s.layout.Format = &deviceEncoder{encoder, rest}, c.encoder, l.Format
	if c.videoQueue && s.source.Origin.Mastering != (metadata.Mastering{}) {
		s.warnUnlessContainerHoldsMastering()
	}
	return nil
}

var multiPlanarFormats = map[pixel.Format]vk.Format{
	pixel.NV12: vk.FormatG8B8R82PLANE420Unorm, pixel.P010: vk.FormatG10X6B10X6R10X62PLANE420Unorm3PACK16,
}

// deviceDefaults returns the encoder's options before the user's.
func (s *sink) deviceDefaults(c vulkanCodec, l pixel.Layout) []libav.Option {
	_, _, args := s.tagArgs(l)
	if !c.videoQueue { // the twins share their options
		args = append(args, without(s.defaults, "-c:v")...)
	} else if s.usersOption(rateOptions...) == "" {
		args = append(args, qualityOptions(c.encoder, l.Size, s.source.Rate.Value(), "")...)
	}
	if seconds := s.segmentSeconds(); seconds > 0 {
		args = append(args, "-g", strconv.Itoa(max(int(math.Round(seconds*s.outputRate().Value())), 1)))
	}
	options, _, _ := s.splitOptions(c.encoder, args) // what it lacks does not apply to it
	return options
}

// splitOptions takes those of a Vulkan encoder out of ffmpeg's. It fails if one belongs only to the software twin.
func (s *sink) splitOptions(encoder string, args []string) (own []libav.Option, rest []string, err error) {
	for i := 0; i < len(args); i++ {
		name, _, _ := strings.Cut(strings.TrimPrefix(args[i], "-"), ":")
		isForVideo := i+1 < len(args) && slices.Contains(forVideo("-"+name), args[i])
		switch {
		case isForVideo && s.Vulkan.Device.HasOption(encoder, name):
			own = append(own, libav.Option{Name: name, Value: args[i+1]})
			i++
		case isForVideo && (slices.Contains(x26xOptions, args[i]) || s.Vulkan.Device.HasOption(s.encoder, name)):
			err = cmp.Or(err, fmt.Errorf("%s has no option %s", encoder, args[i]))
		default:
			rest = append(rest, args[i])
		}
	}
	return own, rest, err
}

// NewSurface implements [Sink].
func (s *sink) NewSurface(size image.Point) (surface.Surface, error) {
	if s.onDevice == nil || size != s.Result.Size {
		return nil, nil
	}
	frame, err := s.onDevice.NewSurface()
	return frame, s.named(err)
}

// packetTrack describes the encoder's packets to the ffmpeg program.
func (s *sink) packetTrack(l pixel.Layout) matroskaTrack {
	extradata, fourCC := s.onDevice.Header()
	t := matroskaTrack{codec: vulkanCodecs[s.codec].matroska, private: extradata, size: l.Size}
	if s.codec == "prores" {
		t.private = fourCC[:]
	}
	if a := s.source.AspectOf(l); a.Known() {
		t.video = appendNumber(appendNumber(nil, idDisplayWidth, a.Num*int64(l.Size.X)), idDisplayHeight, a.Den*int64(l.Size.Y))
	} else {
		t.video = appendNumber(nil, idDisplayUnit, unknownUnit)
	}
	return t
}

// copyOptions are those with which the ffmpeg program writes the packets.
func (s *sink) copyOptions(l pixel.Layout) []string {
	_, _, options := s.tagArgs(l)
	if !vulkanCodecs[s.codec].videoQueue && !l.YUV.FullRange { // the software twins say so even of an untagged video
		options = append(without(options, "-color_range"), "-color_range", "tv")
	}
	order := []string{pixel.Progressive: "progressive", pixel.TopFirst: "tb", pixel.BottomFirst: "bt"}[l.YUV.Fields]
	options = append(options, "-c:v", "copy", "-time_base:v", s.timeBase().String(), "-field_order:v", order)
	if tag := optionValue(s.defaults, "-tag:v"); tag != "" {
		options = append(options, "-tag:v", tag)
	}
	return append(options, s.onDevice.args...)
}

// encode passes on the packets that a frame completes, or with no frame all the rest.
func (s *sink) encode(frame surface.Surface, time int64) error {
	var unsent error
	err := s.onDevice.Encode(frame, time, func(p libav.Packet) error {
		if s.codec == "prores" {
			p.Data = p.Data[8:] // Matroska leaves out the atom's header
		}
		unsent = s.frames.packet(p.Data, p.Time, p.Key)
		return nil
	})
	if unsent != nil {
		return s.whyStopped()
	}
	return s.named(err)
}
