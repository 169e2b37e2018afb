package ffmpeg

import (
	"fmt"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/pixel"
)

var (
	matrices = map[string]compute.Matrix{
		"": compute.ByHeight, "bt470bg": compute.BT601, "smpte170m": compute.BT601, "bt709": compute.BT709, "bt2020nc": compute.BT2020,
		"fcc": compute.FCC, "smpte240m": compute.SMPTE240M, "ycgco": compute.YCgCo,
	}
	// derived are the matrices of "chroma-derived-nc", by the primaries.
	derived = map[string]compute.Matrix{
		"bt709": compute.BT709, "bt470m": compute.BT601, "smpte170m": compute.SMPTE240M, "smpte240m": compute.SMPTE240M, "bt2020": compute.BT2020,
		"bt470bg": pixel.OfBT470BG, "film": pixel.OfFilm, "smpte431": pixel.OfDCIP3, "smpte432": pixel.OfDisplayP3, "ebu3213": pixel.OfEBU3213,
	}
	// matrixNames are those that are written.
	matrixNames = map[compute.Matrix]string{
		compute.BT601: "smpte170m", compute.BT709: "bt709", compute.BT2020: "bt2020nc", compute.FCC: "fcc", compute.SMPTE240M: "smpte240m",
	}
	sitingNames = []string{compute.Left: "left", compute.Center: "center", compute.TopLeft: "topleft"}
)

// matrix returns that of YUV frames with these tags.
func (t tags) matrix(format compute.Format) (compute.Matrix, error) {
	matrix, known := matrices[t.Matrix]
	switch {
	case t.Matrix == "chroma-derived-nc":
		matrix, known = derived[t.Primaries]
	case format == compute.Gray, t.Matrix == "gbr" && format != compute.YUV444:
		known = true // it has no use for one, or the tag is left over from RGB
	}
	if !known {
		return 0, fmt.Errorf("its YUV matrix, %s, is not read: convert it first, or give --matrix if the tag is wrong", t.Matrix)
	}
	return matrix, nil
}
