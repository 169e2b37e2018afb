package compute

import (
	"fmt"
	"image"
	"slices"

	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/internal/plan"
	"github.com/vkfx/vkfx/spirv"
)

// A loaded is a plan with what all frames share on the device.
type loaded struct {
	*compiled
	transients []device.Resource // by the plan's index
	fit        plan.Fit          // to the graph that runs
	pacing     pacing
}

// qualifiers are the formats that shaders can write.
var qualifiers = map[device.Format]spirv.ImageFormat{
	device.RGBA8: spirv.RGBA8, device.RGBA16: spirv.RGBA16, device.RGB10A2: spirv.RGB10A2, device.B10G11R11F: spirv.R11G11B10F,
	device.R16F: spirv.R16F, device.RG16F: spirv.RG16F, device.RGBA16F: spirv.RGBA16F,
	device.R32F: spirv.R32F, device.RG32F: spirv.RG32F, device.RGBA32F: spirv.RGBA32F,
}

var deviceFormats = func() map[spirv.ImageFormat]device.Format {
	formats := map[spirv.ImageFormat]device.Format{}
	for format, qualifier := range qualifiers {
		formats[qualifier] = format
	}
	return formats
}()

// A need is a resource of a plan, and where its image or buffer goes.
type need struct {
	*plan.Resource
	into        *device.Resource
	least, most image.Point // of an image that will do
}

func (n need) metBy(r device.Resource) bool {
	if r.Image != nil {
		size := r.Image.Size()
		return n.IsImage() && r.Image.Format() == deviceFormats[n.Format] && larger(size, n.least) == size && larger(size, n.most) == n.most
	}
	return r.Buffer != nil && r.Buffer.Size() == n.Buffer
}

// needOf returns the need of the loaded plan's resource i.
func (p *Program) needOf(i int, into *device.Resource) need {
	n := need{&p.loaded.plan.inner.Resources[i], into, p.loaded.fit.Sizes[i], p.loaded.fit.Sizes[i]}
	if p.loaded.shape.Roomy && !n.Exact {
		n.most = image.Pt(pixel.MaxSide, pixel.MaxSide)
	}
	return n
}

// meet replaces what does not meet a need.
func (p *Program) meet(n need) (err error) {
	if n.metBy(*n.into) {
		return nil
	}
	p.retire(*n.into)
	*n.into = (device.Resource{})
	switch {
	case !n.IsImage():
		n.into.Buffer, err = p.dev.NewBuffer(n.Name, n.Buffer, device.Local)
	case n.least == n.most:
		n.into.Image, err = p.dev.NewImage(n.Name, deviceFormats[n.Format], n.least)
	default:
		n.into.Image, err = p.dev.NewImage(n.Name, deviceFormats[n.Format], p.capacity(n.least))
	}
	return err
}

// refit makes the loaded plan's sizes and numbers those of a graph.
func (p *Program) refit(g *Graph) {
	inner := p.loaded.plan.inner
	p.numbers = inner.AppendNumbers(p.numbers[:0], g.parameters)
	inner.Refit(&p.loaded.fit, p.numbers, &g.shape, g.corner)
	p.version++
}

// load gives a graph's plan its images and buffers, from those of the last plan where they
// fit. The rest are retired before any is made, to keep the peak low.
func (p *Program) load(c *compiled, g *Graph) error {
	old, resources := p.unload(), c.plan.inner.Resources
	p.loaded = &loaded{compiled: c, transients: make([]device.Resource, len(resources))}
	p.refit(g)
	var needs []need
	for i := range resources {
		switch r := &resources[i]; r.Role {
		case Transient:
			needs = append(needs, p.needOf(i, &p.loaded.transients[i]))
		case HistoryRead, HistoryWrite:
			for j := range 2 {
				if into := &p.histories[r.Index].pair[j]; *into == (device.Resource{}) {
					needs = append(needs, p.needOf(i, into))
				}
			}
		default:
		}
	}
	for _, n := range needs {
		// What was made for other rectangles may lack room for these.
		n.least = p.capacity(n.least)
		if at := slices.IndexFunc(old, n.metBy); at >= 0 && *n.into == (device.Resource{}) {
			*n.into, old[at] = old[at], device.Resource{}
		}
	}
	p.retire(old...)
	for _, n := range needs {
		if err := p.meet(n); err != nil {
			p.retire(p.unload()...)
			return err
		}
	}
	return nil
}

// unload lets go of the plan, and returns its transients.
func (p *Program) unload() []device.Resource {
	l := p.loaded
	p.loaded = nil
	if l == nil {
		return nil
	}
	p.pool.release(l.pipelines)
	return l.transients
}

func checkLimits(p *plan.Plan, dev *device.Device) error {
	limits := dev.Info().Limits
	for i := range p.Resources {
		r := &p.Resources[i]
		switch format, _ := r.Describe(); {
		case max(r.Size.X, r.Size.Y) > limits.ImageSide:
			return fmt.Errorf("a size of %dx%d is %w, which takes up to %d pixels a side", r.Size.X, r.Size.Y, device.ErrUnsupported, limits.ImageSide)
		case r.Range() > limits.StorageBuffer && r.IsPort():
			return fmt.Errorf("a %dx%d %s frame is %w, which takes up to %d MiB in that format", r.Size.X, r.Size.Y, format, device.ErrUnsupported, limits.StorageBuffer>>20)
		case r.IsImage() && r.Role != Input && dev.Err() == nil && !dev.Supports(deviceFormats[r.Format]).Store:
			return fmt.Errorf("storing to %s is %w", format, device.ErrUnsupported)
		}
	}
	return dev.Err()
}
