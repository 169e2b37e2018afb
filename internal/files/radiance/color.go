package radiance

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

// colorLines is the header's EXPOSURE and PRIMARIES. An invalid line is ignored, since real files
// have EXPOSURE=0 and primaries that are all zero.
type colorLines struct {
	exposure  float64         // what the radiances were multiplied by; 0 if they are unscaled
	primaries pixel.Primaries // zero if they are Rec. 709's
}

// read takes any line of a header.
func (c *colorLines) read(line string) {
	if text, ok := strings.CutPrefix(line, exposureKey); ok {
		c.expose(text)
	}
	if text, ok := strings.CutPrefix(line, primariesKey); ok {
		c.primaries = parsePrimaries(text)
	}
}

// expose multiplies in a factor, since each program that scales the picture appends a line of its own.
func (c *colorLines) expose(text string) {
	factor, _ := strconv.ParseFloat(strings.TrimSpace(text), 64) // invalid text gives 0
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
	_, err := fmt.Sscan(text,
		&p.Red[0], &p.Red[1], &p.Green[0], &p.Green[1], &p.Blue[0], &p.Blue[1], &p.White[0], &p.White[1])
	if err != nil || !pixel.Usable(p) || pixel.PrimariesOf(pixel.Layout{Primaries: p}) == pixel.Rec709 {
		return pixel.Primaries{}
	}
	return p
}

// lines returns those that a header needs.
func (c colorLines) lines() (text string) {
	if c.exposure != 0 {
		text += fmt.Sprintf("%s%g\n", exposureKey, c.exposure)
	}
	if p := pixel.PrimariesOf(pixel.Layout{Primaries: c.primaries}); p != pixel.Rec709 {
		r, g, b, w := p.Red, p.Green, p.Blue, p.White
		text += primariesKey + fmt.Sprintln(r[0], r[1], g[0], g[1], b[0], b[1], w[0], w[1])
	}
	return text
}
