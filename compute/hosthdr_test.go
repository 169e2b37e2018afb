package compute_test

import (
	"encoding/binary"
	"image"
	"math"
	"testing"

	"github.com/x448/float16"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/testkit/hosttest"
)

// A signal is a kind of host image, and how its first pixel is written and read.
type signal struct {
	format   device.Format
	transfer compute.Transfer
}

var sdr, hdr10, scRGB = signal{device.RGBA8, compute.ByFormat}, signal{device.RGB10A2, compute.PQ},
	signal{device.RGBA16F, compute.ScRGB}

func (s signal) bytes(c [3]float64) (pixel []byte) {
	switch le := binary.LittleEndian; s {
	case sdr:
		return []byte{byte(c[0]), byte(c[1]), byte(c[2]), 255}
	case hdr10:
		return le.AppendUint32(nil, uint32(c[0])|uint32(c[1])<<10|uint32(c[2])<<20|3<<30)
	default:
		for _, v := range append(c[:], 1) {
			pixel = le.AppendUint16(pixel, float16.Fromfloat32(float32(v)).Bits())
		}
		return pixel
	}
}

func (s signal) channel(pixel []byte, i int) float64 {
	switch le := binary.LittleEndian; s {
	case sdr:
		return float64(pixel[i])
	case hdr10:
		return float64(le.Uint32(pixel) >> (10 * i) & 1023)
	default:
		return float64(float16.Frombits(le.Uint16(pixel[2*i:])).Float32())
	}
}

func TestAHostGivesAndTakesHDR(t *testing.T) {
	h := hosttest.New(t)
	type values = [3]float64
	var p *compute.Program
	var last [2]signal
	for _, c := range []struct {
		from, to      signal
		stated, shown compute.Nits
		in, want      values
	}{
		{from: sdr, to: hdr10, in: values{255, 255, 255}, want: values{594, 594, 594}},
		{from: sdr, to: hdr10, in: values{255, 0, 0}, want: values{545, 335, 225}},
		{from: sdr, to: hdr10, shown: compute.Nits{White: 1000}, in: values{255, 255, 255}, want: values{769, 769, 769}},
		{from: sdr, to: scRGB, in: values{255, 255, 0}, want: values{2.5375, 2.5375, 0}},
		{from: sdr, to: scRGB, shown: compute.Nits{White: 80}, in: values{255, 255, 0}, want: values{1, 1, 0}},
		{from: hdr10, to: scRGB, in: values{0, 594, 0}, want: values{-1.491, 2.875, -0.255}},
		{from: scRGB, to: hdr10, in: values{-1.491, 2.875, -0.255}, want: values{0, 594, 0}},
		{from: scRGB, to: scRGB, in: values{-0.5, 3, 0.25}, want: values{-0.5, 3, 0.25}},
		{from: hdr10, to: sdr, in: values{594, 594, 594}, want: values{212, 212, 212}},
		{from: hdr10, to: sdr, stated: compute.Nits{Peak: 4000}, in: values{594, 594, 594}, want: values{180, 180, 180}},
		{from: hdr10, to: hdr10, in: values{1000, 1000, 1000}, want: values{1000, 1000, 1000}},
		{from: hdr10, to: hdr10, stated: compute.Nits{Peak: 4000}, shown: compute.Nits{Peak: 1000},
			in: values{1000, 1000, 1000}, want: values{769, 769, 769}},
	} {
		size := image.Pt(5, 3)
		in := h.NewImage(c.from.format, size, device.Sampled).Upload(c.from.bytes(c.in))
		out := h.NewImage(c.to.format, size, device.CopyTarget)
		src, dst := reading(in)[compute.Color], writing(out)[compute.Color]
		src.Transfer, src.Nits, dst.Transfer, dst.Nits = c.from.transfer, c.stated, c.to.transfer, c.shown
		again := last == [2]signal{c.from, c.to}
		last = [2]signal{c.from, c.to}
		if !again {
			p = loadForHost(t, h, chain("color=1.00001"))
		}
		compiled := calls("vkCreateComputePipelines", func() {
			record(t, h, p, 0, compute.HostImages{compute.Color: dst}, compute.HostImages{compute.Color: src})
		})
		if again && compiled > 0 {
			t.Errorf("%+v compiles", c)
		}
		for i, want := range c.want {
			// A channel that is all but empty is steep in PQ.
			slack := map[signal]float64{sdr: 1, hdr10: 1 + 60*math.Exp(-want), scRGB: 0.01}[c.to]
			if got := c.to.channel(out.Download(), i); math.Abs(got-want) > slack {
				t.Errorf("%+v: channel %d is %g", c, i, got)
			}
		}
	}
}
