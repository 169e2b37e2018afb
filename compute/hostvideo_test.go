package compute_test

import (
	"fmt"
	"image"
	"slices"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/testkit/conda"
	"github.com/vkfx/vkfx/internal/testkit/hosttest"
)

// A hostVideo is a frame's images: one that is multi-planar, or one for each plane.
type hostVideo struct {
	layout compute.Layout
	images []*hosttest.Image
}

// newHostVideo uploads a frame. Its images can only be copied, as a decoder's may.
func newHostVideo(h *hosttest.Host, f compute.Frame, formats []device.Format) hostVideo {
	v := hostVideo{layout: f.Layout}
	for i, format := range formats {
		plane, size := f.Planes[i], f.Size
		if len(formats) == 1 {
			plane.Pix = slices.Concat(f.Planes[0].Pix, f.Planes[1].Pix, f.Planes[2].Pix)
		} else {
			size = image.Pt(plane.Stride/format.Size(), len(plane.Pix)/plane.Stride)
		}
		v.images = append(v.images, h.NewImage(format, size, device.CopySource|device.CopyTarget).Upload(plane.Pix))
	}
	return v
}

func (v hostVideo) binding(r image.Rectangle) compute.HostImages {
	b := compute.HostImage{
		Image: v.images[0].Image, Before: hosttest.Uploaded, After: hosttest.ToDownload, YUV: v.layout.YUV, Rect: r,
	}
	for i, img := range v.images[1:] {
		b.Chroma[i] = img.Image
	}
	return compute.HostImages{compute.Color: b}
}

func (v hostVideo) download() compute.Frame {
	var all []byte
	for _, img := range v.images {
		all = append(all, img.Download()...)
	}
	f := compute.NewFrame(v.layout)
	for _, plane := range f.Planes {
		all = all[copy(plane.Pix, all):]
	}
	return f
}

// window returns a view of a rectangle that starts on a chroma sample, in a frame of even size with no padding.
func window(f compute.Frame, r image.Rectangle) compute.Frame {
	for i, p := range f.Planes {
		if p.Stride > 0 {
			f.Planes[i].Pix = p.Pix[r.Min.Y*(len(p.Pix)/p.Stride)/f.Size.Y*p.Stride+r.Min.X*p.Stride/f.Size.X:]
		}
	}
	f.Size = r.Size()
	return f
}

type videoKind struct {
	layout  compute.Layout
	formats []device.Format
}

func kindOfVideo(format compute.Format, yuv compute.YUV, formats ...device.Format) videoKind {
	return videoKind{compute.Layout{Size: image.Pt(48, 32), Format: format, YUV: yuv}, formats}
}

// wantVideoAsInMemory records chains from a rectangle of a pool's frame into one of another.
func wantVideoAsInMemory(t *testing.T, kinds ...videoKind) {
	t.Helper()
	h := hosttest.New(t)
	from, to := image.Rect(2, 4, 40, 28), image.Rect(6, 8, 44, 32)
	for i, kind := range kinds {
		for _, effects := range []string{"copy", "gaussian=2,flip", "color=saturation=1.4,sharpen"} {
			o := compute.Options{Tuning: tunings[i%2]}
			in, want := noise(kind.layout, 1), noise(kind.layout, 2)
			src, dst := newHostVideo(h, in, kind.formats), newHostVideo(h, want, kind.formats)
			given := window(in, from)
			check(t, window(want, to).CopyFrom(run(t, load(t, chain(effects), o), given, given.Layout)))

			o.Slots = 1
			record(t, h, loadOn(t, h.Device, chain(effects), o), 0, dst.binding(to), src.binding(from))
			what := fmt.Sprint(effects, " on ", kind.formats)
			wantSame(t, what, dst.download(), want, 0)
			wantSame(t, what+": the input", src.download(), in, 0)
		}
	}
}

