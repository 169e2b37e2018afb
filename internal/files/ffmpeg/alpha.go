package ffmpeg

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// An inlet is how ffmpeg gets at a file's frames. Some formats keep alpha where its
// decoders do not look.
type inlet struct {
	pixelFormat string
	options     []string // for the input
	from        *int64   // the time of the first frame that is wanted, unless all are
	graph       string   // the start of a filter graph
}

func (s *Source) findInlet(ctx context.Context) inlet {
	in := inlet{pixelFormat: s.video.PixelFormat, graph: fmt.Sprintf("[0:%d]", s.video.Index)}
	lost := func(why string) inlet {
		s.options.Warn(fmt.Sprintf("warning: %s: its alpha is lost, since %s", s.path, why))
		return in
	}
	// WebM has it beside each packet.
	if name := map[string]string{"vp8": "libvpx", "vp9": "libvpx-vp9"}[s.video.Codec]; name != "" && s.video.Labels.get("alpha_mode") == "1" {
		if known, err := output(ctx, "ffmpeg", "-decoders"); err == nil && !strings.Contains(known, " "+name+" ") {
			return lost("this ffmpeg has no " + name)
		}
		in.pixelFormat, in.options = "yuva420p", []string{"-c:v", name}
	}
	// AVIF has it in a track of its own.
	at := slices.IndexFunc(s.probe.Streams, func(a stream) bool {
		return a.Index > s.video.Index && a.Frames == s.video.Frames && strings.HasPrefix(a.PixelFormat, "gray")
	})
	if at >= 0 && s.probe.isAVIF() {
		merged := strings.NewReplacer("yuv", "yuva", "gbrp", "gbrap").Replace(in.pixelFormat)
		if _, ok := s.probe.PixelFormats.find(merged); !ok || merged == in.pixelFormat {
			return lost("ffmpeg can't add it to " + in.pixelFormat)
		}
		// Left to itself, ffmpeg would take the alpha to limited range on the way.
		in.graph += fmt.Sprintf("%[1]s[c];[0:%[2]d]scale=in_range=pc:out_range=pc,format=%[3]s,%[1]s[a];[c][a]mergeplanes=0x00010210:%[4]s,",
			"setparams=colorspace=unknown:range=unknown", s.probe.Streams[at].Index, in.pixelFormat, merged)
		in.pixelFormat = merged
	}
	return in
}
