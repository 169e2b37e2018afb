package tiff

import "image"

// Sample is the type of a Raster's values.
type Sample int

// Integers have their high byte first, as in package image, and floats their low byte.
const (
	Uint8 Sample = iota
	Uint16
	Half
	Float
)

// Size is in bytes.
func (s Sample) Size() int { return [...]int{Uint8: 1, Uint16: 2, Half: 2, Float: 4}[s] }

// IsFloat is true of Half and Float.
func (s Sample) IsFloat() bool { return s == Half || s == Float }

// opaque is the value of full alpha.
func (s Sample) opaque() []byte {
	return [...][]byte{Uint8: {0xff}, Uint16: {0xff, 0xff}, Half: {0, 0x3c}, Float: {0, 0, 0x80, 0x3f}}[s]
}

// Alpha says what a Raster's fourth channel means.
type Alpha int

// The values are those of the tag ExtraSamples.
const (
	NoAlpha      Alpha = iota // it is full everywhere
	Associated                // colour is multiplied by it
	Unassociated              // colour is not
)

// A Raster has four samples for each pixel: red, green, blue and alpha.
type Raster struct {
	Size   image.Point
	Sample Sample
	Alpha  Alpha
	Gray   bool // whether the file has one channel of colour, which is red
	Pix    []byte
	Stride int // bytes from row to row

	// Inks is what a CMYK file holds, laid out as Pix is. Pix then has the colours
	// that they give without a profile.
	Inks []byte
}

func (r *Raster) row(y int) []byte { return r.Pix[y*r.Stride:][:4*r.Sample.Size()*r.Size.X] }

// get returns the ith integer of a row.
func (r *Raster) get(row []byte, i int) uint32 {
	if r.Sample == Uint16 {
		return uint32(row[2*i])<<8 | uint32(row[2*i+1])
	}
	return uint32(row[i])
}

func (r *Raster) set(row []byte, i int, v uint32) {
	if r.Sample == Uint16 {
		row[2*i], row[2*i+1] = byte(v>>8), byte(v)
	} else {
		row[i] = byte(v)
	}
}

// copySamples copies count values of size bytes. Steps are in bytes.
func copySamples(dst []byte, dstStep int, src []byte, srcStep, size, count int) {
	switch size {
	case 1:
		for i := range count {
			dst[i*dstStep] = src[i*srcStep]
		}
	case 2:
		for i := range count {
			*(*[2]byte)(dst[i*dstStep:]) = [2]byte(src[i*srcStep:])
		}
	default:
		for i := range count {
			*(*[4]byte)(dst[i*dstStep:]) = [4]byte(src[i*srcStep:])
		}
	}
}
