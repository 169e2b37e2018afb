package passes_test

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"log"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/passes"
)

// One image through a chain.
func Example() {
	src := image.NewGray(image.Rect(0, 0, 3, 3))
	src.Set(1, 1, color.Gray{Y: 90})

	dev, err := device.Open(device.Options{})
	if err != nil {
		log.Fatal(err)
	}
	chain := passes.Chain{passes.Color{Brightness: passes.Set(2.0)}, passes.BoxBlur{}}
	program, err := compute.Load(dev, chain.Build, compute.Options{})
	if err != nil {
		log.Fatal(err)
	}
	dst, err := program.Process(context.Background(), src)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(dst.At(1, 1), dev.Close())
	// Output: {20 20 20 255} <nil>
}

func ExampleParse() {
	chain, _ := passes.Parse("Gaussian=4, edge=color=navy")
	chain[0].(*passes.Gaussian).Radius = passes.Set(8)
	fmt.Println(chain)

	_, err := passes.Parse("blom")
	fmt.Println(err)
	// Output:
	// gaussian=sigma=4:radius=8,edge=color=#000080
	// unknown effect "blom": did you mean "bloom"?
}

// Glow is an effect of another package's, made of two of these.
type Glow struct{ Sigma float64 }

func (e Glow) Add(g *compute.Graph, img compute.Image) compute.Image {
	g.Name("glow", passes.Gaussian{Sigma: passes.Set(e.Sigma)}.Add(g, img))
	return passes.Blend{Mode: passes.BlendScreen, With: passes.Set("glow")}.Add(g, img)
}

func ExampleEffect() {
	plan, err := compute.Compile(passes.Chain{Glow{3}}.Build,
		compute.Layouts{compute.Color: {Size: image.Pt(640, 360), Alpha: compute.Opaque}}, compute.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, step := range plan.Steps {
		fmt.Println(step.Name)
	}
	// Output:
	// gaussian
	// blend
}
