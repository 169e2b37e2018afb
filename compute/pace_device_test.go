package compute_test

import (
	"image"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/testkit/glsltest"
	"github.com/vkfx/vkfx/spirv"
)

func TestAUsersLoopOnASmallFrameIsSubmittedInParts(t *testing.T) {
	l := compute.Layout{Size: image.Pt(16, 64), Alpha: compute.Opaque}
	for body, parts := range map[string]int{"v = 0.4;": 0, "for (int i = 0; i < turns; i++) v += 0.1;": 8} {
		module := must(spirv.Parse("heavy", glsltest.Compile(t, `
			layout(local_size_x = 8, local_size_y = 8) in;
			layout(binding = 1, rgba16f) writeonly uniform image2D target;
			layout(push_constant) uniform P { int turns; };
			void main() { float v = 0.0 * turns; `+body+` imageStore(target, ivec2(gl_GlobalInvocationID), vec4(v, v, v, 1)); }`)))
		p := load(t, func(g *compute.Graph) {
			like := compute.Result{Like: g.Input(compute.Color)}
			g.Output(compute.Color, g.Node("heavy", module).Set("turns", 4).Write("target", like))
		}, compute.Options{})
		var got compute.Frame
		submissions := calls("vkQueueSubmit", func() { got = run(t, p, noise(l, 1), l) })
		if submissions <= parts || parts == 0 && submissions > 1 {
			t.Errorf("%s takes %d submissions", body, submissions)
		}
		wantSame(t, body, got, filled(l, []byte{102, 102, 102, 255}), 0)
	}
}
