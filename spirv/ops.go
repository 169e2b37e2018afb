package spirv

// An Op names a built-in per-pixel operation whose numbers are promised. It is a
// module like any shader that defines mapPixel, and a new operation needs no Op.
// Below, c is the pixel, k the operation's numbers, and other the pixel of its
// operand image, resampled bilinearly. Colour results are clamped to the range of an effect.
type Op uint8

// The operations that a graph inserts by itself.
const (
	opNone          Op = iota
	OpLimit            // clamps c, with NaN as 0
	OpPremultiply      // rgb · a
	OpUnpremultiply    // rgb / a
	OpDecode           // sRGB to linear light
	OpEncode           // linear light to sRGB
	OpTakeAlpha        // a = other's a
	OpSpreadAlpha      // every channel = a
	OpDepth            // (k0 r + k1) / (k2 r + k3), or 65504 unless finite and positive
	OpPack10           // the four bytes of A2B10G10R10
	OpPack11           // the four bytes of B10G11R11
	OpRemember         // stores c for the next frame
)

// The operations that effects are made of. Those up to OpDither keep alpha, and
// those from OpAdd on take an operand.
const (
	OpColor      Op = iota + OpRemember + 1 // k0 rgb + k1 luma + k2
	OpACES                                  // a tone curve of k0 rgb
	OpAgX                                   // likewise
	OpNeutral                               // likewise
	OpReinhard                              // likewise
	OpCurves                                // mix(rgb, t, k7), where t is entry rgb · k0..2 + k4..6 of a 1D table of k3
	OpCube                                  // the same with entry rgb · k8..10 + k12..14 of a 3D table of k11 a side, red changing fastest
	OpShapedCube                            // the same with both tables, one after the other
	OpVignette                              // rgb towards k4..6 by k0 · smoothstep(k1, 1, the way from the centre to a corner)
	OpGrain                                 // rgb · (1 + k0 noise), with noise in −1..1, cells of 1/k1 pixels and the seeds k2, k3
	OpDither                                // rgb + k0 noise, with noise in −½..½ and the seeds k2, k3
	OpBright                                // c · clamp(luma − k0, 0, 1)
	OpKnee                                  // c limited to k2, then what of it is above k0, with a knee k1 either side
	OpAdd                                   // c + k0 other, with alpha at most 1
	OpMix                                   // mix(c, other, k0)
	OpBlend                                 // k0 other over c, in mode k1: normal, add, multiply, screen; k2, k3 are 1 if c, other are opaque
	OpWithin                                // mix(other, c, k4 + k5 s), where s is 1 in the rectangle k0..3 and falls to 0 in 1/k6 pixels
	OpMask                                  // c · (k0 + k1 min(other's r, 1))
	opEnd
)

var opModules = [opEnd]string{
	OpLimit: "ops/limit", OpPremultiply: "ops/premultiply", OpUnpremultiply: "ops/unpremultiply", OpDecode: "ops/decode",
	OpEncode: "ops/encode", OpTakeAlpha: "ops/takealpha", OpSpreadAlpha: "ops/spreadalpha", OpDepth: "ops/depth",
	OpPack10: "ops/pack10", OpPack11: "ops/pack11", OpRemember: "ops/remember",

	OpColor: "ops/color", OpACES: "ops/aces", OpAgX: "ops/agx", OpNeutral: "ops/neutral", OpReinhard: "ops/reinhard",
	OpCurves: "ops/curves", OpCube: "ops/cube", OpShapedCube: "ops/shapedcube", OpVignette: "ops/vignette",
	OpGrain: "ops/grain", OpDither: "ops/dither", OpBright: "ops/bright", OpKnee: "ops/knee", OpAdd: "ops/add",
	OpMix: "ops/mix", OpBlend: "ops/blend", OpWithin: "ops/within", OpMask: "ops/mask",
}

// Valid reports whether op is one of the operations.
func (op Op) Valid() bool { return op > opNone && op < opEnd }

// Module returns the operation's shader, or nil if it is not valid.
func (op Op) Module() *Module {
	if !op.Valid() {
		return nil
	}
	return Builtin(opModules[op])
}

func (op Op) binds(name string) bool { return op.Valid() && op.Module().inner().Binding(name) >= 0 }

// HasOperand reports whether op reads a second image.
func (op Op) HasOperand() bool { return op.binds("other") }

// HasTable reports whether op looks values up in a table.
func (op Op) HasTable() bool { return op.binds("Table") }

// KeepsAlpha reports whether an effect's op leaves alpha as it is.
func (op Op) KeepsAlpha() bool { return op >= OpColor && op <= OpDither }
