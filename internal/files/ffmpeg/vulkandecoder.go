package ffmpeg

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"sync/atomic"

	"github.com/vkfx/vkfx/internal/files/libav"
	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/internal/surface"
)

// Vulkan has a source or a sink run its codec in this process, on a device. The zero value uses the pipes.
type Vulkan struct {
	Device *libav.Device // nil if there is none, although the user has asked

	// Fallback is told why a source or a sink goes by the pipes after all.
	Fallback func(reason error)
}

// beginOnDevice starts a Vulkan decoder, or says why the frames must come by the pipe.
func (s *Source) beginOnDevice(ctx context.Context) (err error) {
	hasSideData := func(kind string) bool {
		return slices.ContainsFunc(s.video.SideData, func(d sideData) bool { return d.Kind == kind })
	}
	switch {
	case s.IsLive():
		return errors.New("it is a live source")
	case len(s.options.Args) > 0:
		return errors.New("--decoder-args are for the ffmpeg program")
	case s.orientation.filters != nil:
		return errors.New("it is rotated")
	case hasSideData("Frame Cropping"):
		return errors.New("its container crops it")
	case s.pipeFormat.alpha || !s.pipeFormat.isYUV() || s.pipeFormat.layout.Format == pixel.Gray:
		return fmt.Errorf("its frames are %s", s.input.pixelFormat)
	case s.video.Codec == "ffv1" && s.options.Vulkan.Device.Major() == 62 && !s.isRangeCoded(ctx):
		return errors.New("the Vulkan decoder of FFmpeg 8 crashes on Golomb-coded FFV1")
	}
	if s.video.Codec == "ffv1" {
		if s.sliceHeader, err = s.firstSliceHeader(ctx); err != nil {
			return err
		}
	}
	s.onDevice = true
	if err := s.decode(ctx, s.input); err != nil {
		return err
	}
	switch d := s.decoder.(*vulkanDecoder); {
	case !d.onDevice:
		return fmt.Errorf("the device cannot decode this %s", s.video.Codec)
	case (s.first.size.X|s.first.size.Y)%2 != 0 && s.video.Codec != "ffv1" && s.video.Codec != "prores":
		return errors.New("its size is odd, which a video queue's images cannot be")
	case s.first.hasDisplayMatrix && !hasSideData("Display Matrix"):
		return errors.New("its frames say how they are rotated")
	case s.first.data&hasDolbyVision != 0 && !hasSideData(dolbyRecord):
		return errors.New("its Dolby Vision has no profile")
	}
	s.pipeFormat = s.first.piped
	return nil
}

var ffv1Coder = regexp.MustCompile(`ver:.* coder:(-?\d+)`)

// isRangeCoded reports whether FFV1 is, which only its decoder's debugging output tells.
func (s *Source) isRangeCoded(ctx context.Context) bool {
	p := command(ctx, "ffprobe", "debug", append(s.file.args(), "-debug", "1")...)
	coders := p.loggedValues(ffv1Coder)
	return coders != nil && !slices.Contains(coders, "0")
}

// A vulkanDecoder is libavcodec's, in this process.
type vulkanDecoder struct {
	*libav.Decoder
	formats pixelFormats
	from    *int64
	header  *sliceHeader // nil unless the codec is FFV1

	frame       *libav.Frame // the last, until it is taken
	onDevice    bool         // whether it is; libavcodec turns to software where the device refuses a stream
	downloaded  []byte
	failure     error
	interrupted atomic.Bool
}

// A sliceHeader is what FFV1 says in each slice, and its Vulkan decoder does not pass on.
type sliceHeader struct {
	fields pixel.Fields
	aspect media.Ratio
}

func fieldsOf(interlaced, topFirst bool) pixel.Fields {
	if !interlaced {
		return pixel.Progressive
	}
	return pixel.BottomFirst - pixel.Fields(count(topFirst))
}

