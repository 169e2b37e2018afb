package scene

import (
	"math"
	"reflect"
	"runtime"
	"slices"
	"testing"
)

const testWidth, testHeight = 160, 90

func TestFramesAreWellFormed(t *testing.T) {
	// Odd sizes send rays straight along an axis.
	for _, size := range [][2]int{{testWidth, testHeight}, {1, 1}, {25, 25}, {3, 75}, {301, 2}, {0, 4}, {-1, -1}} {
		f := Render(Shot{Width: size[0], Height: size[1], Seconds: -1.3})
		n := max(size[0], 0) * max(size[1], 0)
		if f.Width*f.Height != n || len(f.Color) != 4*n || len(f.Depth) != n || len(f.Mask) != n {
			t.Fatalf("%v: the planes do not hold %d pixels", size, n)
		}
		for i := range n {
			color := f.Color[4*i : 4*i+4]
			// NaN fails every comparison.
			valid := slices.Min(color) >= 0 && slices.Max(color) < 100 && color[3] == 1 &&
				f.Depth[i] > 0 && (f.Mask[i] == 0 || f.Mask[i] == 1)
			if !valid {
				t.Fatalf("%v: pixel %d has colour %v, depth %v and mask %v", size, i, color, f.Depth[i], f.Mask[i])
			}
		}
	}
}

func TestSceneHasSkinSkyAndLights(t *testing.T) {
	f := Render(Shot{Width: testWidth, Height: testHeight, Seconds: 0})
	var skin, open, lights int
	for i, depth := range f.Depth {
		if f.Mask[i] == 1 {
			skin++
			if math.Abs(float64(depth)-SkinDepth) > 0.2*SkinDepth {
				t.Fatalf("skin at depth %v, want about %v", depth, SkinDepth)
			}
		}
		if math.IsInf(float64(depth), 1) {
			open++
		} else if slices.Max(f.Color[4*i:4*i+3]) > 4 {
			lights++
		}
	}
	if n := len(f.Depth); skin < n/20 || open < n/5 || lights < 10 || lights > n/50 {
		t.Errorf("of %d pixels, %d are skin, %d sky and %d lights", n, skin, open, lights)
	}
}

func TestRenderIsTheSameOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	serial := Render(Shot{Width: testWidth, Height: testHeight, Seconds: 0.7})
	runtime.GOMAXPROCS(5)
	if !reflect.DeepEqual(serial, Render(Shot{Width: testWidth, Height: testHeight, Seconds: 0.7})) {
		t.Error("the frames differ")
	}
}

func TestMotionLoopsAndItsVectorsFollowTheCamera(t *testing.T) {
	first := Render(Shot{Width: testWidth, Height: testHeight, Seconds: 0})
	next := Render(Shot{Width: testWidth, Height: testHeight, Seconds: 0.1})
	moved := 0
	for i := range first.Depth {
		if first.Depth[i] != next.Depth[i] {
			moved++
		}
	}
	if moved < 50 {
		t.Errorf("only %d pixels moved in a tenth of a second", moved)
	}
	// The bust stands still, so the camera alone moves it.
	later := Render(Shot{Width: testWidth, Height: testHeight, Seconds: 0.5, Interval: 0.5})
	var before, now, vectors float32
	var counts [2]float32
	for i := range first.Mask {
		x := float32(i % testWidth)
		before, counts[0] = before+x*first.Mask[i], counts[0]+first.Mask[i]
		now, vectors, counts[1] = now+x*later.Mask[i], vectors+later.Motion[4*i]*later.Mask[i], counts[1]+later.Mask[i]
	}
	shift, stated := before/counts[0]-now/counts[1], vectors/counts[1]
	if shift < 1 || stated < 0.8*shift || stated > 1.2*shift {
		t.Errorf("the face has moved by %g pixels, and its vectors say %g", shift, stated)
	}
	if !reflect.DeepEqual(first, Render(Shot{Width: testWidth, Height: testHeight, Seconds: period})) {
		t.Error("the motion does not repeat")
	}
}

func TestTreeFindsTheNearestSolid(t *testing.T) {
	solids := slices.Concat(bust(), colonnade(), ornaments(1))
	index := tree{}.grow(solids)
	for i := range 2000 {
		r := ray{vec{0, eyeHeight, 0}, vec{hash(i, 1) - 0.5, 0.6*hash(i, 2) - 0.3, 1}.unit()}
		want := miss
		for _, s := range solids {
			want = min(want, s.intersect(&r))
		}
		if got := index.nearest(r, hit{distance: miss}).distance; got != want {
			t.Fatalf("along %v: distance %v, want %v", r.dir, got, want)
		}
	}
}

func BenchmarkRender(b *testing.B) {
	for b.Loop() {
		Render(Shot{Width: 960, Height: 540, Seconds: 0})
	}
}

func TestMotionLeadsToTheLastFrame(t *testing.T) {
	const w, h = 320, 180
	last, now := Render(Shot{Width: w, Height: h, Seconds: 0.4}), Render(Shot{Width: w, Height: h, Seconds: 0.5, Interval: 0.1})
	moving, found := 0, 0
	for i, depth := range now.Depth {
		if dx, dy := float64(now.Motion[4*i]), float64(now.Motion[4*i+1]); math.Hypot(dx, dy) > 2 {
			moving++
			if math.Abs(float64(last.Depth[i+int(math.Round(dx))+w*int(math.Round(dy))]-depth)) < 0.1 {
				found++
			}
		}
	}
	if moving < 200 || found < moving*9/10 {
		t.Errorf("%d pixels move, of which %d come from their own depth", moving, found)
	}
}
