package passes_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/passes"
)

func TestAHintIsCloseOrAbsent(t *testing.T) {
	for text, want := range map[string]string{
		"color=brightness=1.2,saturation=0.5": "write color=brightness=1.2:saturation=0.5",
		"gaussian=4,radius=8":                 "write gaussian=4:radius=8",
		"edge=only=1,color=red":               "write edge=only=1:color=red",
		"bloom,threshold=0.5":                 "write bloom=threshold=0.5",
		"saturation=1.2":                      "a parameter of color, cdl: write color=saturation=",
		"blom":                                `did you mean "bloom"`,
		"blomo":                               `did you mean "bloom"`,
		"motion_blur":                         `did you mean "motionblur"`,
		"colour":                              `did you mean "color"`,
		"scale=h=100":                         `did you mean "height"`,

		"xyzzy": "", "resize=100": "", "grayscale": "", "blur": "", "bloom=size=2": "", "edge,color=brightness=red": "",
	} {
		_, err := passes.Parse(text)
		if !errors.Is(err, passes.ErrInvalid) {
			t.Errorf("%s gives %v", text, err)
		} else if message := err.Error(); !strings.Contains(message, want) ||
			want == "" && (strings.Contains(message, "did you") || strings.Contains(message, "write")) {
			t.Errorf("%s gives %q, want the hint %q", text, message, want)
		}
	}
}

func TestADefaultIsReadAsItWasMeant(t *testing.T) {
	folder := ownCache(t)
	cases := []struct {
		kind, comment string
		want          pixel
		unclear       bool
	}{
		{"float", "// default: 0.5", grey(.5), false},
		{"float", "// Default = .5f", grey(.5), false},
		{"float", "//DEFAULT 0,5", grey(.5), false},
		{"float", "/* defaults to 0.5 */", grey(.5), false},
		{"float", "// default 0.5, from 0 to 1", grey(.5), false},
		{"float", "// 0 is the default look", grey(0), false},
		{"float", "// default half", grey(0), true},
		{"vec3", "// default 1/0.5/0", pixel{1, .5, 0, 1}, false},
		{"vec3", "// default: vec3(1.0, 0.5, 0.0)", pixel{1, .5, 0, 1}, false},
		{"vec3", "// Default 1 0.5 0", pixel{1, .5, 0, 1}, false},
		{"vec3", "// default 1/0,5/0", pixel{1, .5, 0, 1}, false},
		{"vec3", "// default 0.25", grey(.25), false},
	}
	for _, c := range cases {
		path := write(t, folder, "a.comp",
			"#include \"vkfx.glsl\"\r\nlayout(push_constant) uniform P {\r\n"+c.kind+" k; "+c.comment+
				"\r\n};\r\nvec4 mapPixel(vec4 c, ivec2 p) { return vec4(vec3(k), 1); }")
		chain := parse(t, "shader="+path)
		warnings := strings.Join(chain.Warnings(), "\n")
		if strings.Contains(warnings, "a.comp:3: the default of k is unclear") != c.unclear {
			t.Errorf("%s gives the warnings %q", c.comment, warnings)
		}
		wantFlat(t, c.comment, apply(t, "shader="+path, floats, flat(1, 1, grey(0))), c.want, 1e-6)
	}
}
