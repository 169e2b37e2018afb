package device_test

import (
	"fmt"
	"image"
	"log"

	"github.com/vkfx/vkfx/device"
)

func ExampleOpen() {
	dev, err := device.Open(device.Options{})
	if err != nil {
		log.Fatal(err)
	}
	img, err := dev.NewImage("scratch", device.RGBA16F, image.Pt(640, 360))
	fmt.Println(img.Format(), img.Size(), err)
	fmt.Println(dev.Close()) // which frees the image too
	// Output:
	// rgba16f (640,360) <nil>
	// <nil>
}
