package compute

import (
	"fmt"
	"slices"

	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/plan"
	"github.com/vkfx/vkfx/spirv"
)

// A loaded is a plan with what all frames share on the device.
type loaded struct {
	*compiled
	transients []device.Resource // by the plan's index
	quick      bool              // a whole frame is known to fit one submission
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

// A need is a resource of a new plan, and where its image or buffer goes.
type need struct {
	*plan.Resource
	into *device.Resource
}

func (n need) metBy(r device.Resource) bool {
	if r.Image != nil {
		return n.IsImage() && r.Image.Format() == deviceFormats[n.Format] && r.Image.Size() == n.Size
	}
	return r.Buffer != nil && r.Buffer.Size() == n.Buffer
}

func (n need) meet(dev *device.Device) (err error) {
	switch {
	case *n.into != device.Resource{}:
	case n.IsImage():
		n.into.Image, err = dev.NewImage(n.Name, deviceFormats[n.Format], n.Size)
	default:
		n.into.Buffer, err = dev.NewBuffer(n.Name, n.Buffer, device.Local)
	}
	return err
}

// load gives a plan its images and buffers, from those of the last plan where they
// fit. The rest are retired before any is made, to keep the peak low.
func (p *Program) load(c *compiled) error {
	old, resources := p.unload(), c.plan.inner.Resources
	p.loaded = &loaded{compiled: c, transients: make([]device.Resource, len(resources))}
	var needs []need
	for i := range resources {
		switch r := &resources[i]; r.Role {
		case Transient:
			needs = append(needs, need{r, &p.loaded.transients[i]})
		case HistoryRead, HistoryWrite:
			pair := &p.histories[r.Index].pair
			needs = append(needs, need{r, &pair[0]}, need{r, &pair[1]})
		default:
		}
	}
	for _, n := range needs {
		if at := slices.IndexFunc(old, n.metBy); at >= 0 && *n.into == (device.Resource{}) {
			*n.into, old[at] = old[at], device.Resource{}
		}
	}
	p.retire(old...)
	for _, n := range needs {
		if err := n.meet(p.dev); err != nil {
			p.retire(p.unload()...)
			return err
		}
	}
	return nil
}

// unload lets go of the plan, and returns its transients.
func (p *Program) unload() []device.Resource {
	l := p.loaded
	if p.loaded = nil; l == nil {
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
