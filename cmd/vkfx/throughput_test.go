package main

import (
	"image"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/command/bench"
	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/passes"
)

// BenchmarkY4M reports the rate of vkfx apply from one 1080p Y4M file to another,
// start-up included, over the rate that vkfx bench gives for the same frames.
func BenchmarkY4M(b *testing.B) {
	const text, frames = "color,bloom", 200
	dev, err := device.Open(device.Options{})
	check(b, err)
	defer func() { check(b, dev.Close()) }()
	l := compute.Layout{Size: image.Pt(1920, 1080), Format: compute.YUV420}
	inputs, err := bench.Inputs(b.Context(), dev, l)
	check(b, err)
	in, out := filepath.Join(b.TempDir(), "in.y4m"), filepath.Join(b.TempDir(), "out.y4m")
	sink, err := media.NewY4MSink(in, nil, media.Info{Layout: l, Rate: media.Ratio{Num: 25, Den: 1}}, 0)
	check(b, err)
	for range frames {
		check(b, sink.Write(b.Context(), inputs[compute.Color], media.Stamp{}))
	}
	check(b, sink.Commit(b.Context()))
	chain, err := passes.Parse(text)
	check(b, err)

	var alone, streamed float64 // milliseconds a frame, summed
	config := bench.Config{Subjects: []bench.Subject{{Build: chain.Build}}, Layout: l, Sizes: []image.Point{l.Size}, Frames: frames}
	for b.Loop() {
		report, err := bench.Run(b.Context(), dev, config)
		check(b, err)
		start := time.Now()
		if run(b.Context(), []string{"apply", "-e", text, in, out}, nil, io.Discard, os.Stderr) != 0 {
			b.FailNow()
		}
		alone, streamed = alone+report.Results[0].Wall.Median, streamed+time.Since(start).Seconds()*1000/frames
		check(b, os.Remove(out))
	}
	b.ReportMetric(1000*float64(b.N)/streamed, "frames/s")
	b.ReportMetric(alone/streamed, "apply/bench")
}
