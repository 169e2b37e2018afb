package ffmpeg

import (
	"cmp"
	"fmt"
	"regexp"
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
		whole := strings.NewReplacer("422p", "444p", "nv12", "yuv420p", "p010le", "yuv420p10le").Replace(d.name)
		filters = slices.Concat(filters, []string{repackFilter(whole, d.layout.YUV.Bits)}, t.filters)
	}
	return append(filters, repackFilter(d.name, d.layout.YUV.Bits))
}

// interleavedFormats are what hardware codecs work in.
var interleavedFormats = map[pixel.Format]string{pixel.NV12: "nv12", pixel.P010: "p010le"}

// nameOf is FFmpeg's name for the format of YUV frames.
func nameOf(l pixel.Layout) string {
	return cmp.Or(interleavedFormats[l.Format], media.PlanarName(l.Format, l.YUV.Bits))
}

// interleaved returns 4:2:0 of 8 or 10 bits as a hardware codec has it, and any other layout as it is.
func interleaved(l pixel.Layout) pixel.Layout {
	if format, ok := map[int]pixel.Format{8: pixel.NV12, 10: pixel.P010}[pixel.Bits(l)]; ok && l.Format == pixel.YUV420 {
		l.Format = format
	}
	return l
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

// chroma is a chroma subsampling. A greater value has more chroma samples.
type chroma uint8

const (
	monochrome chroma = iota
	chroma420
	chroma422
	chroma444
)

// planar has the planar format of each chroma subsampling. A FourCC of rawvideo is fourCC for 8 bits without alpha,
// and otherwise has code as its third byte.
var planar = [...]struct {
	name, fourCC string
	code         byte
	format       pixel.Format
}{
	monochrome: {"monochrome", "Y800", 0, pixel.Gray},
	chroma420:  {"4:2:0", "I420", 11, pixel.YUV420},
	chroma422:  {"4:2:2", "Y42B", 10, pixel.YUV422},
	chroma444:  {"4:4:4", "444P", 0, pixel.YUV444},
}

// A sampling is the subsampling, bit depth and alpha of a pixel format, whatever its layout in memory.
type sampling struct {
	chroma     chroma
	bits       int
	rgb, alpha bool
}

func (s sampling) String() string { return fmt.Sprintf("%d-bit %s", s.bits, planar[s.chroma].name) }

func (f pixelFormat) sampling() sampling {
	s := sampling{chroma: chroma444, bits: 8, rgb: f.Flags.RGB != 0 || f.Flags.Palette != 0, alpha: f.Flags.Alpha != 0}
	for _, c := range f.Components {
		s.bits = max(s.bits, c.Bits)
	}
	switch {
	case strings.HasPrefix(f.Name, "xyz"):
		s.rgb = true // it is piped as RGB
	case len(f.Components) < 3 && !s.rgb:
		s.chroma = monochrome
	case f.ChromaShiftX > 0 && f.ChromaShiftY > 0:
		s.chroma = chroma420
	case f.ChromaShiftX > 0:
		s.chroma = chroma422
	}
	return s
}

// samplingOf is for frames that come from no video file, such as Y4M's. RGB becomes 4:2:0 unless told otherwise.
func samplingOf(l pixel.Layout) sampling {
	for c, row := range planar {
		if row.format == l.Format {
			return sampling{chroma: chroma(c), bits: pixel.Bits(l)}
		}
	}
	if l.Format == pixel.RGBA16 || l.Format == pixel.P010 {
		return sampling{chroma: chroma420, bits: 10}
	}
	return sampling{chroma: chroma420, bits: 8}
}

// holds reports whether s can represent want without loss.
func (s sampling) holds(want sampling) bool {
	return s.chroma >= want.chroma && s.bits >= want.bits && (s.alpha || !want.alpha)
}

// distance is what s loses of want, the worst first, and then what it wastes. Compare two with [slices.Compare].
func (s sampling) distance(want sampling) []int {
	chroma, bits := int(s.chroma)-int(want.chroma), s.bits-want.bits
	return []int{
		count(want.alpha && !s.alpha), max(-chroma, 0), max(-bits, 0),
		count(s.rgb != want.rgb), count(s.alpha && !want.alpha), max(chroma, 0), max(bits, 0),
	}
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

// unusualFormat matches the pixel formats that hold less than their sampling says, or other values. One is
// chosen only where the input has it and it is YUV.
var unusualFormat = regexp.MustCompile(`^(pal8|mono|bayer|xyz|yuvj?4(1|40)|uyyvyy|(rgb|bgr)(4$|4_|444|5|8))|f(16|32)`)

// closest returns the format among those named that suits want best. Of equals it takes the input's own.
func (all pixelFormats) closest(names []string, want sampling, own string) (best pixelFormat, found bool) {
	var usable []pixelFormat
	for _, name := range names {
		f, known := all.find(name)
		if known && f.Flags.Hardware == 0 && (!unusualFormat.MatchString(name) || name == own && !f.sampling().rgb) {
			usable = append(usable, f)
		}
	}
	if usable == nil {
		return best, false
	}
	return slices.MinFunc(usable, func(a, b pixelFormat) int {
		return cmp.Or(
			slices.Compare(a.sampling().distance(want), b.sampling().distance(want)),
			count(a.Name != own)-count(b.Name != own),
			count(a.isFullRange())-count(b.isFullRange()))
	}), true
}

// isFullRange reports whether the format itself implies JPEG's range.
func (f pixelFormat) isFullRange() bool { return strings.HasPrefix(f.Name, "yuvj") }

// forProfile limits want to what an encoder's profile allows. A profile that it does not know changes nothing.
func (s sampling) forProfile(codec, profile string) sampling {
	profile = strings.ToLower(profile)
	switch {
	case profile == "":
		return s
	case codec == "prores" && (strings.HasPrefix(profile, "4") || profile == "5"):
		return sampling{chroma: chroma444, bits: 10, alpha: s.alpha}
	case codec == "prores" && profile != "auto", profile == "dnxhr_hqx":
		return sampling{chroma: chroma422, bits: 10}
	case profile == "dnxhr_444":
		return sampling{chroma: chroma444, bits: 10, rgb: s.rgb}
	case strings.HasPrefix(profile, "dnxhr_"):
		return sampling{chroma: chroma422, bits: 8}
	case codec == "vp9" && profile == "0":
		return sampling{chroma: chroma420, bits: 8, alpha: s.alpha}
	case codec == "vp9" && profile == "1":
		return sampling{chroma: max(s.chroma, chroma422), bits: 8}
	case codec == "vp9" && profile == "2":
		return sampling{chroma: chroma420, bits: max(s.bits, 10)}
	case codec == "vp9" && profile == "3":
		return sampling{chroma: max(s.chroma, chroma422), bits: max(s.bits, 10)}
	case strings.Contains(profile, "444"):
		s.chroma = chroma444
	case strings.Contains(profile, "422"):
		s.chroma, s.rgb = chroma422, false
	case profile == "baseline" || profile == "main" || profile == "high":
		s.chroma, s.rgb = chroma420, false
		if codec != "av1" {
			s.bits = 8
		}
	case profile == "main10" || profile == "high10":
		s.chroma, s.bits, s.rgb = chroma420, 10, false
	}
	return s
}
