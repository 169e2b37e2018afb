package compute

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"

	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/files/textfile"
	"github.com/vkfx/vkfx/internal/knob"
	"github.com/vkfx/vkfx/spirv"
)

// Tuning is the kind of device that kernels are shaped for. Both run on any
// device, and give the same picture within tolerance.
type Tuning uint8

// The tunings.
const (
	Auto Tuning = iota // CPU on a software device, and else GPU
	GPU
	CPU
)

func (t Tuning) String() string { return [...]string{"auto", "gpu", "cpu"}[min(t, CPU)] }

// Tuning is [GPU] or [CPU]: the kind of device that kernels should suit.
func (g *Graph) Tuning() Tuning { return g.options.Tuning }

// A Knob is a named number that says how a kernel splits its work: a group's size, a
// strip's length, or one of several methods. A tuning is a value for each.
type Knob = knob.Knob

// NewKnob declares a knob, with its value in each tuning and any others that it may take.
// All must give the same picture. Call it once for a name, to set a package's variable.
func NewKnob(name string, gpu, cpu int, others ...int) *Knob {
	return knob.New(name, gpu, cpu, others...)
}

// Knob returns a knob's value in [Options.Settings], or else in the graph's tuning.
func (g *Graph) Knob(k *Knob) int { return g.options.knobs().Of(k) }

// MaxGroup is the most invocations that the device allows a workgroup. It is never under 128.
func (g *Graph) MaxGroup() int { return cmp.Or(g.invocations, 1024) }

// Settings replace the values of a tuning's knobs. "vkfx tune" writes them as JSON.
type Settings struct {
	// What they were measured with.
	Device  string `json:"device"`
	Driver  string `json:"driver"`
	Version string `json:"vkfx"`
	Kernels string `json:"kernels"` // as [spirv.BuiltinVersion] gives it

	Knobs map[string]int `json:"knobs"`
}

// ErrStaleSettings says that settings were measured with another device or driver, or other kernels.
var ErrStaleSettings = errors.New("the settings are stale")

const maxSettingsBytes = 1 << 20

// ReadSettings reads a file that "vkfx tune" wrote for a device.
func ReadSettings(path string, info device.Info) (*Settings, error) {
	text, err := textfile.Read(path, maxSettingsBytes)
	if err != nil {
		return nil, err
	}
	s := new(Settings)
	if err = json.Unmarshal(text, s); err == nil {
		err = knob.Values{Replaced: s.Knobs}.Check()
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s is damaged: %w", path, err)
	case len(s.Knobs) == 0:
		return nil, fmt.Errorf("%s is damaged: it has no knobs", path)
	case s.Device != info.Name || s.Driver != info.Driver:
		return nil, fmt.Errorf("%s: %w: they are for %s with %s", path, ErrStaleSettings, s.Device, s.Driver)
	case s.Kernels != spirv.BuiltinVersion():
		return nil, fmt.Errorf("%s: %w: they are for the kernels of vkfx %s", path, ErrStaleSettings, s.Version)
	}
	return s, nil
}

func (o Options) knobs() knob.Values {
	v := knob.Values{CPU: o.Tuning == CPU}
	if o.Settings != nil {
		v.Replaced = o.Settings.Knobs
	}
	return v
}

// tuneFor resolves the tuning for a type of device, and takes a copy of the settings.
func (o *Options) tuneFor(t device.Type) error {
	if o.Tuning == Auto && t == device.Software {
		o.Tuning = CPU
	} else if o.Tuning == Auto {
		o.Tuning = GPU
	}
	if o.Settings == nil {
		return nil
	}
	o.Settings = &Settings{Knobs: maps.Clone(o.Settings.Knobs)}
	if err := o.knobs().Check(); err != nil {
		return fmt.Errorf("the settings: %w", err)
	}
	return nil
}
