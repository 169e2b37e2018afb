package conform

import (
	"math"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/reference"
	"github.com/vkfx/vkfx/passes"
)

// This file checks the kernels of the engine's effects that no single effect on a picture runs.

const (
	occlusionAlone = "occlusion alone"
	// At that blend, taa passes each frame through.
	dofAfterTAA = "taa=1,dof=1.5:aperture=0.05"
)

// aloneOutput is an effect whose result is the occlusion.
type aloneOutput struct{}

func (aloneOutput) Add(g *compute.Graph, _ compute.Image) compute.Image {
	return passes.AO{Intensity: passes.Set(1.5)}.Alone(g)
}

func compareOcclusion(f *fixture) func(compute.Frame) Result {
	f.colors = []compute.Frame{compute.NewFrame(f.Layout)}
	depth, linear := f.sceneDepth(), reference.Context{Working: reference.Linear}
	opaque := depth.Map(func(reference.Pixel) reference.Pixel { return reference.Pixel{1, 1, 1, 1} })
	want := linear.AO(opaque, depth, reference.AOParams{Radius: 0.5, FOV: 40, Intensity: 1.5})
	red := func(p reference.Pixel) reference.Pixel { return reference.Pixel{p[0]} }
	return func(out compute.Frame) Result {
		return Result{reference.Steps(Image(out).Map(red), want.Map(red), opaque, 0), 2}
	}
}

func compareSteadiedDOF(f *fixture) func(compute.Frame) Result {
	const columns = -3
	l := compute.Layout{Size: f.Layout.Size, Format: compute.RGBA32F}
	f.addData(passes.MotionInput, l, func(_, _ float64) reference.Pixel { return reference.Pixel{columns} })
	// The history holds halves, so each depth is one of those, and far from a tie with another.
	depth := f.addData(passes.DepthInput, gray(l.Size), func(u, v float64) reference.Pixel {
		exact, _ := scene(u, v)
		return reference.Pixel{math.Round(4*exact[0]) / 4}
	})
	want := f.DOFAfterTAA(f.sequence()[lastFrame], depth, 1.5, 0.05, lastFrame+1, columns)
	return f.scorer(filtered(want, 2+int(1.3*0.05*f.height())), false)
}
