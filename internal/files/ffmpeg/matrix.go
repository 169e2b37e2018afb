package ffmpeg

import (
	"fmt"

	"github.com/vkfx/vkfx/internal/pixel"
)

var (
	matrices = map[string]pixel.Matrix{
		"": pixel.ByHeight, "bt470bg": pixel.BT601, "smpte170m": pixel.BT601, "bt709": pixel.BT709, "bt2020nc": pixel.BT2020,
		"fcc": pixel.FCC, "smpte240m": pixel.SMPTE240M, "ycgco": pixel.YCgCo,
	}
	// derived are the matrices of "chroma-derived-nc", by the primaries.
	derived = map[string]pixel.Matrix{
		"bt709": pixel.BT709, "bt470m": pixel.BT601, "smpte170m": pixel.SMPTE240M, "smpte240m": pixel.SMPTE240M, "bt2020": pixel.BT2020,
		"bt470bg": pixel.OfBT470BG, "film": pixel.OfFilm, "smpte431": pixel.OfDCIP3, "smpte432": pixel.OfDisplayP3, "ebu3213": pixel.OfEBU3213,
	}
	// matrixNames are those that are written.
	matrixNames = map[pixel.Matrix]string{
		pixel.BT601: "smpte170m", pixel.BT709: "bt709", pixel.BT2020: "bt2020nc", pixel.FCC: "fcc", pixel.SMPTE240M: "smpte240m",
	}
	sitingNames = []string{pixel.Left: "left", pixel.Center: "center", pixel.TopLeft: "topleft"}
)

// matrix returns that of YUV frames with these tags.
func (t tags) matrix(format pixel.Format) (pixel.Matrix, error) {
	matrix, known := matrices[t.Matrix]
	switch {
	case t.Matrix == "chroma-derived-nc":
		matrix, known = derived[t.Primaries]
	case format == pixel.Gray, t.Matrix == "gbr" && format != pixel.YUV444:
		known = true // it has no use for one, or the tag is left over from RGB
	}
	if !known {
		return 0, fmt.Errorf("its YUV matrix, %s, is not read: convert it first, or give --matrix if the tag is wrong", t.Matrix)
	}
	return matrix, nil
}
