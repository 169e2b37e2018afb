// Package screen records the viewer's frames through the embedding API: the chain
// and a plain copy at the picture's own size, and then both into the window.
package screen

import (
	"cmp"
	"image"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/command/view/host"
	"github.com/vkfx/vkfx/internal/gpu"
	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/passes"
	"github.com/vkfx/vkfx/spirv"
)

// A program counts its own slots, since it may sit a frame out.
type program struct {
	*compute.Program
	recorded int
}

func (p *program) record(f host.Frame, dst compute.HostImage, src compute.HostImages) error {
	err := p.Record(f.Commands, p.recorded%host.Slots, compute.HostImages{compute.Color: dst}, src)
	if err == nil {
		p.recorded++
	}
	return err
}

// A Screen holds the images between the input and the window. Its methods that
// take a frame record into it.
type Screen struct {
	host     *host.Host
	device   *gpu.Device
	commands gpu.Commands

	chain                         passes.Chain
	composition                   composition
	effects, plain, show, compose program
	counter                       counter

	textures      map[string]*texture
	inputs        compute.HostImages
	result        texture // as the input is stored
	shownAlpha    compute.HostAlpha
	before, after *device.Image
	overlay       texture
	leadIn        leadIn

	shot     *gpu.Buffer
	shotFrom *device.Image
	probes   [2]probe
	fetched  *gpu.Buffer
}

// New makes a screen whose chain is a copy. Closing the host frees what it holds.
func New(h *host.Host, o compute.Options) (*Screen, error) {
	s := &Screen{host: h, device: gpu.Of(h.Device), textures: map[string]*texture{}, inputs: compute.HostImages{}}
	var errs [7]error
	o.Slots, o.Timing, o.ExtraInputs = host.Slots, h.Device.Info().Timestamps, true // the effect that reads one may be off
	s.effects.Program, errs[0] = compute.Load(h.Device, func(g *compute.Graph) { s.chain.Build(g) }, o)
	o = compute.Options{Tuning: o.Tuning, Settings: o.Settings, Slots: host.Slots, ExtraInputs: true}
	s.plain.Program, errs[1] = compute.Load(h.Device, passes.Chain{}.Build, o)
	s.show.Program, errs[2] = compute.Load(h.Device, passes.Chain{}.Build, o)
	s.compose.Program, errs[3] = compute.Load(h.Device, s.composition.build, o)
	s.composition.kernel, errs[4] = spirv.Parse("compose", composeCode)
	s.counter.Program, errs[5] = compute.Load(h.Device, s.counter.build, o)
	s.counter.kernel, errs[6] = spirv.Parse("histogram", histogramCode)
	return s, cmp.Or(errs[:]...)
}

// SetChain chooses what [Screen.Run] runs.
func (s *Screen) SetChain(c passes.Chain) {
	s.chain = c
	s.effects.Update()
}

// Cut makes effects forget earlier pictures, and also the window's tone maps, which may measure their peak.
func (s *Screen) Cut() {
	s.effects.Reset()
	s.plain.Reset()
	s.show.Reset()
}

// Timings fills t with the chain's latest.
func (s *Screen) Timings(t *compute.Timings) { s.effects.Timings(t) }

// Load replaces the inputs that are among frames, which must keep their layouts
// from call to call, and makes the picture before the chain.
func (s *Screen) Load(f host.Frame, frames compute.Frames) (err error) {
	dev := s.device
	s.commands.Attach(dev, f.Commands)
	for name, frame := range frames {
		t := cmp.Or(s.textures[name], &texture{})
		s.textures[name] = t
		if err := t.upload(dev, &s.commands, f.Slot, name, frame); err != nil {
			return err
		}
		s.inputs[name] = t.hostImage()
	}
	color := s.inputs[compute.Color]
	s.shownAlpha, s.composition.coverage = compute.HostPremultiplied, 1
	if color.Alpha == compute.HostData {
		s.shownAlpha, s.composition.coverage = compute.HostData, 0
	}
	if s.before == nil {
		if s.before, err = dev.NewImage(beforeInput, device.RGBA8, color.Image.Size()); err != nil {
			return err
		}
	}
	return s.plain.record(f, s.shown(s.before), compute.HostImages{compute.Color: color})
}

