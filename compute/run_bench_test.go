package compute_test

import (
	"encoding/binary"
	"image"
	"math"
	"os"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/passes"
)

// BenchmarkColorCall times a whole call on ordinary memory, where moving the frames is much of the work.
func BenchmarkColorCall(b *testing.B) {
	dev, err := device.Open(device.Options{Device: os.Getenv("VKFX_DEVICE"), CacheDir: b.TempDir()})
	check(b, err)
	defer func() { check(b, dev.Close()) }()
	for _, format := range []compute.Format{compute.RGBA32F, compute.RGBA16F, compute.RGBA8} {
		b.Run(format.String(), func(b *testing.B) {
			p := loadOn(b, dev, must(passes.Parse("color=saturation=1.2")).Build, compute.Options{})
			l := compute.Layout{Size: image.Pt(1920, 1080), Format: format}
			in := noise(l, 1)
			for i := 0; format == compute.RGBA32F && i < l.Bytes(); i += 4 {
				binary.LittleEndian.PutUint32(in.Planes[0].Pix[i:], math.Float32bits(float32(i%1021)/1021))
			}
			dst, src := compute.Frames{compute.Color: compute.NewFrame(l)}, compute.Frames{compute.Color: in}
			check(b, p.Run(b.Context(), dst, src))
			b.SetBytes(int64(l.Bytes()))
			for b.Loop() {
				check(b, p.Run(b.Context(), dst, src))
			}
		})
	}
}
