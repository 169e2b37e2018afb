package screen

import (
	"cmp"
	"encoding/binary"
	"image"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/x448/float16"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/view/host"
	"github.com/vkfx/vkfx/internal/gpu"
	"github.com/vkfx/vkfx/passes"
)

// A texel is a pixel's numbers as a shader reads them.
type texel struct {
	stored  []float64
	largest float64 // of the whole numbers that they are held in, or 1
}

func texelOf(row []byte, format compute.Format, x int) texel {
	t, le := texel{make([]float64, 4), 1}, binary.LittleEndian
	if format == compute.Gray32F {
		t.stored = t.stored[:1]
	}
	for c := range t.stored {
		switch at := x*len(t.stored) + c; format {
		case compute.RGBA8:
			t.stored[c], t.largest = float64(row[at])/255, 255
		case compute.RGBA16:
			t.stored[c], t.largest = float64(le.Uint16(row[2*at:]))/65535, 65535
		case compute.RGBA16F:
			t.stored[c] = float64(float16.Frombits(le.Uint16(row[2*at:])).Float32())
		default:
			t.stored[c] = float64(math.Float32frombits(le.Uint32(row[4*at:])))
		}
	}
	return t
}

// meant returns colour as it is stored, and data as effects take it.
func (t texel) meant(name string, l compute.Layout) []float64 {
	switch scale := cmp.Or(l.MotionScale, [2]float32{1, 1}); passes.AuxInputNamed(name).Content {
	case compute.DepthContent:
		return []float64{t.stored[0] * float64(cmp.Or(l.DepthScale, 1))}
	case compute.MaskContent:
		return t.stored[:1]
	case compute.SignedContent:
		return t.stored
	case compute.MotionContent:
		return []float64{t.stored[0] * float64(scale[0]), t.stored[min(1, len(t.stored)-1)] * float64(scale[1])}
	}
	for c := range t.stored {
		t.stored[c] *= t.largest
	}
	return t.stored
}

// A Reading is one pixel of a picture.
type Reading struct {
	At     image.Point
	Values []float64
}

// A probe brings back the row that holds a pixel.
type probe struct {
	row    *gpu.Buffer
	name   string
	layout compute.Layout
	at     image.Point
}

// Probe fetches the pixels before and after at a place from 0 to 1, for [Screen.Probed], which must be called next.
func (s *Screen) Probe(f host.Frame, place mgl64.Vec2) error {
	s.commands.Attach(s.device, f.Commands)
	s.commands.Barrier(gpu.Compute|gpu.Transfer, gpu.Transfer)
	for i, name := range [...]string{compute.Color, s.composition.data.name} {
		p, t := &s.probes[i], cmp.Or(s.textures[name], &s.result)
		p.name, p.layout = name, t.layout
		p.at = image.Pt(int(place[0]*float64(t.layout.Size.X)), int(place[1]*float64(t.layout.Size.Y)))
		if bytes := t.layout.Size.X * t.image.Format().Size(); p.row == nil || p.row.Size() < bytes {
			var err error
			p.row.Close()
			if p.row, err = s.device.NewBuffer("probe", bytes, gpu.Mapped); err != nil {
				return err
			}
		}
		s.commands.Download(p.row, t.image, p.at.Y, p.at.Y+1)
	}
	s.commands.Barrier(gpu.Transfer, gpu.CPU|gpu.Compute)
	return s.commands.Err()
}

// Probed waits for the pixels before and after.
func (s *Screen) Probed() (both [2]Reading, err error) {
	if err := s.host.Wait(); err != nil {
		return both, err
	}
	for i, p := range s.probes {
		both[i] = Reading{p.at, texelOf(p.row.Bytes(), p.layout.Format, p.at.X).meant(p.name, p.layout)}
	}
	return both, nil
}

// Fetch copies the chain's result, for [Screen.Fetched], which must be called next.
func (s *Screen) Fetch(f host.Frame) (err error) {
	if s.fetched, err = s.device.NewBuffer("result", s.result.layout.Bytes(), gpu.Mapped); err != nil {
		return err
	}
	s.commands.Attach(s.device, f.Commands)
	s.commands.Barrier(gpu.Compute|gpu.Transfer, gpu.Transfer)
	s.commands.Download(s.fetched, s.result.image, 0, s.result.layout.Size.Y)
	s.commands.Barrier(gpu.Transfer, gpu.CPU|gpu.Compute)
	return s.commands.Err()
}

// Fetched waits for the result.
func (s *Screen) Fetched() (compute.Frame, error) {
	err, frame := s.host.Wait(), compute.NewFrame(s.result.layout)
	if err == nil {
		copy(frame.Planes[0].Pix, s.fetched.Bytes())
		s.fetched.Close()
	}
	return frame, err
}

// Data is an input that is shown in place of the result, and how its numbers become colours.
// The zero value is none.
type Data struct {
	name string
	kind float32 // as compose.comp counts
	unit [2]float32
}

// Name is the input's.
func (d Data) Name() string { return d.name }

// halfway is the pixels of motion that are shown at half strength.
const halfway = 8

// DataOf returns the way to show an input that is not colour. The median of depth is mid-grey.
func DataOf(name string, f compute.Frame) Data {
	switch passes.AuxInputNamed(name).Content {
	case compute.DepthContent:
		var depths []float64
		const samples = 64
		for i := range samples * samples {
			row := f.Planes[0].Pix[i/samples*f.Size.Y/samples*f.Planes[0].Stride:]
			if z := texelOf(row, f.Format, i%samples*f.Size.X/samples).stored[0]; z > 0 && z < background {
				depths = append(depths, z)
			}
		}
		slices.Sort(depths)
		if depths == nil {
			depths = []float64{1}
		}
		return Data{name, 1, [2]float32{float32(1 / depths[len(depths)/2])}}
	case compute.MaskContent:
		return Data{name, 2, [2]float32{1}}
	case compute.SignedContent:
		return Data{name, 3, [2]float32{1, 1}}
	case compute.MotionContent:
		scale := cmp.Or(f.MotionScale, [2]float32{1, 1})
		return Data{name, 3, [2]float32{scale[0] / halfway, scale[1] / halfway}}
	}
	return Data{}
}
