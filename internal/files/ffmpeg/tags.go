package ffmpeg

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/files/media"
)

var fieldModes = []string{compute.Progressive: "auto", compute.TopFirst: "tff", compute.BottomFirst: "bff"}

// tagging returns a filter and options that describe frames of l. Later ffmpegs
// heed only the filter, and earlier ones need the options.
func (s *sink) tagging(l compute.Layout) (filter string, args []string) {
	var t tags
	if s.Original != nil {
		t = s.Original.tags
	} else if s.source.Format < compute.Gray {
		t.Primaries, t.Transfer = "bt709", "iec61966-2-1"
	}
	switch t = t.describing(l, s.source.Signal); {
	case l.Format < compute.Gray && yuvFormat.MatchString(s.pixelFormat):
		// Such as YUV with alpha, which only ffmpeg can make.
		t.Range, t.Matrix = "tv", cmp.Or(matrixNames[s.source.YUV.Matrix], "bt709")
		if s.source.YUV.FullRange || strings.HasPrefix(s.pixelFormat, "yuvj") {
			t.Range = "pc"
		}
		filter = fmt.Sprintf("scale=out_color_matrix=%s:out_range=%s:interl=%d:flags=bicubic+accurate_rnd,format=%s,",
			strings.TrimSuffix(t.Matrix, "nc"), t.Range, min(l.YUV.Fields, 1), s.pixelFormat)
	case l.Format < compute.Gray:
		t.Range, t.Matrix = "", ""
	default:
		if l.YUV.FullRange {
			t.Range = "pc"
		} else if t.Range != "" || s.source.Signal != media.AsInput || s.Original == nil || s.source.Format < compute.Gray {
			t.Range = "tv"
		}
		if matrix, known := matrices[t.Matrix]; !known || matrix != l.YUV.Matrix {
			t.Matrix = matrixNames[l.YUV.Matrix]
		}
		args = []string{"-chroma_sample_location", sitingNames[l.YUV.Siting]}
	}

	params := []string{"field_mode=" + fieldModes[l.YUV.Fields]}
	for _, tag := range [][3]string{
		{"range", "-color_range", t.Range}, {"colorspace", "-colorspace", t.Matrix},
		{"color_primaries", "-color_primaries", t.Primaries}, {"color_trc", "-color_trc", t.Transfer},
	} {
		if value := tag[2]; value != "" {
			params = append(params, tag[0]+"="+value)
			// The option has other names for these two curves.
			if gamma, ok := map[string]string{"bt470m": "gamma22", "bt470bg": "gamma28"}[value]; ok && tag[0] == "color_trc" {
				value = gamma
			}
			args = append(args, tag[1], value)
		}
	}
	filter += "setparams=" + strings.Join(params, ":")
	if a := s.source.AspectOf(l); a.Known() {
		filter += fmt.Sprintf(",setsar=r=%d/%d:max=65535", a.Num, a.Den)
	}
	return filter, args
}