func TestAHostsVideoHasAnImageForEachPlane(t *testing.T) {
	wantVideoAsInMemory(t,
		kindOfVideo(compute.NV12, compute.YUV{Matrix: compute.BT709}, device.R8, device.RG8),
		kindOfVideo(compute.P010, compute.YUV{Bits: 10, Siting: compute.TopLeft}, device.R16, device.RG16),
		kindOfVideo(compute.YUV420, compute.YUV{Fields: compute.TopFirst}, device.R8, device.R8, device.R8),
		kindOfVideo(compute.YUV422, compute.YUV{Bits: 10}, device.R16, device.R16, device.R16),
		kindOfVideo(compute.YUV444, compute.YUV{FullRange: true}, device.R8, device.R8, device.R8))
}

func TestAHostsVideoIsMultiPlanar(t *testing.T) {
	if conda.Rerun(t) { // Mesa 22 has no such formats
		return
	}
	wantVideoAsInMemory(t,
		kindOfVideo(compute.NV12, compute.YUV{}, device.NV12),
		kindOfVideo(compute.P010, compute.YUV{Bits: 10}, device.P010),
		kindOfVideo(compute.P010, compute.YUV{Bits: 12}, device.P016),
		kindOfVideo(compute.YUV422, compute.YUV{}, device.YUV422),
		kindOfVideo(compute.YUV420, compute.YUV{Bits: 10}, device.YUV420P16))
}

func TestAHostTurnsVideoIntoRGBAndBack(t *testing.T) {
	h, kind := hosttest.New(t), kindOfVideo(compute.NV12, compute.YUV{}, device.R8, device.RG8)
	in, rgb := noise(kind.layout, 1), compute.Layout{Size: kind.layout.Size, Alpha: compute.Opaque}
	plain, p := load(t, chain("boxblur=2"), compute.Options{}), loadForHost(t, h, chain("boxblur=2"))
	picture := h.NewImage(device.RGBA8, rgb.Size, anyUsage)
	record(t, h, p, 0, writing(picture), newHostVideo(h, in, kind.formats).binding(image.Rectangle{}))
	shown := filled(rgb, picture.Download())
	wantSame(t, "the picture", shown, run(t, plain, in, rgb), 1)

	// An engine's picture of changing size, for an encoder.
	for _, r := range []image.Rectangle{image.Rect(0, 0, 48, 32), image.Rect(3, 1, 33, 21)} {
		want := noise(kind.layout, 2)
		dst, to := newHostVideo(h, want, kind.formats), r.Sub(r.Min)
		check(t, window(want, to).CopyFrom(run(t, plain, part(shown, r), window(want, to).Layout)))
		record(t, h, p, 1, dst.binding(to), within(reading(picture.Upload(shown.Planes[0].Pix)), r))
		wantSame(t, "the video", dst.download(), want, 1)
	}
}

func TestMistakesWithAHostsVideo(t *testing.T) {
	h := hosttest.New(t)
	p, size := loadForHost(t, h, chain("copy")), image.Pt(16, 8)
	plane := func(format device.Format, divisor int) *device.Image {
		return h.NewImage(format, size.Div(divisor), device.CopySource).Image
	}
	luma, chroma := plane(device.R8, 1), [2]*device.Image{plane(device.RG8, 2)}
	for want, src := range map[string]compute.HostImage{
		"at half its size":   {Image: luma, Chroma: [2]*device.Image{plane(device.RG8, 4)}},
		"give their bits":    {Image: plane(device.R16, 1), Chroma: [2]*device.Image{plane(device.RG16, 2)}},
		"samples of 10 bits": {Image: luma, Chroma: chroma, YUV: compute.YUV{Bits: 10}},
		"would split chroma": {Image: luma, Chroma: chroma, Rect: image.Rect(1, 0, 9, 8)},
		"TRANSFER_SRC":       {Image: h.NewImage(device.R8, size, device.Sampled).Image, Chroma: chroma},
		"only be a plane":    {Image: chroma[0]},
	} {
		src.Before = hosttest.Uploaded
		dst := writing(h.NewImage(device.RGBA8, size, anyUsage))
		wantError(t, p.Record(h.Begin(0), 0, dst, compute.HostImages{compute.Color: src}), want)
	}
}
