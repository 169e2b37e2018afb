package ffmpeg

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/pixel"
)

var fieldModes = []string{pixel.Progressive: "auto", pixel.TopFirst: "tff", pixel.BottomFirst: "bff"}

// tagging returns filters and options that describe frames of l. Later ffmpegs heed only the filter tags, and
// earlier ones need the options. convert, which may be empty, brings the frames into the encoder's pixel format.
func (s *sink) tagging(l pixel.Layout) (convert, filter string, args []string) {
	var t tags
	if s.Original != nil {
		t = s.Original.tags
	} else if isRGB(s.source.Layout) {
		t.Primaries, t.Transfer = "bt709", "iec61966-2-1"
	}
	t = t.describing(l, s.source.Signal)
	to := s.pixelFormat
	if isRGB(l) {
		t.Range, t.Matrix = "", ""
		convert = "scale=flags=accurate_rnd+full_chroma_inp+full_chroma_int,format=" + to.Name
	} else {
		if l.YUV.FullRange {
			t.Range = "pc"
		} else if t.Range != "" || s.source.Signal != media.AsInput || s.Original == nil || s.wasRGB() {
			t.Range = "tv"
		}
		if matrix, known := matrices[t.Matrix]; !known || matrix != l.YUV.Matrix {
			t.Matrix = matrixNames[l.YUV.Matrix]
		}
		if l.Format == pixel.YUV420 || t.Siting != "" && t.Siting != "unspecified" || l.YUV.Siting != pixel.Left {
			args = []string{"-chroma_sample_location", sitingNames[l.YUV.Siting]}
		}
		if to.Name != planarName(l.Format, l.YUV.Bits) || s.splitter != nil {
			convert = rearranging(to.Name, l.YUV.Bits)
			t.Range = cmp.Or(t.Range, "tv") // or the range that the scaler was told would stay on the frames
		}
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
	filter = "setparams=" + strings.Join(params, ":")
	if a := s.source.AspectOf(l); a.Known() {
		filter += fmt.Sprintf(",setsar=r=%d/%d:max=65535", a.Num, a.Den)
	}
	return convert, filter, args
}
