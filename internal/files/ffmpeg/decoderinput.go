package ffmpeg

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// A decoderInput is the input options and filters with which ffmpeg reads a file's frames. Some formats keep alpha where
// its default decoders do not look.
type decoderInput struct {
	pixelFormat string
	options     []string // for the input
	from        *int64   // the time of the first frame that is wanted, unless all are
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
