package device_test

import (
	"fmt"
	"log"

	"github.com/vkfx/vkfx/device"
)

func ExampleOpen() {
	dev, err := device.Open(device.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(dev.Info().Limits.ImageSide >= 4096)
	fmt.Println(dev.Close())
	// Output:
	// true
	// <nil>
}
