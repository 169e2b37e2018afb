package exr

import (
	"fmt"

	"github.com/vkfx/vkfx/internal/files/codec"
)

func (k *passthrough) Losses(converted bool) (warnings []string) {
	moved := len(k.moves) > 0
	overscan, mipmaps := !k.colorPart.data.In(k.display), k.colorPart.mipmapped
	var dropped []string
	for _, p := range k.parts {
		switch {
		case p.verbatim == nil:
			overscan = overscan || moved && !p.data.In(k.display)
			mipmaps = mipmaps || p.mipmapped
		case moved:
			dropped = append(dropped, p.name)
		}
	}
	if overscan {
		warnings = append(warnings, "the picture is the display window, so the overscan outside it is dropped")
	}
	if mipmaps {
		warnings = append(warnings, "only the full size is written, so the smaller mipmap levels are dropped")
	}
	if dropped != nil {
		warnings = append(warnings, "parts that are deep or in an unknown compression can't move with the picture, "+
			"so these are dropped: "+codec.List(dropped))
	}
	if k.unreadable != nil {
		warnings = append(warnings, fmt.Sprintf("the other channels can't be read, so they are dropped: %v", k.unreadable))
	}
	if converted && k.colorLayers {
		warnings = append(warnings, "the other colour layers are not converted, so they lose their chromaticities")
	}
	return warnings
}
