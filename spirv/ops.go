package spirv

// An Op is a per-pixel operation that the built-in kernels can run as they load
// or store, at the cost of no dispatch. Below, c is the pixel, k the operation's
// numbers, and other the pixel of its operand image, resampled bilinearly.
// Colour results are clamped to 0..65504.
type Op uint8

// The operations that a graph inserts by itself.
const (
	opNone          Op = iota
	OpLimit            // clamps c, with NaN as 0, and alpha to at most k0
	OpPremultiply      // rgb · a
	OpUnpremultiply    // rgb / a
	OpDecode           // sRGB to linear light
	OpEncode           // linear light to sRGB
	OpTakeAlpha        // a = other's a
	OpSpreadAlpha      // every channel = a
	OpDepth            // (k0 r + k1) / (k2 r + k3), or 65504 unless finite and positive
	OpRemember         // stores c for the next frame
)

// The operations that effects are made of.
const (
	OpColor  Op = iota + OpRemember + 1 // k0 rgb + k1 luma + k2
	OpBright                            // c · clamp(luma − k0, 0, 1)
	OpAdd                               // c + k0 other, with alpha at most 1
	OpMix                               // mix(c, other, k0)
	opEnd
)

// Valid reports whether op is one of the operations.
func (op Op) Valid() bool { return op > opNone && op < opEnd }

// HasOperand reports whether op reads a second image.
func (op Op) HasOperand() bool { return op == OpTakeAlpha || op >= OpAdd }

// KeepsAlpha reports whether an effect's op leaves alpha as it is.
func (op Op) KeepsAlpha() bool { return op == OpColor }
