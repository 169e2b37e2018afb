// Package bench times chains on a busy device. Whatever is compared takes turns, sample by sample, so that a noisy
// machine slows all sides alike.
package bench

import (
	"context"
	"fmt"
	"image"
	"slices"
	"time"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
)

// Suite is what is timed when no chain is given.
var Suite = []string{
	"color=saturation=1.2", "edge", "gaussian=1", "gaussian=4", "gaussian=16", "gaussian=64", "boxblur=3", "boxblur=64",
	"spreadblur", "pyramidblur", "bloom", "motionblur", "sss=2000", "scale=1280",
	"color=saturation=1.2,bloom,color=contrast=1.1,edge",
	"tonemap,vignette,grain,dither", "hdrbloom", "skin=0.05", "dof=3", "fxaa", "sharpen", "aberration",
	"ao", "fog", "taa", "vectorblur", "autoexposure",
}

// VideoSuite follows it on NV12, unless the user has chosen the frames.
var VideoSuite = []string{
	"flip", "gaussian=4", "gaussian=16", "boxblur=3", "scale=1280:filter=lanczos", "scale=1280:filter=bilinear",
	"gaussian=8,within=rect=64/64/256/256", "motionblur", "color=saturation=1.2",
}

// A Subject is a graph to time.
type Subject struct {
	Label   string
	Build   func(*compute.Graph)
	Options compute.Options
	OnVideo bool  // whether its frames are NV12, whatever the others are
	Err     error // why a variant has no graph
}

// load allows any inputs, since those that take turns share their frames.
func (s Subject) load(dev *device.Device) (*compute.Program, error) {
	s.Options.ExtraInputs = true
	return compute.Load(dev, s.Build, s.Options)
}

// A Config says what to time, and for how long.
type Config struct {
	Subjects []Subject
	Sweep    bool           // whether they are variants of one chain, which are timed together
	Rivals   []Subject      // timed with each subject, or with the sweep
	Given    compute.Frames // the user's, if any
	Layout   compute.Layout
	Sizes    []image.Point
	Warn     func(message string) // may be nil

	// Rounds is at least MinRounds, or else 0: rounds then go on until the noise is within MaxNoise or Length is up.
	Rounds   int
	MaxNoise float64
	Length   time.Duration
}

// Tune gives settings to every subject that names no tuning.
func (c *Config) Tune(settings *compute.Settings) {
	for _, all := range [][]Subject{c.Subjects, c.Rivals} {
		for i := range all {
			if all[i].Options.Tuning == compute.Auto {
				all[i].Options.Settings = settings
			}
		}
	}
}

// Run times every subject at every size.
func Run(ctx context.Context, dev *device.Device, c Config) (*Report, error) {
	if !dev.Info().Timestamps {
		return nil, fmt.Errorf("timestamps are %w", device.ErrUnsupported)
	}
	report := &Report{
		Version: reportVersion, Device: dev.Info(), Format: c.Layout.Format.String(), Sweep: c.Sweep,
		Tuned: c.Subjects[0].Options.Settings != nil, Separates: true, began: time.Now(),
	}
	perHeat := 1
	if c.Sweep {
		perHeat = len(c.Subjects)
	}
	var inputs []compute.Frames
	var onVideo bool
	for subjects := range slices.Chunk(c.Subjects, perHeat) {
		if inputs == nil || subjects[0].OnVideo != onVideo {
			var err error
			onVideo = subjects[0].OnVideo
			if inputs, err = c.inputsAtSizes(ctx, dev, onVideo); err != nil {
				return nil, err
			}
		}
		if err := runHeat(ctx, &heat{Config: &c, dev: dev, report: report}, subjects, inputs); err != nil {
			return nil, err
		}
	}
	return report, nil
}
