package passes_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/passes"
)

// rotatingCube takes (r, g, b) to (g, b, r/2).
func rotatingCube(entry string) (text string) {
	for i := range 8 {
		text += fmt.Sprintf(entry, float64(i>>1&1), float64(i>>2), float64(i&1)/2)
	}
	return text
}

func TestAShaderSamplesACubeAsA3DTexture(t *testing.T) {
	folder := ownCache(t)
	cube := write(t, folder, "a.cube", "LUT_3D_SIZE 2\n"+rotatingCube("%g %g %g\n"))
	const lookUp = "vec4(textureLod(Look, (c.rgb * (textureSize(Look, 0) - 1) + 0.5) / textureSize(Look, 0), 0).rgb, 1)"
	for _, body := range []string{
		"vec4 mapPixel(vec4 c, ivec2 p) { return " + lookUp + "; }",
		"vec4 effect(ivec2 p) { vec4 c = pixel(p); return " + lookUp + "; }",
	} {
		text := "shader=" + write(t, folder, "a.comp", include+"layout(binding = 2) uniform sampler3D Look;\n"+body)
		got := apply(t, "color=0.5,"+text+":look="+cube, floats, flat(3, 2, pixel{0.5, 1, 1.5, 1}))
		wantFlat(t, body, got, pixel{0.5, 0.75, 0.125, 1}, 1e-3)

		shaper := write(t, folder, "1d.cube", "LUT_1D_SIZE 2\n0 0 0\n1 1 1\n")
		for settings, cause := range map[string]string{"": "add look=FILE.cube", ":look=" + shaper: "needs a 3D table"} {
			if _, err := passes.Parse(text + settings); err == nil || !strings.Contains(err.Error(), cause) {
				t.Errorf("%q gives %v", settings, err)
			}
		}
	}
	preset, err := passes.ParsePreset("[[pass]]\neffects = 'shader=a.comp:look=a.cube'", folder)
	if err != nil || (passes.Chain{preset}).Files()[1] != cube {
		t.Errorf("a preset gives %v", err)
	}
}

func TestAnMPVShaderHasA3DTexture(t *testing.T) {
	// Two texels in x, one in y and three in z, whose red counts up.
	const source = `//!TEXTURE LUT
//!SIZE 2 1 3
//!FORMAT r8
//!FILTER LINEAR
00336699ccff

//!HOOK OUTPUT
//!BIND LUT
vec4 hook() { return vec4(texelFetch(LUT, ivec3(1, 0, 1), 0).r, texture(LUT, vec3(0.5, 0.5, 1.0 / 3.0)).r, 0, 1); }`
	got := apply(t, "shader="+write(t, ownCache(t), "a.glsl", source), floats, flat(2, 2, grey(0)))
	wantFlat(t, "the texels", got, pixel{0.3185, 0.0732, 0, 1}, 2e-3) // 0.6 and 0.3, in linear light
}