// firstSliceHeader decodes one frame in software.
func (s *Source) firstSliceHeader(ctx context.Context) (*sliceHeader, error) {
	p, err := runProbe(ctx, s.file, append(s.video.within("%+#1"), "-show_frames")...)
	if err != nil || len(p.Frames) == 0 {
		return nil, cmp.Or(err, errors.New("its first frame cannot be decoded"))
	}
	f := p.Frames[0]
	return &sliceHeader{fieldsOf(f.Interlaced != 0, f.TopFirst != 0), media.ParseRatio(f.Aspect)}, nil
}

func (s *Source) startVulkanDecoder(in decoderInput) (decoder, error) {
	d, err := s.options.Vulkan.Device.OpenDecoder(s.file.path, s.video.Index, s.video.Codec)
	if err != nil {
		return nil, err
	}
	if num, den := d.TimeBase(); (media.Ratio{Num: int64(num), Den: int64(den)}) != s.clock.source {
		err = errors.New("libavformat and ffprobe disagree on its time base")
	} else if in.key != nil {
		err = d.SeekTo(in.key.pts)
	}
	if err != nil {
		d.Close()
		return nil, err
	}
	return &vulkanDecoder{Decoder: d, formats: s.probe.PixelFormats, from: in.from, header: s.sliceHeader}, nil
}

func (d *vulkanDecoder) next() (frameInfo, bool) {
	for d.release(); d.failure == nil; d.release() {
		if d.interrupted.Load() {
			d.failure = context.Canceled
			break
		}
		frame, info, err := d.Next()
		if err != nil {
			d.failure = err
			break
		}
		d.frame, d.onDevice = frame, info.OnDevice
		if d.from != nil && info.Time < *d.from {
			continue
		}
		f := d.describe(info)
		if f.piped.name == f.pixelFormat && f.piped.isYUV() && !f.piped.alpha {
			return f, true
		}
		d.failure = fmt.Errorf("the Vulkan decoder gives %s frames, which vkfx reads only without --hwaccel", f.pixelFormat)
	}
	return frameInfo{}, false
}

func (d *vulkanDecoder) describe(info libav.FrameInfo) frameInfo {
	f := frameInfo{
		time: info.Time, pixelFormat: info.PixelFormat, piped: d.formats.pipeFormatFor(info.PixelFormat),
		size: info.Size, errors: len(d.Errors()),
		colorTags: colorTags{
			Range: knownTag(info.Range), Matrix: knownTag(info.Matrix),
			Primaries: knownTag(info.Primaries), Transfer: knownTag(info.Transfer),
		},
	}
	if aspect := (media.Ratio{Num: int64(info.Aspect[0]), Den: int64(info.Aspect[1])}); aspect.Known() {
		f.aspect = aspect
	}
	f.fields = fieldsOf(info.Interlaced, info.TopFirst)
	if d.header != nil {
		f.fields, f.aspect = d.header.fields, d.header.aspect
	}
	for _, name := range info.SideData {
		f.noteSideData([]byte("side data - " + name))
	}
	return f
}

func (d *vulkanDecoder) surface() surface.Surface {
	if !d.onDevice {
		return nil
	}
	frame := d.frame
	d.frame = nil
	return frame
}

func (d *vulkanDecoder) samples() io.Reader {
	if d.downloaded, d.failure = d.frame.Download(d.downloaded); d.failure != nil {
		d.downloaded = nil // so the frame ends early, and end says why
	}
	return bytes.NewReader(d.downloaded)
}

func (d *vulkanDecoder) end() (logged []string, failure error) {
	if errors.Is(d.failure, io.EOF) {
		return d.Errors(), nil
	}
	return d.Errors(), d.failure
}

func (d *vulkanDecoder) interrupt() { d.interrupted.Store(true) }

func (d *vulkanDecoder) release() {
	if d.frame != nil {
		d.frame.Release()
	}
	d.frame = nil
}

func (d *vulkanDecoder) close() {
	d.release()
	d.Close()
}
