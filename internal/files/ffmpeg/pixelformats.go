package ffmpeg

import (
	"slices"
	"strings"

	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/pixel"
)

// A pixelFormat is one of FFmpeg's, as ffprobe describes it.
type pixelFormat struct {
	Name         string
	ChromaShiftX int `json:"log2_chroma_w"`
	ChromaShiftY int `json:"log2_chroma_h"`
	Flags        struct {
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

// planarFormat is the format of planar YUV that holds a sampling. Only 8-bit 4:2:0 is given alpha.
func planarFormat(s sampling) pixelFormat {
	if s.alpha {
		s.chroma, s.bits = chroma420, 8
	}
	f := pixelFormat{Name: media.PlanarName(planar[s.chroma].format, planarBits(s.bits))}
	f.ChromaShiftX, f.ChromaShiftY = count(s.chroma < chroma444), count(s.chroma == chroma420)
	f.Components = make([]component, 1+2*count(s.chroma != monochrome))
	f.Components[0].Bits = planarBits(s.bits)
	if s.alpha {
		f.Name, f.Flags.Alpha = "yuva420p", 1
	}
	return f
}

// A pipeFormat is the pixel format in which the decoding ffmpeg writes frames to its pipe.
type pipeFormat struct {
	name   string
	layout pixel.Layout // with no size
	alpha  bool         // whether a plane of it follows those of YUV
}

// pipeFormatFor chooses the pipe's format for a stored one. YUV is only repacked, so that the device does all the
// colour conversion.
func (all pixelFormats) pipeFormatFor(stored string) pipeFormat {
	if l, ok := media.RawFormats[stored]; ok && !isRGB(l) {
		return pipeFormat{name: stored, layout: l}
	}
	f, _ := all.find(stored)
	s := f.sampling()
	for bits := s.bits; bits <= 16 && !s.rgb && s.chroma != monochrome; bits++ {
		name := media.PlanarName(planar[s.chroma].format, bits)
		d := pipeFormat{name, media.RawFormats[name], s.alpha}
		if d.alpha {
			d.name = strings.Replace(name, "yuv", "yuva", 1)
		} else if bits == 8 && f.isFullRange() {
			d.name = strings.Replace(name, "yuv", "yuvj", 1)
		}
		if _, ok := all.find(d.name); ok && d.isYUV() {
			return d
		}
	}
	d := pipeFormat{name: "rgba"}
	if s.bits > 8 {
		d.name = "rgba64le"
	}
	d.layout = media.RawFormats[d.name]
	if !s.alpha {
		d.layout.Alpha = pixel.Opaque
	}
	return d
}

func (d pipeFormat) isYUV() bool { return !isRGB(d.layout) }

// filters convert frames to this format, and orient them.
func (d pipeFormat) filters(t orientation) []string {
	if !d.isYUV() {
		return append([]string{"format=" + d.name}, t.filters...)
	}
	filters := []string{"setparams=colorspace=unknown"}
	if t.filters != nil {
		whole := strings.NewReplacer("422p", "444p", "nv12", "yuv420p").Replace(d.name)
		filters = slices.Concat(filters, []string{repackFilter(whole, d.layout.YUV.Bits)}, t.filters)
	}
	return append(filters, repackFilter(d.name, d.layout.YUV.Bits))
}

// repackFilter returns the filters that repack YUV with no matrix tag into a format. With the same range on both sides,
// swscale leaves the samples' values alone. It treats some 8-bit formats as full range whatever it is told, and widens
// samples by a plain shift only in limited range.
func repackFilter(format string, bits int) string {
	ranges := "in_range=tv:out_range=tv"
	if bits <= 8 {
		ranges = "in_range=pc:out_range=pc"
	}
	return "scale=" + ranges + ":interl=-1,format=" + format
}
