package radiance

import (
	"fmt"
	"math"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/pixel"
)

const maxRGBE = 255 * (1 << (255 - rgbeBias))

// Encode writes run-length scanlines from the top, without alpha.
func Encode(w *codec.Writer, o *codec.Output) error {
	head := []byte("#?RADIANCE\n")
	if o.Exposure != 0 {
		head = fmt.Appendf(head, "EXPOSURE=%g\n", o.Exposure)
	}
	if p := pixel.PrimariesOf(pixel.Layout{Primaries: o.Primaries}); p != pixel.Rec709 {
		head = fmt.Appendln(append(head, "PRIMARIES="...),
			p.Red[0], p.Red[1], p.Green[0], p.Green[1], p.Blue[0], p.Blue[1], p.White[0], p.White[1])
	}
	if aspect := codec.ValidAspect(o.PixelAspect); aspect != 1 {
		head = fmt.Appendf(head, "PIXASPECT=%.9g\n", 1/float64(aspect)) // a pixel's height over its width
	}
	w.Put(fmt.Appendf(head, "FORMAT=%s\n\n-Y %d +X %d\n", rgbeFormat, o.Size.Y, o.Size.X))
	line, clamped := make([]rgbe, o.Size.X), false
	var coded []byte
	for y := 0; y < o.Size.Y && w.Err == nil; y++ {
		row := codec.Row(o.Frame, y)
		for x := range line {
			rgb := codec.RGBAt(row, x, o.Format)
			for c, v := range rgb {
				switch {
				case v > maxRGBE:
					rgb[c], clamped = maxRGBE, true
				case !(v >= 0): // NaN too
					rgb[c], clamped = 0, true
				}
			}
			line[x] = nearestRGBE(rgb)
		}
		coded = appendScanline(coded[:0], line)
		w.Put(coded)
	}
	o.WarnIf(clamped, "Radiance has no negative, infinite or NaN values, so those are clamped")
	return w.Err
}

// nearestRGBE gives black, or a largest mantissa of at least 128, so that no
// pixel of a flat scanline looks like the mark of a run.
func nearestRGBE(rgb [3]float32) rgbe {
	fraction, exponent := math.Frexp(float64(max(rgb[0], rgb[1], rgb[2])))
	if fraction*256 >= 255.5 {
		exponent++
	}
	biased := exponent - 8 + rgbeBias
	if fraction == 0 || biased < 1 {
		return rgbe{}
	}
	pixel := rgbe{3: byte(biased)}
	for c, v := range rgb {
		pixel[c] = byte(float64(v)/float64(rgbeUnit[biased]) + 0.5)
	}
	return pixel
}

func appendScanline(out []byte, line []rgbe) []byte {
	if len(line) < minRunScanline || len(line) > maxRunScanline {
		for _, pixel := range line {
			out = append(out, pixel[:]...)
		}
		return out
	}
	out = append(out, 2, 2, byte(len(line)>>8), byte(len(line)))
	for c := range 4 {
		out = appendComponent(out, line, c)
	}
	return out
}

func appendComponent(out []byte, line []rgbe, c int) []byte {
	const (
		shortestRun = 3 // a shorter one costs more than its literals
		longestRun  = 255 - runFlag
	)
	literals := -1 // where in out the count of the open group of literals is
	for len(line) > 0 {
		value, run := line[0][c], 1
		for run < min(len(line), longestRun) && line[run][c] == value {
			run++
		}
		switch {
		case run >= shortestRun:
			out, literals = append(out, byte(runFlag+run), value), -1
		case literals < 0 || out[literals] == runFlag:
			literals, run = len(out), 1
			out = append(out, 1, value)
		default:
			out, run = append(out, value), 1
			out[literals]++
		}
		line = line[run:]
	}
	return out
}
