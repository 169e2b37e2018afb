package spv

import (
	"math"

	"github.com/x448/float16"
)

// Scalar is a kind of number.
type Scalar uint8

// The scalars.
const (
	Float Scalar = iota
	Int
	Uint
)

// Bits is [Number.Bits] for 32 of them.
func (s Scalar) Bits(v float64) uint32 { return uint32(Number{s, 32}.Bits(v)) }

// A Number is a scalar type.
type Number struct {
	Type  Scalar
	Width int // 8, 16, 32 or 64 bits; 0 for a type that is not a number, such as a bool
}

// NumberOf returns the type of a scalar, or of a vector's components.
func (m *Module) NumberOf(typ ID) Number {
	t := m.Globals[typ]
	if t.Op() == OpTypeVector {
		t = m.Globals[t[2]]
	}
	switch width := int(t.At(2)); {
	case width != 8 && width != 16 && width != 32 && width != 64:
	case t.Op() == OpTypeFloat && width != 8:
		return Number{Float, width}
	case t.Op() == OpTypeInt:
		return Number{choose(t[3] == 1, Int, Uint), width}
	}
	return Number{Type: Uint}
}

// Range returns the least and the greatest value. For 64-bit integers, those are the last that a float64 counts exactly.
func (n Number) Range() (low, high float64) {
	switch {
	case n.Type == Int:
		return -float64(int64(1) << min(n.Width-1, 53)), float64(int64(1)<<min(n.Width-1, 53) - 1)
	case n.Type == Uint:
		return 0, float64(int64(1)<<min(n.Width, 53) - 1)
	case n.Width == 16:
		return -65504, 65504
	case n.Width == 32:
		return -math.MaxFloat32, math.MaxFloat32
	}
	return -math.MaxFloat64, math.MaxFloat64
}

// Bits returns v as a shader reads it. An integer is rounded to the nearest in its [Number.Range].
func (n Number) Bits(v float64) uint64 {
	switch {
	case n == Number{Float, 32}:
		return uint64(math.Float32bits(float32(v)))
	case n == Number{Float, 16}:
		return uint64(float16.Fromfloat32(float32(v)))
	case n.Type == Float:
		return math.Float64bits(v)
	case math.IsNaN(v):
		return 0
	}
	low, high := n.Range()
	return n.truncated(uint64(int64(min(max(math.Round(v), low), high))))
}

// Value undoes [Number.Bits].
func (n Number) Value(bits uint64) float64 {
	switch {
	case n.Type == Int:
		return float64(n.signed(bits))
	case n.Type == Uint:
		return float64(bits)
	case n.Width == 16:
		return float64(float16.Frombits(uint16(bits)).Float32())
	case n.Width == 32:
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}

// Literal returns bits as the operands of a constant.
func (n Number) Literal(bits uint64) []uint32 {
	if n.Width == 64 {
		return []uint32{uint32(bits), uint32(bits >> 32)}
	} else if n.Type == Int {
		return []uint32{uint32(n.signed(bits))}
	}
	return []uint32{uint32(bits)}
}

// spare is how many of 64 bits a number leaves over.
func (n Number) spare() int { return (64 - n.Width) % 64 }

func (n Number) truncated(bits uint64) uint64 { return bits << n.spare() >> n.spare() }
func (n Number) signed(bits uint64) int64     { return int64(bits) << n.spare() >> n.spare() }
