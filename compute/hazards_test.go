package compute_test

import (
	"fmt"
	"image"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/opaque"
	"github.com/vkfx/vkfx/internal/testkit/gputest"
	"github.com/vkfx/vkfx/passes"
	"github.com/vkfx/vkfx/spirv"
)

// An event is a barrier, or a dispatch and the images that it touches.
type event struct {
	barrier       bool
	reads, writes []string
}

// replay lists what three frames of a plan do to its images, of which a history's
// two change places after each frame.
func replay(plan *compute.Plan) (events []event) {
	for frame := range 3 {
		images := func(resources []int) (names []string) {
			for _, i := range resources {
				switch r := plan.Resources[i]; r.Role {
				case compute.HistoryRead:
					names = append(names, fmt.Sprint(r.Name, frame%2))
				case compute.HistoryWrite:
					names = append(names, fmt.Sprint(r.Name, 1-frame%2))
				default:
					names = append(names, fmt.Sprint(i))
				}
			}
			return names
		}
		for i, s := range plan.Steps {
			if s.Barrier || i == 0 && frame > 0 {
				events = append(events, event{barrier: true})
			}
			events = append(events, event{reads: images(s.Reads), writes: images(s.Writes)})
		}
	}
	return events
}

// hazard finds two dispatches with no barrier between them, of which one writes
// what the other touches. It tries every pair, and so owes nothing to the planner.
func hazard(events []event) string {
	for i, a := range events {
		for j := i; j < len(events) && !events[j].barrier; j++ {
			for _, pair := range [][2]event{{a, events[j]}, {events[j], a}} {
				for _, name := range pair[0].writes {
					if slices.Contains(pair[1].reads, name) || i != j && slices.Contains(pair[1].writes, name) {
						return fmt.Sprintf("events %d and %d meet on image %s", i, j, name)
					}
				}
			}
		}
	}
	return ""
}

// randomGraph branches, joins and remembers, with pictures, data and buffers, and leaves some of its work unused.
// No effect in it has a gain above 1.
func randomGraph(t *testing.T, seed uint64, nodes int) func(*compute.Graph) {
	effects := must(passes.Parse("color=0.9,color=saturation=0.5,color,gaussian=0.6,boxblur=1,pyramidblur=iterations=1"))
	splitting := shader(t, `layout(binding = 2, rg16f) writeonly uniform image2D flow;
		layout(binding = 3) buffer Tally { uint count; };
		vec4 effect(ivec2 p) {
			if (all(lessThan(p, pictureSize()))) { imageStore(flow, p, -pixel(p)); atomicAdd(count, 1u); }
			return pixel(p).gbra;
		}`)
	joining := shader(t, `layout(binding = 2) uniform sampler2D flow;
		layout(binding = 3) readonly buffer Tally { uint count; };
		vec4 mapPixel(vec4 c, ivec2 p) {
			return vec4(0.5 * c.rgb - 0.25 * pixel(flow, p).xyy + float(count % 7u) / 28.0, c.a);
		}`, perPixel)
	mixing := shader(t, `layout(binding = 2) uniform sampler2D other;
		layout(push_constant) uniform P { float share; };
		vec4 mapPixel(vec4 c, ivec2 p) { return mix(c, pixel(other, p), share); }`, perPixel)
	return func(g *compute.Graph) {
		random := rand.New(rand.NewPCG(seed, 0))
		images := []compute.Image{g.Input(compute.Color)}
		pick := func() compute.Image {
			return g.Premultiplied(images[len(images)-1-random.IntN(min(len(images), 4))], compute.Working)
		}
		mix := func(a, b compute.Image, share float64) compute.Image {
			return g.Node("mix", mixing).Read("other", b).Set("share", share).Map(a, compute.FiltersAlpha)
		}
		for i := range nodes {
			switch img := pick(); random.IntN(8) {
			case 0, 1:
				images = append(images, mix(img, pick(), 0.4))
			case 2:
				history, share := g.History(fmt.Sprint("history", i), img), 0.0
				if history.Valid {
					share = 0.5
				}
				images = append(images, mix(img, g.Premultiplied(history.Previous, compute.Working), share))
				g.Remember(history, pick())
			case 3:
				n := g.Node("split", splitting).Read("source", img)
				images = append(images, n.Write("target", compute.Result{}))
				flow, tally := n.Write("flow", compute.Result{Data: spirv.RG16F}), n.WriteBuffer("Tally", 0)
				if random.IntN(2) == 0 {
					flows, tallies := g.History(fmt.Sprint("flow", i), flow), g.BufferHistory(fmt.Sprint("tally", i), tally.Bytes())
					g.Remember(flows, flow)
					g.RememberBuffer(tallies, tally)
					flow, tally = flows.Previous, tallies.Previous
				}
				images = append(images, g.Node("join", joining).Read("flow", flow).ReadBuffer("Tally", tally).Map(pick(), compute.KeepsAlpha))
			default:
				images = append(images, effects[random.IntN(len(effects))].Add(g, img))
			}
		}
		g.Output(compute.Color, images[len(images)-1])
		g.Output("second", pick())
	}
}

