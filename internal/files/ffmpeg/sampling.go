package ffmpeg

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/vkfx/vkfx/internal/pixel"
)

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
	if l.Format == pixel.RGBA16 {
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
