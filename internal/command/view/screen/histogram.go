package screen

import (
	_ "embed"
	"image"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/command/view/host"
	"github.com/vkfx/vkfx/internal/gpu"
	"github.com/vkfx/vkfx/spirv"
)

//go:generate glslangValidator --quiet --target-env vulkan1.1 -o histogram.spv histogram.comp
//go:generate sh -c "sha256sum histogram.comp >histogram.sum"

//go:embed histogram.spv
var histogramCode []byte

// A Histogram counts the result's levels of red, green and blue, as the window shows them. It is
// of at most 256 by 256 samples, and leaves out those that are transparent.
type Histogram [3][256]uint32

var countsLayout = compute.Layout{Size: image.Pt(len(Histogram{}[0]), 1), Format: compute.RGBA32F}

// A counter makes histograms on the device, and brings each back through its slot's buffer.
type counter struct {
	program
	kernel   *spirv.Module
	coverage float32
	counts   *device.Image
	buffers  [host.Slots]*gpu.Buffer
	pending  [host.Slots]bool
	latest   Histogram
}

func (c *counter) build(g *compute.Graph) {
	n := g.Node("histogram", c.kernel).Read("picture", g.Signed(afterInput))
	n.Set("coverage", float64(c.coverage)).Grid(image.Pt(1, 1))
	g.Output(compute.Color, n.Write("counts", compute.Result{Size: countsLayout.Size, Data: spirv.RGBA32F}))
}

func histogramOf(row []byte) (h Histogram) {
	for level := range countsLayout.Size.X {
		for c, count := range texelOf(row, countsLayout.Format, level).stored[:len(h)] {
			h[c][level] = uint32(count)
		}
	}
	return h
}

// count records the histogram of the picture after the chain.
func (s *Screen) count(f host.Frame) (err error) {
	c := &s.counter
	if c.counts == nil {
		if c.counts, err = s.device.NewImage("histogram", device.RGBA32F, countsLayout.Size); err != nil {
			return err
		}
	}
	if c.buffers[f.Slot] == nil {
		if c.buffers[f.Slot], err = s.device.NewBuffer("histogram", countsLayout.Bytes(), gpu.Mapped); err != nil {
			return err
		}
	}
	c.coverage = s.composition.coverage
	after := compute.HostImage{Image: s.after, Before: device.General, Alpha: compute.HostPremultiplied}
	counts := compute.HostImage{Image: c.counts, After: device.General}
	if err := c.record(f, counts, compute.HostImages{afterInput: after}); err != nil {
		return err
	}
	s.commands.Attach(s.device, f.Commands)
	s.commands.Barrier(gpu.Compute|gpu.Transfer, gpu.Transfer)
	s.commands.Download(c.buffers[f.Slot], c.counts, 0, 1)
	s.commands.Barrier(gpu.Transfer, gpu.CPU|gpu.Compute)
	c.pending[f.Slot] = true
	return s.commands.Err()
}

// Histogram returns that of the last result whose slot has come round again, so it never waits. Call it first in every frame.
func (s *Screen) Histogram(f host.Frame) Histogram {
	c := &s.counter
	if c.pending[f.Slot] {
		c.latest, c.pending[f.Slot] = histogramOf(c.buffers[f.Slot].Bytes()), false
	}
	return c.latest
}
