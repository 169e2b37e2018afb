package compute_test

import (
	"encoding/binary"
	"fmt"
	"image"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/x448/float16"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/gpu"
	"github.com/vkfx/vkfx/internal/testkit/hosttest"
)

const anyUsage = device.Sampled | device.Storage | device.CopySource | device.CopyTarget

func reading(img *hosttest.Image) compute.HostImages {
	return compute.HostImages{compute.Color: {Image: img.Image, Before: hosttest.Uploaded}}
}

func writing(img *hosttest.Image) compute.HostImages {
	return compute.HostImages{compute.Color: {Image: img.Image, After: hosttest.ToDownload}}
}

func loadForHost(tb testing.TB, h *hosttest.Host, build func(*compute.Graph)) *compute.Program {
	tb.Helper()
	p := loadOn(tb, h.Device, build, compute.Options{Slots: hosttest.Slots, Timing: true})
	tb.Cleanup(h.Finish)
	return p
}

func record(tb testing.TB, h *hosttest.Host, p *compute.Program, slot int, dst, src compute.HostImages) {
	tb.Helper()
	check(tb, p.Record(h.Begin(slot), slot, dst, src))
	h.Submit(slot)
}

func word(v uint32) []byte { return binary.LittleEndian.AppendUint32(nil, v) }

// orange is sRGB (255, 128, 0), whose green is 0.2159 in linear light.
var orange = map[device.Format][]byte{
	device.RGBA8: {255, 128, 0, 255}, device.RGBA8SRGB: {255, 128, 0, 255},
	device.BGRA8: {0, 128, 255, 255}, device.BGRA8SRGB: {0, 128, 255, 255},
	device.RGB10A2: word(1023 | 514<<10 | 3<<30), device.BGR10A2: word(1023<<20 | 514<<10 | 3<<30),
	device.B10G11R11F: word(15<<6 | (12<<6|47)<<11),
	device.RGBA16F:    {0, 0x3c, 0xe9, 0x32, 0, 0, 0, 0x3c},
}

// alike lets the green of the formats finer than 8 bits be off by half of such a step.
func alike(format device.Format, got, want []byte) bool {
	green := map[device.Format][2]int{
		device.RGB10A2: {10, 2}, device.BGR10A2: {10, 2}, device.B10G11R11F: {11, 1}, device.RGBA16F: {16, 14},
	}[format]
	number := func(b []byte) int64 { return int64(binary.LittleEndian.Uint64(slices.Concat(b, make([]byte, 4)))) }
	for texel := range slices.Chunk(got, len(want)) {
		if d := number(texel) - number(want); d%(1<<green[0]) != 0 || max(d, -d)>>green[0] > int64(green[1]) {
			return false
		}
	}
	return true
}

func TestEveryHostFormatInAndOut(t *testing.T) {
	h := hosttest.New(t)
	p := loadForHost(t, h, chain("copy"))
	try := func(from, to device.Format, read, write device.ImageUsage) {
		src, dst := h.NewImage(from, small.Size, read).Upload(orange[from]), h.NewImage(to, small.Size, write)
		record(t, h, p, 0, writing(dst), reading(src))
		if got := dst.Download(); !alike(to, got, orange[to]) {
			t.Errorf("%v (usage %d) to %v (usage %d): got %v, want %v", from, read, to, write, got[:len(orange[to])], orange[to])
		}
	}
	for format := range orange {
		try(format, device.RGBA8, device.Sampled, device.Storage)
		try(format, format, device.CopySource, device.CopyTarget)
		try(device.RGBA8, format, device.Sampled, device.CopyTarget)
		if gpu.Of(h.Device).Supports(format).Store {
			try(device.RGBA8, format, device.Sampled, device.Storage)
		}
	}
}

func TestAnOpaqueOutputDropsDataAlpha(t *testing.T) {
	h := hosttest.New(t)
	src := h.NewImage(device.RGBA8, small.Size, device.Sampled).Upload([]byte{9})
	dst := h.NewImage(device.RGBA8, small.Size, device.Storage)
	out := compute.HostImages{compute.Color: {Image: dst.Image, After: hosttest.ToDownload, Alpha: compute.HostOpaque}}
	record(t, h, loadForHost(t, h, chain("copy")), 0, out, reading(src))
	wantSame(t, "the output", filled(small, dst.Download()), filled(small, []byte{9, 9, 9, 255}), 0)
}

func TestEverySRGBValueSurvivesACopy(t *testing.T) {
	h := hosttest.New(t)
	size := image.Pt(64, 64)
	pixels := noise(compute.Layout{Size: size}, 1).Planes[0].Pix
	src := h.NewImage(device.RGBA8SRGB, size, device.Sampled).Upload(pixels)
	dst := h.NewImage(device.RGBA8SRGB, size, device.CopyTarget)
	record(t, h, loadForHost(t, h, chain("copy")), 0, writing(dst), reading(src))
	for i, got := range dst.Download() {
		// A driver's own decoding may be approximate, so only the middle must be exact.
		if d := int(got) - int(pixels[i]); max(d, -d) > 1 || d != 0 && pixels[i] == 128 {
			t.Fatalf("%d became %d", pixels[i], got)
		}
	}
}

