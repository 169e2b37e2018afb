package compute_test

import (
	"context"
	"fmt"
	"image"
	"io"
	"log"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/passes"
)

// Compiling needs no device, and shows what was fused.
func ExampleCompile() {
	chain := passes.Chain{passes.Tonemap{}, passes.Gaussian{}, passes.Vignette{}}
	inputs := compute.Layouts{compute.Color: {Size: image.Pt(1920, 1080), Alpha: compute.Opaque}}
	plan, err := compute.Compile(chain.Build, inputs, compute.Options{Linear: true})
	if err != nil {
		log.Fatal(err)
	}
	for _, step := range plan.Steps {
		fmt.Println(step.Loaded, step.Name, step.Stored)
	}
	// Output:
	// [to linear tonemap] gaussian [vignette to sRGB]
}

// Frames are filled and drained in the device's own memory, while a parameter changes.
func ExampleProgram_Stream() {
	dev, err := device.Open(device.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fade := &passes.Color{}
	program, err := compute.Load(dev, passes.Chain{fade}.Build, compute.Options{})
	if err != nil {
		log.Fatal(err)
	}
	_, err = program.Stream(context.Background(), compute.Stream{
		Inputs: compute.Layouts{compute.Color: {Size: image.Pt(1, 1), Format: compute.RGBA8}},
		Fill: func(_ context.Context, n int, in compute.Frames) error {
			if n == 3 {
				return io.EOF
			}
			copy(in[compute.Color].Planes[0].Pix, []byte{200, 100, 40, 255})
			return nil
		},
		Tune: func(n int) {
			fade.Brightness = passes.Set(float64(n) / 4)
			program.Update()
		},
		Drain: func(_ context.Context, _ int, out compute.Frames) error {
			_, err := fmt.Printf("%d\n", out[compute.Color].Planes[0].Pix)
			return err
		},
	})
	fmt.Println(err, dev.Close())
	// Output:
	// [0 0 0 255]
	// [50 25 10 255]
	// [100 50 20 255]
	// <nil> <nil>
}
