package playback

import (
	"bytes"
	"errors"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/demo"
	"github.com/vkfx/vkfx/internal/command/inputs"
	tracer "github.com/vkfx/vkfx/internal/command/scene"
	"github.com/vkfx/vkfx/internal/files/iccprofile"
	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/testkit/gputest"
	"github.com/vkfx/vkfx/passes"
)

func TestPacing(t *testing.T) {
	pl, start := &Player{queue: make(chan Picture, 20)}, time.Now()
	for frame := 1; frame <= cap(pl.queue); frame++ {
		pl.queue <- pictureAt(frame, 10)
	}
	for _, c := range []struct {
		ms   int
		skip bool
		want int // 0 for none
	}{
		{0, true, 0}, {99, true, 0}, {101, true, 1}, {310, true, 3}, {510, false, 4}, {510, false, 5},
		{9000, true, 6}, {9050, true, 0}, {9101, true, 7},
	} {
		p, ok, err := pl.Next(start.Add(time.Duration(c.ms)*time.Millisecond), c.skip)
		if err != nil || ok != (c.want > 0) || p.Clock.Frame != c.want {
			t.Errorf("%+v: got frame %d, %v", c, p.Clock.Frame, err)
		}
	}
}

func open(t *testing.T, spec inputs.Spec) *Player {
	t.Helper()
	pl, err := Open(t.Context(), gputest.Shared(t), spec)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(pl.Close)
	return pl
}

// encode makes a video from one of ffmpeg's test sources.
func encode(t *testing.T, name, source string, options ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	args := slices.Concat([]string{"-v", "error", "-f", "lavfi", "-i", source}, options, []string{path})
	if out, err := exec.Command("ffmpeg", args...).CombinedOutput(); err != nil {
		t.Fatalf("ffmpeg: %v %s", err, out)
	}
	return path
}

func TestVideoLoopsInItsOwnColoursAndTime(t *testing.T) {
	// At this height, only the tag says that the matrix is not BT.601.
	path := encode(t, "in.mkv", "color=0x20c040:size=32x16:rate=5,format=rgb24", "-frames:v", "3",
		"-vf", "scale=out_color_matrix=bt709,format=yuv420p,setparams=colorspace=bt709,setsar=2", "-c:v", "ffv1")
	pl := open(t, inputs.Spec{In: path, Report: func(message string) { t.Error(message) }})
	for i, want := range []int{0x20, 0xc0, 0x40} {
		if got := int(pl.First.Frames[compute.Color].Planes[0].Pix[i]); got < want-3 || got > want+3 {
			t.Errorf("channel %d is %d, want %d", i, got, want)
		}
	}
	if aspect := pl.Layouts[compute.Color].PixelAspect; aspect != 2 {
		t.Errorf("the aspect is %g, want 2", aspect)
	}
	for n := 1; n < 8; n++ {
		p := <-pl.queue
		due := time.Duration(n) * time.Second / 5
		if p.err != nil || p.Clock.Frame != n%3 || p.Cut != (n%3 == 0) || p.due.Round(time.Millisecond) != due {
			t.Errorf("picture %d: frame %d, cut %t, due at %v, %v", n, p.Clock.Frame, p.Cut, p.due, p.err)
		}
	}
}

func TestSceneRunsTheEffectsThatNeedDepth(t *testing.T) {
	chain, err := passes.Parse("sss,skin,dof,within")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := compute.Compile(chain.Build, open(t, inputs.Spec{}).Layouts, compute.Options{}); err != nil {
		t.Error(err)
	}
}

func TestSeekingAVideo(t *testing.T) {
	path := encode(t, "in.mp4", "color=size=32x16:rate=10,format=rgb24,geq=r=4*N:g=4*N:b=4*N",
		"-frames:v", "60", "-g", "12", "-pix_fmt", "yuv420p")
	pl := open(t, inputs.Spec{In: path, Report: func(message string) { t.Error(message) }})
	for _, c := range []struct{ to, want int }{{41, 41}, {7, 7}, {59, 59}, {99, 0}} {
		pl.Seek(c.to)
		p := <-pl.queue
		if p.err != nil {
			t.Fatal(p.err)
		}
		grey := int(p.Frames[compute.Color].Planes[0].Pix[0])
		late := math.Abs(p.Clock.Seconds-float64(c.want)/10) > 1e-6
		if p.At != c.want || p.Count != 60 || !p.Cut || late || (grey+2)/4 != c.want {
			t.Errorf("frame %d gives %d of %d, at %g s and with the value %d", c.to, p.At, p.Count, p.Clock.Seconds, grey)
		}
	}
}

// bench reads its input with FirstFrames.
func TestAStatedTransferWinsOverAProfileInTheViewerAndBench(t *testing.T) {
	t.Chdir(t.TempDir())
	// With another exponent than sRGB's 2.4, the curve is one that reading would convert the samples from.
	profile := bytes.ReplaceAll(iccprofile.For(compute.Layout{}).Data, []byte{0, 2, 0x66, 0x66}, []byte{0, 3, 0, 0})
	tag := exec.Command("convert", "xc:#c86432", "-profile", "odd.icc", "-define", "png:color-type=2", "in.png")
	if err := errors.Join(os.WriteFile("odd.icc", profile, 0o600), tag.Run()); err != nil {
		t.Fatal(err)
	}
	for transfer, asStored := range map[compute.Transfer]bool{compute.ByFormat: false, compute.PQ: true} {
		spec := inputs.Spec{In: "in.png", Color: media.ColorOverride{Transfer: transfer}, Report: func(string) {}}
		benched, err := spec.FirstFrames(t.Context(), gputest.Shared(t), passes.Chain{}.Build)
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range []compute.Frame{open(t, spec).First.Frames[compute.Color], benched[compute.Color]} {
			if bytes.HasPrefix(f.Planes[0].Pix, []byte{0xc8, 0x64, 0x32}) != asStored || asStored && f.Transfer != transfer {
				t.Errorf("with the transfer %d stated, the frame is %+v", transfer, f)
			}
		}
	}
}

func TestTheSceneIsJitteredAsTheChainAsks(t *testing.T) {
	pl := open(t, inputs.Spec{})
	const number = sceneRate*scenePeriod + 9
	for _, c := range []struct {
		text    string
		changes bool
	}{{"bloom", false}, {"taa", true}, {"fog,taa=0.2", false}, {"taa=scale=2", true}, {"copy", true}} {
		chain, err := passes.Parse(c.text)
		if err != nil {
			t.Fatal(err)
		}
		p, changed, err := pl.DrawFor(t.Context(), chain, number)
		if err != nil || changed != c.changes {
			t.Fatalf("%s: got %v, %v", c.text, changed, err)
		} else if !changed {
			continue
		}
		shot := tracer.Shot{Width: 480, Height: 270, Seconds: 9.0 / sceneRate, Interval: 1.0 / sceneRate}
		if chain.Has("taa") {
			shot.Raw, shot.Jitter = true, chain.Rendering(p.Clock.Frame, sceneSize).Jitter
		}
		want := toHalfFloats(demo.Frames(shot)[compute.Color])
		if !bytes.Equal(p.Frames[compute.Color].Planes[0].Pix, want.Planes[0].Pix) || p.Number != number || !p.Cut {
			t.Errorf("%s: picture %d is not that of %+v", c.text, p.Number, shot)
		}
	}
}
