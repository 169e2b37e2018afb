package ffmpeg

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/pixel"
)

// A pixelFormat is one of FFmpeg's, as ffprobe describes it.
type pixelFormat struct {
	Name   string
	Across int `json:"log2_chroma_w"`
	Down   int `json:"log2_chroma_h"`
	Flags  struct {
		RGB, Alpha, Palette int
		Hardware            int `json:"hwaccel"`
	}
	Components []component
}

type component struct {
	Bits int `json:"bit_depth"`
}

type pixelFormats []pixelFormat

func (all pixelFormats) find(name string) (pixelFormat, bool) {
	if at := slices.IndexFunc(all, func(f pixelFormat) bool { return f.Name == name }); at >= 0 {
		return all[at], true
	}
	return pixelFormat{}, false
}

// listPixelFormats asks ffprobe for them. It lists none if that fails, and the encoder then reports the cause.
func listPixelFormats(ctx context.Context) pixelFormats {
	var p probe
	text, _ := output(ctx, "ffprobe", "-of", "json=compact=1", "-show_pixel_formats")
	_ = json.Unmarshal([]byte(text), &p)
	return p.PixelFormats
}

// planarFormat is the format of planar YUV that holds a sampling. Only 8-bit 4:2:0 is given alpha.
func planarFormat(s sampling) pixelFormat {
	if s.alpha {
		s.chroma, s.bits = chroma420, 8
	}
	f := pixelFormat{Name: planarName(chromaFormats[s.chroma], planarBits(s.bits))}
	f.Across, f.Down = count(s.chroma < chroma444), count(s.chroma == chroma420)
	f.Components = make([]component, 1+2*count(s.chroma != monochrome))
	f.Components[0].Bits = planarBits(s.bits)
	if s.alpha {
		f.Name, f.Flags.Alpha = "yuva420p", 1
	}
	return f
}

// planarName is ffmpeg's name for a planar layout's samples.
func planarName(format pixel.Format, bits int) string {
	name := map[pixel.Format]string{pixel.Gray: "gray", pixel.YUV420: "yuv420p", pixel.YUV422: "yuv422p", pixel.YUV444: "yuv444p"}[format]
	if bits > 8 {
		name += fmt.Sprintf("%dle", bits)
	}
	return name
}

// A delivery is the form in which ffmpeg hands frames over.
type delivery struct {
	name   string
	layout pixel.Layout // with no size
	alpha  bool         // whether a plane of it follows those of YUV
}

// deliveryOf chooses the form for frames that are stored so. YUV is only rearranged, so
// that the device does all the converting.
func (all pixelFormats) deliveryOf(stored string) delivery {
	if l, ok := media.RawFormats[stored]; ok && l.Format >= pixel.Gray {
		return delivery{name: stored, layout: l}
	}
	f, _ := all.find(stored)
	bits := 8
	for _, c := range f.Components {
		bits = max(bits, c.Bits)
	}
	if f.Flags.RGB == 0 && len(f.Components) >= 3 && !strings.HasPrefix(stored, "xyz") {
		chroma := "444p"
		if f.Across > 0 && f.Down > 0 {
			chroma = "420p"
		} else if f.Across > 0 {
			chroma = "422p"
		}
		for ; bits <= 16; bits++ {
			if bits > 8 {
				chroma = fmt.Sprintf("%s%dle", chroma[:len("444p")], bits)
			}
			d := delivery{"yuv" + chroma, media.RawFormats["yuv"+chroma], f.Flags.Alpha != 0}
			if d.alpha {
				d.name = "yuva" + chroma
			} else if bits == 8 && strings.HasPrefix(stored, "yuvj") {
				d.name = "yuvj" + chroma
			}
			if _, ok := all.find(d.name); ok && d.isYUV() {
				return d
			}
		}
	}
	d := delivery{name: "rgba"}
	if bits > 8 {
		d.name = "rgba64le"
	}
	d.layout = media.RawFormats[d.name]
	if f.Flags.Alpha == 0 {
		d.layout.Alpha = pixel.Opaque
	}
	return d
}

func (d delivery) isYUV() bool { return d.layout.Format >= pixel.Gray }

// filters bring frames into this form, and upright.
func (d delivery) filters(t turn) []string {
	if !d.isYUV() {
		return append([]string{"format=" + d.name}, t.filters...)
	}
	filters := []string{"setparams=colorspace=unknown"}
	if whole := strings.NewReplacer("422p", "444p", "nv12", "yuv420p").Replace(d.name); t.filters != nil {
		filters = slices.Concat(filters, []string{rearranging(whole, d.layout.YUV.Bits)}, t.filters)
	}
	return append(filters, rearranging(d.name, d.layout.YUV.Bits))
}

// rearranging returns the filters that bring YUV with no matrix tag into a format. With the same range on both
// sides, the scaler leaves the samples' values alone. It takes some 8-bit formats for full range whatever it is
// told, and adds bits by a shift only in limited.
func rearranging(format string, bits int) string {
	ranges := "in_range=tv:out_range=tv"
	if bits <= 8 {
		ranges = "in_range=pc:out_range=pc"
	}
	return "scale=" + ranges + ":interl=-1,format=" + format
}
