package media

import (
	"testing"

	"github.com/vkfx/vkfx/internal/files/metadata"
	"github.com/vkfx/vkfx/internal/pixel"
)

func TestMasteringLevelsReachTheLayoutUnlessOverridden(t *testing.T) {
	stated := metadata.Mastering{MinNits: 0.5, MaxNits: 4000, MaxCLL: 65535, MaxFALL: 700}
	for _, c := range []struct {
		transfer pixel.Transfer
		override ColorOverride
		want     pixel.Nits
	}{
		{pixel.PQ, ColorOverride{}, pixel.Nits{Peak: 4000, MasteringMin: 0.5, MasteringMax: 4000, MaxCLL: 10000, MaxFALL: 700}},
		{pixel.PQ, ColorOverride{Peak: 600}, pixel.Nits{Peak: 600, MasteringMin: 0.5, MasteringMax: 600, MaxCLL: 600, MaxFALL: 600}},
		{pixel.PQ, ColorOverride{Transfer: pixel.HLG}, pixel.Nits{}},
		{pixel.SRGB, ColorOverride{}, pixel.Nits{}},
	} {
		l := pixel.Layout{Transfer: c.transfer}
		stated.Describe(&l)
		if got := c.override.Apply(l).Nits; got != c.want {
			t.Errorf("%v with %+v has %+v, want %+v", c.transfer, c.override, got, c.want)
		}
	}
}
