package ffmpeg

import (
	"slices"

	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/files/metadata"
	"github.com/vkfx/vkfx/internal/pixel"
)

// FFmpeg's names, by the codes of ITU-T H.273.
var (
	primariesNames = []string{1: "bt709", 4: "bt470m", "bt470bg", "smpte170m", "smpte240m", "film", "bt2020", "smpte428", "smpte431", "smpte432", 22: "ebu3213"}
	transferNames  = []string{
		1: "bt709", 4: "bt470m", "bt470bg", "smpte170m", "smpte240m", "linear", "log100", "log316", "iec61966-2-4", "bt1361e", "iec61966-2-1",
		"bt2020-10", "bt2020-12", "smpte2084", "smpte428", "arib-std-b67",
	}
)

// color returns a layout with only the meaning of colour set. The error is a warning.
func (t tags) color() (pixel.Layout, error) {
	code := func(names []string, name string) uint8 { return uint8(max(slices.Index(names, name), 0)) }
	return metadata.Color{Primaries: code(primariesNames, t.Primaries), Transfer: code(transferNames, t.Transfer)}.Layout()
}

// sameColor reports whether the same samples are the same light in both.
func sameColor(a, b pixel.Layout) bool {
	return pixel.TransferCode(a.Transfer) == pixel.TransferCode(b.Transfer) && pixel.PrimariesOf(a) == pixel.PrimariesOf(b)
}

// describing returns the tags for frames of l. Those that still say the same keep their names.
func (t tags) describing(l pixel.Layout, signal media.Signal) tags {
	if was, _ := t.color(); !sameColor(was, l) || signal != media.AsInput || pixel.IsHDR(l) {
		t.Primaries, t.Transfer = primariesNames[pixel.PrimariesCode(pixel.PrimariesOf(l))], transferNames[pixel.TransferCode(l.Transfer)]
	}
	return t
}
