// Equalize shows an effect that lives outside vkfx. It makes a histogram in one pass
// and uses it in the next, and once registered is named in a chain like any other:
//
//	go run ./examples/equalize equalize=0.8,sharpen <in.png >out.png
package main

import (
	"context"
	"errors"
	"fmt"
	"image/png"
	"io"
	"os"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/passes"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: equalize CHAIN <in.png >out.png")
		os.Exit(2)
	}
	if err := run(os.Args[1], os.Stdout, os.Stdin); err != nil {
		fmt.Fprintln(os.Stderr, "equalize:", err)
		os.Exit(1)
	}
}

func run(text string, out io.Writer, in io.Reader) (err error) {
	if err := register(); err != nil {
		return err
	}
	chain, err := passes.Parse(text)
	if err != nil {
		return err
	}
	picture, err := png.Decode(in)
	if err != nil {
		return err
	}
	dev, err := device.Open(device.Options{})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, dev.Close()) }()
	program, err := compute.Load(dev, chain.Build, compute.Options{})
	if err != nil {
		return err
	}
	defer program.Close()
	if picture, err = program.Process(context.Background(), picture); err != nil {
		return err
	}
	return png.Encode(out, picture)
}
