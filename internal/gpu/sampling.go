package gpu

import "github.com/vkfx/vkfx/internal/vk"

// Sampling says how a sampler2D reads an image. Zero is bilinear, where the device can
// filter the format, with the edge repeated.
type Sampling uint8

// Nearest may be joined to either of the others by |.
const (
	Nearest Sampling = 1 << iota
	Repeat           // the image tiles the plane
	Mirror           // likewise, with every other copy mirrored

	samplings = Mirror | Nearest + 1
)

// Valid reports whether s is one of the six that there are.
func (s Sampling) Valid() bool { return s < samplings }

func (d *Device) makeSamplers() error {
	for s := range samplings {
		filter := vk.FilterLinear
		if s&Nearest != 0 {
			filter = vk.FilterNearest
		}
		outside := vk.SamplerAddressModeClampToEdge
		if s&Repeat != 0 {
			outside = vk.SamplerAddressModeRepeat
		} else if s&Mirror != 0 {
			outside = vk.SamplerAddressModeMirroredRepeat
		}
		err := d.api.CreateSampler(d.handle, &vk.SamplerCreateInfo{
			SType: vk.StructureTypeSamplerCreateInfo, MagFilter: filter, MinFilter: filter,
			AddressModeU: outside, AddressModeV: outside, AddressModeW: outside,
		}, &d.samplers[s])
		if err != nil {
			return d.check(err)
		}
	}
	return nil
}
