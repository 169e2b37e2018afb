package passes_test

import (
	"math"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/conform"
	"github.com/vkfx/vkfx/passes"
)

// pixelRay is what a ray gains from one pixel to the next, in 270 rows through a lens of 40 degrees.
var pixelRay = 2 * math.Tan(20*math.Pi/180) / 270

func hiddenBy(t *testing.T, o compute.Options, depth *picture) *picture {
	t.Helper()
	open := newRig(t, "ao=0.5:only=1", floats, o).with(passes.DepthInput, depth).run(flat(depth.W, depth.H, grey(1)))
	return open.Map(func(p pixel) pixel { return grey(1 - p[0]) })
}

// ripple returns the root mean square, in steps, of what a Gaussian of 2 pixels takes out of some profiles.
func ripple(profiles [][]float64) float64 {
	squares, count := 0.0, 0.0
	for _, profile := range profiles {
		for i := 5; i < len(profile)-5; i++ {
			sum, total := 0.0, 0.0
			for j := -5; j <= 5; j++ {
				weight := math.Exp(-float64(j*j) / 8)
				sum, total = sum+weight*profile[i+j], total+weight
			}
			removed := profile[i] - sum/total
			squares, count = squares+removed*removed, count+1
		}
	}
	return 255 * math.Sqrt(squares/count)
}

// An upright post stands before a wall at depth 5.
type post struct{ x, z, radius float64 }

// hit returns how far a ray goes to the post, in lengths of its direction. That is infinite if it misses.
func (p post) hit(x, z, dx, dz float64) float64 {
	x, z = x-p.x, z-p.z
	a, b := dx*dx+dz*dz, x*dx+z*dz
	if root := b*b - a*(x*x+z*z-p.radius*p.radius); root > 0 && b < 0 {
		return (-b - math.Sqrt(root)) / a
	}
	return math.Inf(1)
}

// hides returns the share of cosine-weighted rays from the wall that hit it within 0.5.
func (p post) hides(x float64) (share float64) {
	const rays = 20000
	for i := range rays {
		squared := (float64(i) + 0.5) / rays
		if p.hit(x, 5, math.Sqrt(squared)*math.Cos(2.399963229728653*float64(i)), -math.Sqrt(1-squared)) < 0.5 {
			share += 1.0 / rays
		}
	}
	return share
}

func TestAOBesideAThinPost(t *testing.T) {
	for _, p := range []post{{0.1, 4.7, 0.015}, {-0.2, 4.8, 0.025}} {
		ray := func(x int) float64 { return (float64(x) + 0.5 - 120) * pixelRay }
		depth := draw(240, 270, func(x, _ int) pixel { return grey(min(p.hit(0, 0, ray(x), 1), 5)) })
		truth := draw(240, 1, func(x, _ int) pixel { return grey(p.hides(5 * ray(x))) })
		onWall := func(x int) bool { return depth.At(x, 0)[0] == 5 }
		inBothTunings(t, func(t *testing.T, o compute.Options) {
			hidden, got, want := hiddenBy(t, o, depth), 0.0, 0.0
			var profiles [][]float64
			for y := 101; y <= 167; y++ {
				var sides [2][]float64
				for x := range 240 {
					if !onWall(x) || math.Abs(5*ray(x)-p.x) > 0.6 {
						continue
					}
					got, want = got+hidden.At(x, y)[0], want+truth.At(x, 0)[0]
					if side := int(max(math.Copysign(1, p.z*ray(x)-p.x), 0)); onWall(x-1) && onWall(x+1) {
						sides[side] = append(sides[side], hidden.At(x, y)[0]-truth.At(x, 0)[0])
					}
				}
				profiles = append(profiles, sides[:]...)
			}
			wantBetween(t, "halo", got/want, 0.5, 1.5)
			wantBetween(t, "ripple", ripple(profiles), 0, 0.5)
		})
	}
}

func TestAOAtTheFootOfAWall(t *testing.T) {
	depth := planes(160, 270, [3]float64{0, 0, 0.25}, [3]float64{0, 1, 0})
	inBothTunings(t, func(t *testing.T, o compute.Options) {
		hidden, got, want := hiddenBy(t, o, depth), 0.0, 0.0
		profiles := make([][]float64, 80)
		for i := range 80 * 270 {
			if s := (1 - 4*(float64(i/80)+0.5-135)*pixelRay) / 0.5; s > 0.05 && s < 1 {
				own, truth := hidden.At(40+i%80, i/80)[0], (math.Acos(s)-s*math.Sqrt(1-s*s))/math.Pi
				got, want, profiles[i%80] = got+own, want+truth, append(profiles[i%80], own-truth)
			}
		}
		wantBetween(t, "darkening", got/want, 0.5, 1.5)
		wantBetween(t, "ripple", ripple(profiles), 0, 0.45)
	})
}

func TestAOTakesGivenNormals(t *testing.T) {
	depth, white := planes(160, 270, [3]float64{0, 0, 0.25}, [3]float64{0, 1, 0}), flat(160, 270, grey(1))
	r := plainRig(t, "ao", floats).with(passes.DepthInput, depth)
	fromDepth := r.run(white)
	normals := twoTone(160, 270, func(x, y int) bool { return depth.At(x, y)[0] < 4 }, pixel{0, 1, 0, 1}, pixel{0, 0, 1, 1})
	r.inputs[passes.NormalInput] = conform.Frame(normals, floats)
	wantSame(t, "true normals", r.run(white), fromDepth, 0.03)
	biased := normals.Map(func(n pixel) pixel { return pixel{n[0]/2 + 0.5, n[1]/2 + 0.5, n[2]/2 + 0.5, 1} })
	r.inputs[passes.NormalInput] = conform.Frame(biased, compute.Layout{Format: compute.RGBA16})
	wantSame(t, "in integers", r.run(white), fromDepth, 0.03)

	// A normal that leans by 45 degrees has part of its hemisphere in the wall.
	r.inputs[passes.NormalInput] = conform.Frame(flat(1, 1, pixel{1, 0, 1, 1}), floats)
	wantBetween(t, "a leaning normal", 1-r.run(white).At(80, 100)[0], 0.08, 0.2)
}
