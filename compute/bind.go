package compute

import (
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/spirv"
)

// The bindings of the built-in kernels. The six images lie between the first two.
const (
	bindNumbers       = 0
	bindStoredSource  = 7
	bindPackedSource  = 8
	bindTables        = 9
	bindHistory       = 10
	bindTarget        = 11
	bindPackedTarget  = 12
	firstImageBinding = 1
)

// storageSource, storageHistory and storageTarget return the resource behind a
// storage image binding, or none for a stand-in.
func (p *Plan) storageSource(s *Step, tuning Tuning) int {
	if p.Resources[s.images[0]].readAsStorage(tuning) {
		return s.images[0]
	}
	return none
}

func (p *Plan) storageHistory(s *Step) int {
	if s.history != none {
		return s.history
	}
	return p.storageTarget(s)
}

func (p *Plan) storageTarget(s *Step) int {
	if p.Resources[s.target].inBuffer() {
		return none
	}
	return s.target
}

func (p *Plan) storageImage(s *Step, b spirv.Binding, tuning Tuning) int {
	switch {
	case !s.pass.kernel.Hooked || b.Number == bindTarget:
		return p.storageTarget(s)
	case b.Number == bindHistory:
		return p.storageHistory(s)
	}
	return p.storageSource(s, tuning)
}

// storageFormats lists the formats of a step's storage images, by binding.
func (p *Plan) storageFormats(s *Step, tuning Tuning) []device.Format {
	var formats []device.Format
	for _, b := range s.pass.kernel.Bindings {
		if b.Kind != spirv.StorageImage {
			continue
		}
		format := device.RGBA8
		if r := p.storageImage(s, b, tuning); r != none {
			format = p.Resources[r].image
		}
		formats = append(formats, format)
	}
	return formats
}

// bindings appends what each binding of step i refers to in this slot.
func (s *slot) bindings(all []device.Resource, i int, tuning Tuning, tables *device.Buffer) []device.Resource {
	plan := s.stage.plan
	step := &plan.Steps[i]
	or := func(r int, standIn *device.Image) device.Resource {
		if r == none || s.resources[r].Image == nil {
			return device.Resource{Image: standIn}
		}
		return s.resources[r]
	}
	sampled := 0
	for _, b := range step.pass.kernel.Bindings {
		var r device.Resource
		switch {
		case b.Kind == spirv.SampledImage && step.pass.kernel.Hooked:
			r = or(step.images[b.Number-firstImageBinding], s.stage.blank)
		case b.Kind == spirv.SampledImage:
			r = or(step.images[sampled], s.stage.blank)
			sampled++
		case b.Kind == spirv.StorageImage && b.Writes:
			r = or(plan.storageImage(step, b, tuning), s.stage.unwritten[i])
		case b.Number == bindStoredSource:
			r = or(plan.storageSource(step, tuning), s.stage.blank)
		case b.Number == bindNumbers:
			r = device.Resource{Buffer: s.numbers, Offset: 4 * step.offset, Size: 4 * blockNumbers}
		case b.Number == bindTables:
			if r.Buffer = tables; tables == nil {
				r = device.Resource{Buffer: s.numbers, Size: 16}
			}
		case b.Number == bindPackedSource:
			if r = s.resources[step.images[0]]; r.Buffer == nil {
				r = device.Resource{Buffer: s.numbers, Size: 4}
			}
		case b.Number == bindPackedTarget:
			if r = s.resources[step.target]; r.Buffer == nil {
				r = device.Resource{Buffer: s.unwritten, Offset: 4 * alignNumbers * i, Size: 4}
			}
		}
		all = append(all, r)
	}
	return all
}
