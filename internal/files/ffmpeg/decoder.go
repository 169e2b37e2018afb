package ffmpeg

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"io"
	"slices"
	"strings"

	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/internal/surface"
)

// A decoder yields a stream's frames as they are stored. [Source] has all the rules for what they mean.
type decoder interface {
	// next describes the next frame, if there is one. Follow it with surface, and if that has none with samples.
	next() (frameInfo, bool)
	surface() surface.Surface // the caller's to release
	samples() io.Reader

	// end waits for a decoder that has no more frames. It returns the first errors that it logged and went on from.
	end() (logged []string, failure error)

	interrupt() // may be called at any time, from any goroutine
	close()
}

// A frameInfo is what a decoder says of a frame as it is stored.
type frameInfo struct {
	time             int64
	pixelFormat      string
	size             image.Point
	aspect           media.Ratio
	fields           pixel.Fields
	hasDisplayMatrix bool // in its side data
	data             frameData
	errors           int        // how many were logged before it
	piped            pipeFormat // of its samples
	colorTags
}

// noteSideData reads a line of showinfo's, which may name some.
func (f *frameInfo) noteSideData(line []byte) {
	f.hasDisplayMatrix = f.hasDisplayMatrix || bytes.Contains(line, []byte("displaymatrix"))
	f.data |= frameDataIn(line)
}

// A decoderInput is the input options and filters with which ffmpeg reads a file's frames. Some formats keep alpha where
// its default decoders do not look.
type decoderInput struct {
	pixelFormat string
	options     []string // for the input
	from        *int64   // the time of the first frame that is wanted, unless all are
	key         *packet  // to start decoding at, as the options also say; nil for the first
	graph       string   // the start of a filter graph
}

func (s *Source) findDecoderInput(ctx context.Context) decoderInput {
	in := decoderInput{pixelFormat: s.video.PixelFormat, graph: "[" + s.video.specifier() + "]"}
	lost := func(why string) decoderInput {
		s.warnf("its alpha is lost, since %s", why)
		return in
	}
	// WebM stores alpha as side data of each packet (BlockAdditional).
	name := map[string]string{"vp8": "libvpx", "vp9": "libvpx-vp9"}[s.video.Codec]
	if name != "" && s.video.Metadata.get("alpha_mode") == "1" {
		if known, err := output(ctx, "ffmpeg", "-decoders"); err == nil && !strings.Contains(known, " "+name+" ") {
			return lost("this ffmpeg has no " + name)
		}
		in.pixelFormat, in.options = "yuva420p", []string{"-c:v", name}
	}
	// AVIF stores alpha in a track of its own.
	at := slices.IndexFunc(s.probe.Streams, func(a stream) bool {
		return a.Index > s.video.Index && a.Frames == s.video.Frames && strings.HasPrefix(a.PixelFormat, "gray")
	})
	if at >= 0 && s.probe.isAVIF() {
		merged := strings.NewReplacer("yuv", "yuva", "gbrp", "gbrap").Replace(in.pixelFormat)
		if _, ok := s.probe.PixelFormats.find(merged); !ok || merged == in.pixelFormat {
			return lost("ffmpeg can't add it to " + in.pixelFormat)
		}
		// Left to itself, ffmpeg would take the alpha to limited range on the way.
		const untag = "setparams=colorspace=unknown:range=unknown"
		alpha := fmt.Sprintf("[%s]scale=in_range=pc:out_range=pc,format=%s,", s.probe.Streams[at].specifier(), in.pixelFormat)
		in.graph += untag + "[c];" + alpha + untag + "[a];[c][a]mergeplanes=0x00010210:" + merged + ","
		in.pixelFormat = merged
	}
	return in
}