func TestRandomPlansHaveEveryBarrierAndNoSpareOne(t *testing.T) {
	inputs, barriers := compute.Layouts{compute.Color: {Size: image.Pt(64, 64)}}, 0
	for seed := range uint64(400) {
		o := compute.Options{Tuning: tunings[seed%2], NoOptimize: seed%10 == 0}
		events := replay(must(compute.Compile(randomGraph(t, seed, 1+int(seed%40)), inputs, o)))
		if found := hazard(events); found != "" {
			t.Fatalf("seed %d: %s", seed, found)
		}
		for i, e := range events {
			if !e.barrier || o.NoOptimize {
				continue
			}
			// The barrier between two frames is needed only if their ends meet, so it is not tried.
			if perFrame := (len(events) + 1) / 3; i%perFrame == perFrame-1 {
				continue
			}
			barriers++
			if hazard(slices.Delete(slices.Clone(events), i, i+1)) == "" {
				t.Fatalf("seed %d: barrier %d can be taken out", seed, i)
			}
		}
	}
	if barriers < 1000 {
		t.Errorf("only %d barriers were tried", barriers)
	}
}

func TestFramesWithAHistoryNeedTheBarrierBetweenThem(t *testing.T) {
	events := replay(must(compute.Compile(chain("motionblur"), compute.Layouts{compute.Color: small}, compute.Options{})))
	if found := hazard(events); found != "" {
		t.Error(found)
	}
	if hazard(slices.DeleteFunc(events, func(e event) bool { return e.barrier })) == "" {
		t.Error("no hazard is found without it")
	}
}

func TestOptimizedAndPlainPlansAgree(t *testing.T) {
	l := compute.Layout{Size: small.Size, Alpha: compute.Opaque}
	for seed := range uint64(8) {
		build := randomGraph(t, seed, 10)
		fast, plain := load(t, build, compute.Options{}), load(t, build, compute.Options{NoOptimize: true})
		for frame := range uint64(3) {
			src := compute.Frames{compute.Color: noise(l, frame)}
			got, want := runAll(t, fast, src), runAll(t, plain, src)
			for name := range want {
				wantSame(t, fmt.Sprintf("seed %d, frame %d, %s", seed, frame, name), got[name], want[name], 1)
			}
		}
	}
}

func TestValidationSeesABarrierTakenOutOfAPlan(t *testing.T) {
	dev := gputest.Faulty(t)
	p := loadOn(t, dev, chain("edge,edge"), compute.Options{})
	opaque.Open(must(p.Plan(compute.Layouts{compute.Color: small})).Steps[1]).Barrier = false
	err := p.Run(t.Context(), compute.Frames{}, compute.Frames{compute.Color: noise(small, 0)})
	wantError(t, err, device.ErrValidation.Error())
	wantError(t, err, "READ_AFTER_WRITE")
}
