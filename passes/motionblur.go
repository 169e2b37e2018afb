package passes

import (
	"math"

	"github.com/vkfx/vkfx/compute"
)

// MotionBlur mixes each frame with its own last result. The first frame, and the
// first after a reset or a change of size, passes through.
type MotionBlur struct {
	Amount Opt[float64] // 0..0.99, default 0.5
}

// Declare implements [Declared].
func (e *MotionBlur) Declare(d *Declaration) {
	d.Effect("motionblur", "Leaves trails by mixing each frame with the last result.", "motionblur=0.8")
	d.Number(&e.Amount, "amount", 0.5, 0, 0.99, "the last result's share")
	d.LeadIn(int(math.Ceil(math.Log(1.0/65536) / math.Log(e.Amount.Value()))))
}

// Add implements [Effect].
func (e MotionBlur) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d Declaration
	if e.Declare(&d); !d.OK(g) {
		return img
	}
	_, onPlanes := g.Planes(img)
	rgb := g.PremultipliedSigned(img)
	history := g.History("motionblur", rgb)
	// Video has a trail in each form, since keyframes may start or stop an effect before this one that needs RGB.
	trail, isVideo := planeTrailOf(g, img)
	if onPlanes {
		return e.mixPlanes(g, trail, history)
	}
	previous, valid := history.Previous, history.Valid
	if isVideo && !valid && trail.histories[0].Valid {
		previous, valid = g.FromPlanes(trail.previous), true
	}
	previous = g.PremultipliedSigned(previous)
	n := builtin(g, "motionblur", "motionblur").Read(other, previous).Averages().Set("share", e.Amount.Value()*oneIf(valid)).
		Set("fade", oneIf(rgb.Normalized() && previous.Normalized())*0.5/math.MaxUint16)
	return g.Remember(history, n.Map(rgb, coverageOfMix(previous)))
}

// A planeTrail is a video's planes in this frame and in the last result.
type planeTrail struct {
	now, previous compute.Planes
	histories     [3]compute.History
}

func planeTrailOf(g *compute.Graph, img compute.Image) (t planeTrail, isVideo bool) {
	t.now, isVideo = g.ToPlanes(img)
	t.previous = t.now
	for i := range t.now.Count {
		t.histories[i] = g.History("motionblur.plane", t.now.Images[i])
		t.previous.Images[i] = t.histories[i].Previous
	}
	return t, isVideo
}

func (e MotionBlur) mixPlanes(g *compute.Graph, t planeTrail, rgb compute.History) compute.Image {
	valid := t.histories[0].Valid
	if !valid && rgb.Valid {
		if converted, ok := g.ToPlanes(rgb.Previous); ok && converted.Match(&t.now) {
			t.previous, valid = converted, true
		}
	}
	for i := range t.now.Count {
		mixed := mixNode(g, "motionblur", t.previous.Images[i], e.Amount.Value()*oneIf(valid)).Map(t.now.Images[i], compute.KeepsAlpha)
		t.now.Images[i] = g.Remember(t.histories[i], mixed)
	}
	return g.FromPlanes(t.now)
}