func TestAnInputMayBeTheOutput(t *testing.T) {
	h := hosttest.New(t)
	l := compute.Layout{Size: image.Pt(70, 40), Alpha: compute.DataAlpha}
	in := noise(l, 1)
	for _, text := range []string{"copy", "color=0.5", "edge", "gaussian=0.6", "pyramidblur=iterations=1,within=rect=5/5/20/20"} {
		want, p := run(t, load(t, chain(text), compute.Options{}), in, l), loadForHost(t, h, chain(text))
		for _, usage := range []device.ImageUsage{device.Sampled | device.Storage, device.CopySource | device.CopyTarget} {
			img := h.NewImage(device.RGBA8, l.Size, usage).Upload(in.Planes[0].Pix)
			record(t, h, p, 0, writing(img), reading(img))
			wantSame(t, fmt.Sprint(text, ", usage ", usage), filled(l, img.Download()), want, 1)
		}
	}
}

func TestDepthAttachmentsBecomeDistances(t *testing.T) {
	h := hosttest.New(t)
	p := loadForHost(t, h, func(g *compute.Graph) { g.Output(compute.Color, g.Depth("depth")) })
	zRow := func(zz, zw, wz, ww float32) mgl32.Mat4 { return mgl32.Mat4{0: 1, 5: 1, 10: zz, 11: wz, 14: zw, 15: ww} }
	const distance = 7
	for name, c := range map[string]struct {
		projection mgl32.Mat4
		forward    float32
		cleared    float32 // the depth of the background, and then its distance
		background float64
	}{
		"OpenGL's":          {mgl32.Perspective(1, 1, 1, 100), -1, 1, 100},
		"Vulkan's":          {zRow(-100./99, -100./99, -1, 0), -1, 1, 100},
		"left-handed":       {zRow(100./99, -100./99, 1, 0), 1, 1, 100},
		"reversed":          {zRow(1./99, 100./99, -1, 0), -1, 0, 100},
		"infinite":          {zRow(-1, -1, -1, 0), -1, 1, 65504},
		"reversed infinite": {zRow(0, 1, -1, 0), -1, 0, 65504},
		"orthographic":      {zRow(-1./99, -1./99, 0, 1), -1, 1, 100},
	} {
		clip := c.projection.Mul4x1(mgl32.Vec4{0, 0, c.forward * distance, 1})
		for _, format := range []device.Format{device.D16, device.D24S8, device.D32F, device.D32FS8} {
			if !gpu.Of(h.Device).Supports(format).Sample {
				continue
			}
			var texels []byte
			for _, d := range []float32{clip.Z() / clip.W(), c.cleared} {
				texels = append(texels, map[device.Format][]byte{
					device.D16: word(uint32(d * 0xffff))[:2], device.D24S8: word(uint32(d * 0xffffff)),
					device.D32F: word(math.Float32bits(d)), device.D32FS8: word(math.Float32bits(d)),
				}[format]...)
			}
			src := h.NewImage(format, image.Pt(2, 1), device.Sampled).Upload(texels)
			dst := h.NewImage(device.R32F, image.Pt(2, 1), device.Storage)
			record(t, h, p, 0, writing(dst),
				compute.HostImages{"depth": {Image: src.Image, Before: hosttest.Uploaded, Projection: c.projection}})
			var got [2]float32
			must(binary.Decode(dst.Download(), binary.LittleEndian, &got))
			if math.Abs(float64(got[0])-distance) > 0.01 || math.Abs(float64(got[1])-c.background) > 0.01 {
				t.Errorf("%s in %v: got %v, want %v and %v", name, format, got, distance, c.background)
			}
		}
	}
}

func TestAHostsMistakesAreErrors(t *testing.T) {
	h := hosttest.New(t)
	p := loadForHost(t, h, chain("copy"))
	good := func() *hosttest.Image { return h.NewImage(device.RGBA8, small.Size, anyUsage).Upload([]byte{9}) }
	src, dst, closed := good(), good(), good()
	closed.Close()
	depth := h.NewImage(device.D32F, small.Size, device.Sampled)
	for want, images := range map[string][2]compute.HostImages{
		"needs an image":   {writing(dst), {compute.Color: {}}},
		"is missing":       {writing(dst), nil},
		"has no image":     {nil, reading(src)},
		"is undefined":     {writing(dst), writing(src)},
		"set After":        {{compute.Color: {Image: dst.Image}}, reading(src)},
		"TRANSFER_DST":     {writing(h.NewImage(device.BGRA8SRGB, small.Size, device.Sampled)), reading(src)},
		"SAMPLED":          {writing(dst), reading(h.NewImage(device.RGBA8, small.Size, device.Storage))},
		"add a scale":      {writing(h.NewImage(device.RGBA8, image.Pt(3, 3), anyUsage)), reading(src)},
		"its Projection":   {writing(dst), reading(depth)},
		"cannot be writte": {writing(depth), reading(src)},
		"after Close":      {writing(dst), reading(closed)},
	} {
		wantError(t, p.Record(h.Begin(0), 0, images[0], images[1]), want)
	}
	wantError(t, p.Record(0, 0, writing(dst), reading(src)), "null")
	wantError(t, p.Record(h.Begin(0), hosttest.Slots, writing(dst), reading(src)), "no slot 3")
	wantError(t, p.Discard(0), "does not hold")
	wantError(t, p.Run(t.Context(), compute.Frames{}, compute.Frames{}), "only be recorded")
	wantError(t, loadOn(t, h.Device, chain("copy"), compute.Options{}).Run(t.Context(), compute.Frames{},
		compute.Frames{compute.Color: noise(small, 0)}), "never submits")
	record(t, h, p, 0, writing(dst), reading(src))
	wantSame(t, "a good frame after them", filled(small, dst.Download()), filled(small, []byte{9}), 0)
}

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
		compiled := builds(func() {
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
