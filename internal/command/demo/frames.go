// Package demo shows the effects on the built-in scene.
package demo

import (
	_ "embed"
	"encoding/binary"
	"fmt"
	"image"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/scene"
	"github.com/vkfx/vkfx/passes"
)

// Frames renders the scene's colour, and a frame for each built-in auxiliary input. One that the scene lacks gets its
// colour as a placeholder.
func Frames(shot scene.Shot) compute.Frames {
	s, size := scene.Render(shot), image.Pt(shot.Width, shot.Height)
	frame := func(format compute.Format, values []float32) compute.Frame {
		f := compute.NewFrame(compute.Layout{Size: size, Format: format, Alpha: compute.Opaque})
		_, _ = binary.Encode(f.Planes[0].Pix, binary.LittleEndian, values) // the frame was made to fit
		return f
	}
	color := frame(compute.RGBA32F, s.Color)
	frames := compute.Frames{
		compute.Color:        color,
		passes.DepthInput:    frame(compute.Gray32F, s.Depth),
		passes.MaskInput:     frame(compute.Gray32F, s.Mask),
		passes.MotionInput:   frame(compute.RGBA32F, s.Motion),
		passes.ReactiveInput: frame(compute.Gray32F, s.Reactive),
		passes.NormalInput:   frame(compute.RGBA32F, s.Normal),
	}
	for _, in := range passes.AuxInputs() {
		if _, rendered := frames[in.Name]; !rendered {
			frames[in.Name] = color
		}
	}
	return frames
}

// ripple is examples/shaders/ripple.comp, compiled, so that the demo needs no compiler.
//
//go:embed ripple.spv
var ripple []byte

// warmCube is a grade that lifts red in the highlights and blue in the shadows.
func warmCube() []byte {
	const size = 9
	text := fmt.Appendf(nil, "LUT_3D_SIZE %d\n", size)
	for i := range size * size * size {
		r, g, b := float64(i%size)/(size-1), float64(i/size%size)/(size-1), float64(i/size/size)/(size-1)
		text = fmt.Appendf(text, "%f %f %f\n", r+0.7*r*(1-r), g+0.2*g*(1-g), 0.08+0.62*b)
	}
	return text
}

// Example parses chain text in which the files of the effects' examples may be named.
func Example(text string) (passes.Chain, error) {
	folder, err := os.MkdirTemp("", "vkfx-demo")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	for name, content := range map[string][]byte{"warm.cube": warmCube(), "ripple.spv": ripple} {
		path := filepath.Join(folder, name)
		if err := os.WriteFile(path, content, 0o600); err != nil {
			return nil, err
		}
		text = strings.ReplaceAll(text, name, "'"+strings.ReplaceAll(path, "'", "''")+"'")
	}
	return passes.Parse(text)
}

// lightLeak is an overlay for the example of blend: a warm glow from the left.
func lightLeak() compute.Frame {
	img := image.NewNRGBA(image.Rect(0, 0, 64, 36))
	for i := range 64 * 36 {
		x, y := float64(i%64)/36, float64(i/64)/36-0.3
		v := math.Exp(-2*x*x - 3*y*y)
		copy(img.Pix[4*i:], []byte{byte(255 * v), byte(150 * v * v), byte(60 * v * v), 255})
	}
	return compute.FrameOf(img)
}
