package mpv

import (
	"cmp"
	"math"

	"github.com/vkfx/vkfx/internal/shaderformat"
	"github.com/vkfx/vkfx/spirv"
)

// A supplier returns the value of a parameter that mpv fills from the video.
type supplier func(*run) float64

// hdrBlack is the nits of black in HDR that states none.
const hdrBlack = 1e-6

const timeParam = "PTS"

// suppliers are by the parameter's name.
var suppliers = map[string]supplier{
	timeParam: func(r *run) float64 { return r.g.Clock().Seconds },

	"chroma_offset_x": func(r *run) float64 { return float64(-r.samples.Halved.X*r.samples.Cosited.X) / 2 },
	"chroma_offset_y": func(r *run) float64 { return float64(-r.samples.Halved.Y*r.samples.Cosited.Y) / 2 },

	"min_luma": func(r *run) float64 {
		nits := r.g.Nits(r.Picture)
		return float64(cmp.Or(nits.MasteringMin, min(nits.MasteringMax, hdrBlack)))
	},
	"max_luma": func(r *run) float64 { return float64(r.g.Nits(r.Picture).MasteringMax) },
	"max_cll":  func(r *run) float64 { return float64(r.g.Nits(r.Picture).MaxCLL) },
	"max_fall": func(r *run) float64 { return float64(r.g.Nits(r.Picture).MaxFALL) },

	// These come from the dynamic metadata of HDR10+ and Dolby Vision, which vkfx does not read.
	"scene_max_r": notKnown, "scene_max_g": notKnown, "scene_max_b": notKnown, "scene_avg": notKnown,
	"max_pq_y": notKnown, "avg_pq_y": notKnown,
}

// notKnown is 0, which is what mpv gives for metadata that a video lacks.
func notKnown(*run) float64 { return 0 }

// resolveParams gives each parameter the user's value, or else the supplied one, or else its default.
func (r *run) resolveParams() {
	for i := range r.params {
		p := &r.params[i]
		value := p.Default
		if given := r.Values[p.key]; len(given) > 0 {
			value = given[0]
		} else if p.Supplied {
			value = suppliers[p.Name](r)
		}
		if p.Type != spirv.Float {
			value = max(math.RoundToEven(value), shaderformat.Scalars[p.Type].Min)
		}
		r.values[i] = value
	}
}
