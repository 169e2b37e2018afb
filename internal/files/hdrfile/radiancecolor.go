package hdrfile

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/vkfx/vkfx/internal/pixel"
)

const (
	exposureKey  = "EXPOSURE="
	primariesKey = "PRIMARIES="
)

// radianceColor is what a header says of the values. A line that makes no sense says nothing, since files
// in use carry EXPOSURE=0 and primaries that are all zero.
type radianceColor struct {
	exposure  float64         // what the radiances were multiplied by; 0 if they are as they were
	primaries pixel.Primaries // zero if they are Rec. 709's
}

// read takes any line of a header.
func (c *radianceColor) read(line string) {
	if text, ok := strings.CutPrefix(line, exposureKey); ok {
		c.expose(text)
	}
	if text, ok := strings.CutPrefix(line, primariesKey); ok {
		c.primaries = parsePrimaries(text)
	}
}

// expose adds a factor, since each program that scales the picture appends a line of its own.
func (c *radianceColor) expose(text string) {
	factor, _ := strconv.ParseFloat(strings.TrimSpace(text), 64) // what is no number gives 0
	if c.exposure != 0 {
		factor *= c.exposure
	}
	switch {
	case factor == 1:
		c.exposure = 0
	case factor > 0 && !math.IsInf(factor, 0):
		c.exposure = factor
	}
}

func parsePrimaries(text string) (p pixel.Primaries) {
	_, err := fmt.Sscan(text, &p.Red[0], &p.Red[1], &p.Green[0], &p.Green[1], &p.Blue[0], &p.Blue[1], &p.White[0], &p.White[1])
	if err != nil || !pixel.Usable(p) || pixel.PrimariesOf(pixel.Layout{Primaries: p}) == pixel.Rec709 {
		return pixel.Primaries{}
	}
	return p
}

// lines returns those that a header needs.
func (c radianceColor) lines() (text string) {
	if c.exposure != 0 {
		text += fmt.Sprintf("%s%g\n", exposureKey, c.exposure)
	}
	if p := pixel.PrimariesOf(pixel.Layout{Primaries: c.primaries}); p != pixel.Rec709 {
		text += primariesKey + fmt.Sprintln(p.Red[0], p.Red[1], p.Green[0], p.Green[1], p.Blue[0], p.Blue[1], p.White[0], p.White[1])
	}
	return text
}
