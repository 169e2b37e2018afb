package ffmpeg

import (
	"cmp"
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/files/metadata"
	"github.com/vkfx/vkfx/internal/pixel"
)

// FFmpeg's names, by the codes of ITU-T H.273.
var (
	primariesNames = []string{
		1: "bt709", 4: "bt470m", "bt470bg", "smpte170m", "smpte240m", "film", "bt2020", "smpte428", "smpte431", "smpte432",
		22: "ebu3213",
	}
	transferNames = []string{
		1: "bt709", 4: "bt470m", "bt470bg", "smpte170m", "smpte240m", "linear", "log100", "log316",
		"iec61966-2-4", "bt1361e", "iec61966-2-1", "bt2020-10", "bt2020-12", "smpte2084", "smpte428", "arib-std-b67",
	}
)

// knownTag returns a tag's value, or "" if that says nothing.
func knownTag(value string) string {
	if value == "unknown" || value == "reserved" {
		return ""
	}
	return value
}

// color returns a layout with only its transfer and primaries set. The error is a warning.
func (t colorTags) color() (pixel.Layout, error) {
	code := func(names []string, name string) uint8 { return uint8(max(slices.Index(names, name), 0)) }
	return metadata.Color{Primaries: code(primariesNames, t.Primaries), Transfer: code(transferNames, t.Transfer)}.Layout()
}

// sameColor reports whether the same samples are the same light in both.
func sameColor(a, b pixel.Layout) bool {
	return pixel.TransferCode(a.Transfer) == pixel.TransferCode(b.Transfer) && pixel.PrimariesOf(a) == pixel.PrimariesOf(b)
}

// updatedFor returns the tags for frames of l. Those that still say the same keep their names.
func (t colorTags) updatedFor(l pixel.Layout, signal media.Signal) colorTags {
	if was, _ := t.color(); !sameColor(was, l) || signal != media.AsInput || pixel.IsHDR(l) {
		t.Primaries = primariesNames[pixel.PrimariesCode(pixel.PrimariesOf(l))]
		t.Transfer = transferNames[pixel.TransferCode(l.Transfer)]
	}
	return t
}

var (
	matrices = map[string]pixel.Matrix{
		"": pixel.ByHeight, "bt470bg": pixel.BT601, "smpte170m": pixel.BT601, "bt709": pixel.BT709, "bt2020nc": pixel.BT2020,
		"fcc": pixel.FCC, "smpte240m": pixel.SMPTE240M, "ycgco": pixel.YCgCo,
	}
	// derived are the matrices of "chroma-derived-nc", by the primaries.
	derived = map[string]pixel.Matrix{
		"bt709": pixel.BT709, "bt470m": pixel.BT601, "smpte170m": pixel.SMPTE240M, "smpte240m": pixel.SMPTE240M,
		"bt2020": pixel.BT2020, "bt470bg": pixel.OfBT470BG, "film": pixel.OfFilm, "smpte431": pixel.OfDCIP3,
		"smpte432": pixel.OfDisplayP3, "ebu3213": pixel.OfEBU3213,
	}
	// matrixNames are the tags that are written for each matrix.
	matrixNames = map[pixel.Matrix]string{
		pixel.BT601: "smpte170m", pixel.BT709: "bt709", pixel.BT2020: "bt2020nc",
		pixel.FCC: "fcc", pixel.SMPTE240M: "smpte240m",
	}
	sitingNames = []string{pixel.Left: "left", pixel.Center: "center", pixel.TopLeft: "topleft"}
)

// matrix returns the matrix of YUV frames with these tags.
func (t colorTags) matrix(format pixel.Format) (pixel.Matrix, error) {
	matrix, known := matrices[t.Matrix]
	switch {
	case t.Matrix == "chroma-derived-nc":
		matrix, known = derived[t.Primaries]
	case format == pixel.Gray, t.Matrix == "gbr" && format != pixel.YUV444:
		known = true // grey needs no matrix, and gbr on subsampled YUV is left over from RGB
	}
	if !known {
		return 0, fmt.Errorf("the YUV matrix %s is not supported: convert it, or give --matrix if the tag is wrong", t.Matrix)
	}
	return matrix, nil
}

// tagsOf falls back on the container's tags. An MPEG stream has none, and what ffprobe reports for it may come from
// another of its segments.
func (s *Source) tagsOf(d frameInfo) colorTags {
	t, outer := d.colorTags, s.video.colorTags
	t.Siting = outer.Siting
	if !s.probe.isMPEGStream() {
		t.Range, t.Matrix = cmp.Or(t.Range, knownTag(outer.Range)), cmp.Or(t.Matrix, knownTag(outer.Matrix))
		t.Primaries, t.Transfer = cmp.Or(t.Primaries, knownTag(outer.Primaries)), cmp.Or(t.Transfer, knownTag(outer.Transfer))
	}
	// ffmpeg's encoder marks every DNxHR frame as BT.709, and leaves the truth to the container.
	if s.video.Codec == "dnxhd" && outer.Matrix == "bt2020nc" {
		t.Matrix = outer.Matrix
	}
	return t
}

// layoutOf returns the layout and the sample aspect ratio that a frame has on the pipe.
func (s *Source) layoutOf(d frameInfo) (l pixel.Layout, aspect media.Ratio, err error) {
	l, aspect = d.piped.layout, d.aspect
	l.Size, l.YUV.Fields = d.size, d.fields
	t := s.tagsOf(d)
	color, _ := t.color()
	l = pixel.WithColor(l, color)
	l.YUV.Matrix = s.options.Matrix
	if d.piped.isYUV() {
		l.YUV.FullRange = t.Range == "pc" || t.Range != "tv" && (l.YUV.FullRange || strings.HasPrefix(d.pixelFormat, "yuvj"))
		l.YUV.Siting = pixel.Siting(max(slices.Index(sitingNames, t.Siting), 0))
		if s.options.FullRange != nil {
			l.YUV.FullRange = *s.options.FullRange
		}
		if l.YUV.Matrix == pixel.ByHeight {
			l.YUV.Matrix, err = t.matrix(l.Format)
		}
	} else {
		l.YUV.Matrix = cmp.Or(l.YUV.Matrix, matrices[t.Matrix]) // for the output
	}
	switch {
	case s.orientation.transposed:
		if d.piped.isYUV() {
			l.YUV.Matrix = l.Matrix() // by the stored height
		}
		l.Size, l.YUV.Fields, aspect = image.Pt(l.Size.Y, l.Size.X), pixel.Progressive, aspect.Inverse()
	case s.orientation.flipsVertically && d.fields != pixel.Progressive:
		l.YUV.Fields = pixel.TopFirst + pixel.BottomFirst - d.fields
	}
	return l, aspect, media.Named(s.path, err)
}
