package plan

import (
	"testing"

	"github.com/vkfx/vkfx/internal/knob"
	"github.com/vkfx/vkfx/spirv"
)

func TestWhereTheSamplerFilters(t *testing.T) {
	gpu, coarse := Target{FilterBits: 8, Filters32: true}, Target{FilterBits: 4, Filters32: true}
	software := Target{Software: true, Knobs: knob.Values{CPU: true}, FilterBits: 8, Filters32: true}
	for _, c := range []struct {
		Target
		role   Role
		format spirv.ImageFormat
		want   bool
	}{
		{gpu, Transient, spirv.RGBA16F, true}, {gpu, Input, rgba8, true}, {software, Transient, spirv.RGBA32F, true},
		{coarse, Transient, spirv.RGBA16F, false}, {coarse, Input, rgba8, false},
		{gpu, Input, spirv.RGBA16F, false}, {gpu, Transient, spirv.RGBA32F, false}, {gpu, Transient, spirv.R32F, false},
	} {
		r := &Resource{Role: c.role, Content: Content{Format: c.format}}
		if plain, amplified := c.filters(r, false), c.filters(r, true); plain != c.want || amplified != c.Software {
			t.Errorf("%+v gives %v, and %v if amplified", c, plain, amplified)
		}
	}
}
