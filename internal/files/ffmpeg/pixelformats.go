package ffmpeg

import (
	"fmt"
	"slices"
	"strings"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/files/media"
)

// A pixelFormat is one of FFmpeg's, as ffprobe describes it.
type pixelFormat struct {
	Name       string
	Across     int `json:"log2_chroma_w"`
	Down       int `json:"log2_chroma_h"`
	Flags      struct{ RGB, Alpha int }
	Components []struct {
		Bits int `json:"bit_depth"`
	}
}

type pixelFormats []pixelFormat

func (all pixelFormats) find(name string) (pixelFormat, bool) {
	if at := slices.IndexFunc(all, func(f pixelFormat) bool { return f.Name == name }); at >= 0 {
		return all[at], true
	}
	return pixelFormat{}, false
}

// A delivery is the form in which ffmpeg hands frames over.
type delivery struct {
	name   string
	layout compute.Layout // with no size
	alpha  bool           // whether a plane of it follows those of YUV
}

// deliveryOf chooses the form for frames that are stored so. YUV is only rearranged, so
// that the device does all the converting.
func (all pixelFormats) deliveryOf(stored string) delivery {
	if l, ok := media.RawFormats[stored]; ok && l.Format >= compute.Gray {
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
	if d.layout = media.RawFormats[d.name]; f.Flags.Alpha == 0 {
		d.layout.Alpha = compute.Opaque
	}
	return d
}

func (d delivery) isYUV() bool { return d.layout.Format >= compute.Gray }

// filters bring frames into this form, and upright.
func (d delivery) filters(t turn) []string {
	if !d.isYUV() {
		return append([]string{"format=" + d.name}, t.filters...)
	}
	// With no matrix and the same range on both sides, the scaler leaves the samples' values alone.
	// It takes some 8-bit formats for full range whatever it is told, and adds bits by a shift only in limited.
	ranges := "in_range=tv:out_range=tv"
	if d.layout.YUV.Bits <= 8 {
		ranges = "in_range=pc:out_range=pc"
	}
	to := func(name string) string { return "scale=" + ranges + ":interl=-1,format=" + name }
	filters := []string{"setparams=colorspace=unknown"}
	if whole := strings.NewReplacer("422p", "444p", "nv12", "yuv420p").Replace(d.name); t.filters != nil {
		filters = slices.Concat(filters, []string{to(whole)}, t.filters)
	}
	return append(filters, to(d.name))
}
