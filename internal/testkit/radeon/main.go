// Command radeon builds every kernel with Mesa's Radeon driver, for the card that
// RADV_FORCE_FAMILY names, and fails if one of the gpu tuning spills registers. It prints
// the suite's figures at 4K as a Markdown table. scripts/test.sh --drivers runs it.
package main

import (
	"errors"
	"fmt"
	"image"
	"log"
	"os"
	"slices"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/command/bench"
	"github.com/vkfx/vkfx/internal/command/conform"
	"github.com/vkfx/vkfx/internal/command/demo"
	"github.com/vkfx/vkfx/internal/command/planview"
	"github.com/vkfx/vkfx/passes"
)

var uhd = image.Pt(3840, 2160)

func main() {
	log.SetFlags(0)
	dev, err := device.Open(device.Options{Statistics: true, CacheDir: os.DevNull})
	if err != nil {
		log.Fatal(err)
	}
	b := builder{dev: dev}
	if err := errors.Join(b.printSuite(), b.buildTrials(), b.buildExamples(), dev.Close()); err != nil {
		log.Fatal(err)
	}
	log.Printf("%s: %d dispatches, and no spill", dev.Info().Name, b.built)
}

type builder struct {
	dev   *device.Device
	built int
}

// build lets the cpu tuning spill, since its kernels keep whole windows in registers.
func (b *builder) build(what string, plan *compute.Plan, tuning compute.Tuning) ([]planview.Build, error) {
	builds, err := planview.Builds(b.dev, plan)
	for i, build := range builds {
		for _, name := range []string{"Spilled SGPRs", "Spilled VGPRs", "Scratch size"} {
			if count, known := build.Statistics[name]; !known || count > 0 && tuning != compute.CPU {
				return nil, fmt.Errorf("%s, %s: %s is %g (reported: %v)", what, plan.Steps[i].Name, name, count, known)
			}
		}
	}
	b.built += len(builds)
	return builds, err
}

func (b *builder) buildChain(text string, l compute.Layout) (*compute.Plan, []planview.Build, error) {
	chain, err := demo.Example(text)
	if err != nil {
		return nil, nil, err
	}
	l.Size = uhd
	plan, err := planview.Suppose(chain.Build, l, compute.Options{})
	if err != nil {
		return nil, nil, err
	}
	builds, err := b.build(fmt.Sprintf("%s on %v", text, l.Format), plan, compute.GPU)
	return plan, builds, err
}

func (b *builder) buildTrials() error {
	for _, tuning := range []compute.Tuning{compute.GPU, compute.CPU} {
		for _, row := range conform.Rows(compute.Options{Tuning: tuning}) {
			for _, trial := range row.Trials {
				plan, err := trial.Plan()
				if err == nil {
					_, err = b.build(trial.String(), plan, tuning)
				}
				if err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// buildExamples adds the operations that no trial has, and the widest radii.
func (b *builder) buildExamples() error {
	chains := []string{"gaussian=6", "gaussian=9.9", "spreadblur=iterations=5:spread=1", "spreadblur=spread=1.6"}
	for _, width := range []int{2560, 1920, 1720, 1440, 1280, 960} {
		chains = append(chains, fmt.Sprintf("scale=%d", width), fmt.Sprintf("scale=%d:filter=lanczos", width))
	}
	for _, effect := range passes.All() {
		chains = append(chains, effect.Example)
	}
	for _, text := range chains {
		for _, format := range []compute.Format{compute.RGBA8, compute.RGBA32F, compute.YUV420, compute.NV12} {
			if _, _, err := b.buildChain(text, compute.Layout{Format: format}); err != nil {
				return err
			}
		}
	}
	return nil
}

// printSuite gives each kernel of a chain one row, with the figures of its first dispatch.
func (b *builder) printSuite() error {
	fmt.Println("| Chain | MB | Kernel | Dispatches | MB | Registers | Shared KiB | Waves | Instructions |")
	fmt.Println("|---|---|---|---|---|---|---|---|---|")
	for n, text := range slices.Concat(bench.Suite, bench.VideoSuite) {
		l := compute.Layout{Alpha: compute.Opaque}
		if n >= len(bench.Suite) {
			l.Format = compute.NV12
		}
		plan, builds, err := b.buildChain(text, l)
		if err != nil {
			return err
		}
		_, total := sum(plan, func(compute.Step) bool { return true })
		lead := fmt.Sprintf("`%s` on %v | %.0f", text, l.Format, total)
		for i, step := range plan.Steps {
			same := func(s compute.Step) bool { return s.Kernel == step.Kernel }
			if slices.IndexFunc(plan.Steps, same) < i {
				continue
			}
			count, megabytes := sum(plan, same)
			s := builds[i].Statistics
			fmt.Printf("| %s | %s | %d | %.0f | %g | %.0f | %g | %g |\n",
				lead, step.Kernel, count, megabytes, s["VGPRs"], s["LDS size"]/1024, s["Subgroups per SIMD"], s["Instructions"])
			lead = "|"
		}
	}
	return nil
}

func sum(plan *compute.Plan, wanted func(compute.Step) bool) (count int, megabytes float64) {
	for _, step := range plan.Steps {
		if wanted(step) {
			count, megabytes = count+1, megabytes+float64(step.Bytes)/1e6
		}
	}
	return count, megabytes
}
