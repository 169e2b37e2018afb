package pixel

import (
	"image"

	"github.com/go-gl/mathgl/mgl64"
)

// YUV describes a frame of luma and chroma. The zero value is ordinary 8-bit video.
type YUV struct {
	Bits      int // 8 to 16, in the low bits of a sample; zero means 8. P010 has the high bits, and 10
	Matrix    Matrix
	FullRange bool // black is 0 and white the largest value, not 16 and 235
	Siting    Siting
	Fields    Fields
}

// Fields says whether a frame's even and odd rows were taken at different times, and which
// first. In 4:2:0, the rows of chroma then belong to the two in turn.
type Fields uint8

// The orders of fields.
const (
	Progressive Fields = iota
	TopFirst
	BottomFirst
	fieldOrders
)

// ChromaByFields reports whether chroma is halved within each field.
func ChromaByFields(l Layout) bool {
	return l.YUV.Fields != Progressive && Describe(l.Format).Shift.Y == 1
}

// Matrix names the weights that make luma from red, green and blue.
type Matrix uint8

// The matrices.
const (
	ByHeight Matrix = iota // BT601 up to 576 lines, and BT709 above; BT2020 for PQ and HLG
	BT601
	BT709
	BT2020 // non-constant luminance
	FCC
	SMPTE240M
	YCgCo

	// Those of H.273 that follow from primaries, where they are none of the above.
	OfBT470BG
	OfFilm
	OfDCIP3
	OfDisplayP3
	OfEBU3213
)

// lumaWeights are those of red and blue.
var lumaWeights = map[Matrix][2]float64{
	BT601: {0.299, 0.114}, BT709: {0.2126, 0.0722}, BT2020: {0.2627, 0.0593}, FCC: {0.30, 0.11},
	SMPTE240M: {0.212, 0.087}, YCgCo: {0.25, 0.25}, OfBT470BG: {0.2220, 0.0713}, OfFilm: {0.2536, 0.0681},
	OfDCIP3: {0.2095, 0.0689}, OfDisplayP3: {0.2290, 0.0793}, OfEBU3213: {0.2318, 0.0960},
}

// Siting is where a chroma sample lies among the pixels that share it.
type Siting uint8

// The sitings.
const (
	Left    Siting = iota // on the left column and between the rows, as in H.264
	Center                // between both, as in JPEG
	TopLeft               // on the first pixel
)

var cosited = map[Siting]image.Point{Left: {1, 0}, Center: {0, 0}, TopLeft: {1, 1}}

// Cosited is 1 along an axis where chroma is halved and lies on the even pixels.
func Cosited(l Layout) image.Point {
	on, shift := cosited[l.YUV.Siting], Describe(l.Format).Shift
	if ChromaByFields(l) {
		on.Y = 0
	}
	return image.Pt(on.X&shift.X, on.Y&shift.Y)
}

// Matrix returns the YUV matrix, with [ByHeight] resolved.
func (l Layout) Matrix() Matrix {
	switch {
	case l.YUV.Matrix != ByHeight:
		return l.YUV.Matrix
	case IsHDR(l):
		return BT2020
	case l.Size.Y <= 576:
		return BT601
	}
	return BT709
}

// ToSamples returns the affine map from RGBA in 0..1 to sample values.
func ToSamples(l Layout) (mgl64.Mat4, mgl64.Vec4) {
	largest := float64(int(1)<<Bits(l) - 1)
	if !Describe(l.Format).YUV {
		return mgl64.Ident4().Mul(largest), mgl64.Vec4{}
	}
	k := lumaWeights[l.Matrix()]
	luma := mgl64.Vec4{k[0], 1 - k[0] - k[1], k[1]}
	blue := mgl64.Vec4{0, 0, 1}.Sub(luma).Mul(0.5 / (1 - k[1]))
	red := mgl64.Vec4{1, 0, 0}.Sub(luma).Mul(0.5 / (1 - k[0]))

	unit := float64(int(1) << (Bits(l) - 8))
	black, lumaRange, chromaRange := 16*unit, 219*unit, 224*unit
	if l.YUV.FullRange {
		black, lumaRange, chromaRange = 0, largest, largest
	}
	if l.Matrix() == YCgCo {
		// Its two differences are green's and orange's, and have luma's range.
		blue, red, chromaRange = mgl64.Vec4{-0.25, 0.5, -0.25}, mgl64.Vec4{0.5, 0, -0.5}, lumaRange
	}
	m := mgl64.Mat4FromRows(luma.Mul(lumaRange), blue.Mul(chromaRange), red.Mul(chromaRange), mgl64.Vec4{0, 0, 0, 1})
	return m, mgl64.Vec4{black, 128 * unit, 128 * unit}
}

// FromSamples is the reverse of [ToSamples]. A channel that the format lacks is
// read as 0, and must come out as no chroma or as opaque.
func FromSamples(l Layout) (mgl64.Mat4, mgl64.Vec4) {
	m, bias := ToSamples(l)
	m = m.Inv()
	if l.Format == Gray {
		bias = mgl64.Vec4{bias[0]}
	}
	bias = m.Mul4x1(bias).Mul(-1)
	if !Describe(l.Format).HasAlpha() {
		bias[3] = 1
	}
	return m, bias
}