func (s *Screen) shown(img *device.Image) compute.HostImage {
	return compute.HostImage{Image: img, After: device.General, Alpha: s.shownAlpha}
}

// Run runs the chain, whose result has the layout. If that fails it has recorded nothing, and the
// last result stays. Follow it with [Screen.Show].
func (s *Screen) Run(f host.Frame, l compute.Layout, clock compute.Clock) (err error) {
	s.effects.SetClock(clock)
	next := texture{image: s.result.image, layout: l}
	if l.Size != s.result.layout.Size || l.Format != s.result.layout.Format {
		// Earlier frames may still be reading the image that this one replaces.
		if err := s.host.Wait(); err != nil {
			return err
		}
		if next.image, err = s.device.NewImage("result", pixel.Describe(l.Format).Image(), l.Size); err != nil {
			return err
		}
	}
	written := next.hostImage()
	written.Before, written.After = device.State{}, device.General
	if err = s.effects.record(f, written, s.inputs); err == nil {
		// An output's nits would be a display's.
		if in := s.textures[compute.Color].layout; l.Transfer == in.Transfer {
			next.layout.Nits = in.Nits
		}
		s.result, next = next, s.result
	}
	if next.image != s.result.image {
		next.close()
	}
	return err
}

// Show makes the picture after the chain from its result, and its histogram.
func (s *Screen) Show(f host.Frame) (err error) {
	if size := s.result.layout.Size; s.after == nil || s.after.Size() != size {
		s.after.Close() // Run has waited
		if s.after, err = s.device.NewImage(afterInput, device.RGBA8, size); err != nil {
			return err
		}
	}
	if err := s.show.record(f, s.shown(s.after), compute.HostImages{compute.Color: s.result.hostImage()}); err != nil {
		return err
	}
	return s.count(f)
}

// SetOverlay replaces what lies over the pictures. It has the window's size.
func (s *Screen) SetOverlay(f host.Frame, img *image.RGBA) error {
	size := img.Rect.Size()
	if s.overlay.image != nil && s.overlay.image.Size() != size {
		if err := s.host.Wait(); err != nil {
			return err
		}
		s.overlay.close()
	}
	frame := compute.Frame{Layout: compute.Layout{Size: size}, Planes: [3]compute.Plane{{Pix: img.Pix, Stride: img.Stride}}}
	s.commands.Attach(s.device, f.Commands)
	return s.overlay.upload(s.device, &s.commands, f.Slot, overlayInput, frame)
}

// Compose fills the window. The pictures go in area, with the one before the chain
// left of the window's column split, and on its right any data in place of the result.
func (s *Screen) Compose(f host.Frame, area image.Rectangle, split int, data Data) error {
	s.composition.area, s.composition.split, s.composition.data = area, split, data
	after := s.after
	if data.name != "" {
		after = s.textures[data.name].image
	}
	s.compose.Update()
	in := func(img *device.Image) compute.HostImage {
		return compute.HostImage{Image: img, Before: device.General, Alpha: compute.HostPremultiplied}
	}
	return s.compose.record(f, compute.HostImage{Image: f.Target, After: device.Present, Alpha: compute.HostPremultiplied},
		compute.HostImages{overlayInput: in(s.overlay.image), beforeInput: in(s.before), afterInput: in(after)})
}

// Capture keeps what [Screen.Compose] has drawn, for [Screen.Captured].
func (s *Screen) Capture(f host.Frame) (err error) {
	// A frame that was never shown may still be writing the last capture.
	if err := s.host.Wait(); err != nil {
		return err
	}
	s.shot.Close()
	s.commands.Attach(s.device, f.Commands)
	s.shot, err = download(s.device, &s.commands, f.Target)
	s.shotFrom = f.Target
	return err
}

// Captured waits for the last capture, and returns it.
func (s *Screen) Captured() (*image.NRGBA, error) {
	if err := s.host.Wait(); err != nil {
		return nil, err
	}
	return pictureOf(s.shot, s.shotFrom), nil
}

// Close waits for the frames in flight, and frees the programs.
func (s *Screen) Close() {
	_ = s.host.Wait() // closing the host reports it
	s.effects.Close()
	s.plain.Close()
	s.show.Close()
	s.compose.Close()
	s.counter.Close()
}
