package compute

import (
	"cmp"
	"fmt"
	"image"
	"slices"

	"github.com/vkfx/vkfx/device"
)

// A stage is a plan with what all frames share on the device.
type stage struct {
	plan       *Plan
	pipelines  []*device.Pipeline
	transients []*device.Image // by resource

	// Every binding of a built-in kernel needs a resource, used or not. blank
	// stands in for what is read. What is written needs a stand-in for each step,
	// or validation would see a hazard between them.
	blank     *device.Image
	unwritten []*device.Image // by step, where the target is a buffer
}

func (s *stage) allImages() []*device.Image {
	if s == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Concat(s.transients, s.unwritten, []*device.Image{s.blank}), func(img *device.Image) bool { return img == nil })
}

// An order is an image that a new stage needs.
type order struct {
	into   **device.Image
	name   string
	format device.Format
	size   image.Point
}

// restage compiles g, keeping those images of the last stage that still fit.
func (p *Program) restage(g *Graph) error {
	plan := compile(g, p.traits)
	s := &stage{plan: plan, transients: make([]*device.Image, len(plan.Resources)), unwritten: make([]*device.Image, len(plan.Steps))}
	if err := p.checkLimits(plan); err != nil {
		return err
	}
	orders := []order{{&s.blank, "blank", device.RGBA8, image.Pt(1, 1)}}
	for i := range plan.Steps {
		step := &plan.Steps[i]
		pipeline, err := p.dev.Pipeline(step.pass.kernel, step.constants, plan.storageFormats(step, g.Tuning()))
		if err != nil {
			return fmt.Errorf("%s: %w", step.Name, err)
		}
		s.pipelines = append(s.pipelines, pipeline)
		if plan.Resources[step.target].inBuffer() {
			orders = append(orders, order{&s.unwritten[i], "unwritten", device.RGBA8, image.Pt(1, 1)})
		}
	}
	p.keepHistories(g)
	for i, r := range plan.Resources {
		switch r.Role {
		case Transient:
			orders = append(orders, order{&s.transients[i], r.Name, r.image, r.Size})
		case HistoryRead, HistoryWrite:
			for j := range 2 {
				orders = append(orders, order{&p.histories[r.history].images[j], r.Name, r.image, r.Size})
			}
		}
	}

	old := p.stage.allImages()
	p.stage = nil
	if err := cmp.Or(p.fill(orders, old), p.keepTables(g.tables)); err != nil {
		p.retire(s.allImages()...)
		return err
	}
	p.stage = s
	return nil
}

// fill meets orders from the old images where it can. The rest are retired
// before any is made, to keep the peak low.
func (p *Program) fill(orders []order, old []*device.Image) (err error) {
	for _, o := range orders {
		at := slices.IndexFunc(old, func(img *device.Image) bool { return img.Format() == o.format && img.Size() == o.size })
		if at >= 0 && *o.into == nil {
			*o.into = old[at]
			old = slices.Delete(old, at, at+1)
		}
	}
	p.retire(old...)
	for _, o := range orders {
		if *o.into == nil {
			if *o.into, err = p.dev.NewImage(o.name, o.format, o.size); err != nil {
				return err
			}
		}
	}
	return nil
}

// keepHistories lines the program's histories up with those that g declares.
func (p *Program) keepHistories(g *Graph) {
	kept := make([]*history, len(g.histories))
	for i, shape := range g.histories {
		kept[i] = &history{historyKey: shape.historyKey}
		if at := slices.IndexFunc(p.histories, func(h *history) bool { return h.historyKey == shape.historyKey }); at >= 0 {
			kept[i] = p.histories[at]
		}
	}
	for _, h := range p.histories {
		if !slices.Contains(kept, h) {
			p.retire(h.images[:]...)
		}
	}
	p.histories = kept
}

func (p *Program) checkLimits(plan *Plan) error {
	limits := p.dev.Info().Limits
	for _, r := range plan.Resources {
		if max(r.Size.X, r.Size.Y) > limits.ImageSide {
			return fmt.Errorf("a size of %dx%d is %w, which takes up to %d pixels a side", r.Size.X, r.Size.Y, device.ErrUnsupported, limits.ImageSide)
		}
		if r.inSamples() && 4*r.words() > limits.StorageBuffer {
			return fmt.Errorf("a %dx%d %s frame is %w, which takes up to %d MiB in that format", r.Size.X, r.Size.Y, r.Format, device.ErrUnsupported, limits.StorageBuffer>>20)
		}
	}
	return nil
}
