package compute_test

import (
	"fmt"
	"image"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/gpu"
	"github.com/vkfx/vkfx/internal/testkit/hosttest"
	"github.com/vkfx/vkfx/internal/vk"
)

// This file tests that a host's images are used as they are: with no copy, and in a layout that costs nothing.

func TestStoringStraightIntoBlueFirstImages(t *testing.T) {
	plain, h := hosttest.New(t), hosttest.New(t)
	h.Handles.Features = device.ShaderStorageImageWriteWithoutFormat
	h.Reimport()
	l := compute.Layout{Size: image.Pt(70, 40)}
	// frame returns the output's bytes, and the copies that made them.
	frame := func(h *hosttest.Host, format device.Format, effects string, inPlace bool) (_ compute.Frame, copies int) {
		src := h.NewImage(format, l.Size, anyUsage).Upload(noise(l, 1).Planes[0].Pix)
		dst := src
		if !inPlace {
			dst = h.NewImage(format, l.Size, device.Storage|device.CopyTarget)
		}
		p := loadForHost(t, h, chain(effects))
		copies = calls("vkCmdCopyImage", func() { record(t, h, p, 0, writing(dst), reading(src)) })
		return filled(l, dst.Download()), copies
	}
	for _, format := range []device.Format{device.BGRA8, device.BGR10A2} {
		t.Run(format.String(), func(t *testing.T) {
			if !gpu.Of(h.Device).Supports(format).Store {
				t.Skip("the driver cannot store to it")
			}
			for _, c := range []struct {
				effects string
				inPlace bool
			}{{"copy", false}, {"flip", false}, {"flip", true}} {
				want, staged := frame(plain, format, c.effects, c.inPlace)
				got, copies := frame(h, format, c.effects, c.inPlace)
				if staged != 1 || copies != 0 {
					t.Errorf("%+v: %d copies with the feature, and %d without", c, copies, staged)
				}
				wantSame(t, fmt.Sprintf("%+v", c), got, want, 0)
			}
		})
	}
	src := plain.NewImage(device.RGBA8, l.Size, device.Sampled).Upload([]byte{1})
	if gpu.Of(h.Device).Supports(device.BGRA8).Store {
		out := plain.NewImage(device.BGRA8, l.Size, device.Storage)
		wantError(t, loadForHost(t, plain, chain("copy")).Record(plain.Begin(0), 0, writing(out), reading(src)), "WithoutFormat")
	}
}

func TestInputsAreSampledInAReadOnlyLayout(t *testing.T) {
	const (
		general, readOnly = vk.ImageLayoutGeneral, vk.ImageLayoutShaderReadOnlyOptimal
		depthReadOnly     = vk.ImageLayoutDepthStencilReadOnlyOptimal
		uploaded          = vk.ImageLayoutTransferDstOptimal
		depthAttachment   = device.ImageUsage(vk.ImageUsageDepthStencilAttachmentBit)
	)
	state := func(l vk.ImageLayout) device.State { return device.State{Layout: device.ImageLayout(l)} }
	h := hosttest.New(t)
	h.WatchLayouts()
	for _, tuning := range tunings { // one of which loads other images as storage
		o := compute.Options{Slots: 1, Tuning: tuning}
		colored := loadOn(t, h.Device, chain("gaussian=1"), o)
		deep := loadOn(t, h.Device, func(g *compute.Graph) { g.Output(compute.Color, g.Depth("depth")) }, o)
		t.Cleanup(h.Finish)
		dst := h.NewImage(device.RGBA8, small.Size, device.Storage)
		// Each image is recorded twice: from its upload to a layout, and then from that layout to itself.
		for _, c := range []struct {
			format device.Format
			usage  device.ImageUsage
			rests  vk.ImageLayout
			want   []vk.ImageLayout
		}{
			{device.RGBA8, anyUsage, readOnly, []vk.ImageLayout{readOnly, readOnly, readOnly, readOnly}},
			{device.RGBA8, anyUsage, uploaded, []vk.ImageLayout{readOnly, uploaded, readOnly, uploaded}},
			{device.RGBA8, anyUsage, general, []vk.ImageLayout{readOnly, general, general, general}},
			{device.D16, device.Sampled | depthAttachment, depthReadOnly, slices.Repeat([]vk.ImageLayout{depthReadOnly}, 4)},
		} {
			src := h.NewImage(c.format, small.Size, c.usage).Upload([]byte{80})
			in := compute.HostImage{Image: src.Image, Before: hosttest.Uploaded, After: state(c.rests)}
			p, name := colored, compute.Color
			if c.format == device.D16 {
				p, name, in.Projection = deep, "depth", mgl32.Ident4()
			}
			var results []compute.Frame
			for range 2 {
				record(t, h, p, 0, writing(dst), compute.HostImages{name: in})
				in.Before, results = in.After, append(results, filled(small, dst.Download()))
			}
			if !slices.Equal(src.Layouts(), c.want) {
				t.Errorf("%v that rests in layout %d went through %v, want %v", c.format, c.rests, src.Layouts(), c.want)
			}
			wantSame(t, "the second frame", results[1], results[0], 0)
			if c.format == device.RGBA8 {
				wantSame(t, "the first", results[0], filled(small, []byte{80}), 0)
			}
		}
		both := h.NewImage(device.RGBA8, small.Size, anyUsage).Upload([]byte{80})
		record(t, h, colored, 0, writing(both), reading(both))
		if want := []vk.ImageLayout{general, vk.ImageLayoutTransferSrcOptimal}; !slices.Equal(both.Layouts(), want) {
			t.Errorf("an input that is the output went through %v, want %v", both.Layouts(), want)
		}
	}
}
