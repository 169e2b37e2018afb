package main

import (
	"github.com/spf13/cobra"

	"github.com/vkfx/vkfx/internal/command/apply"
	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/pixel"
)

// colorFlags say what the input's colour is, whatever its tags say.
type colorFlags struct {
	media.ColorOverride
	given func(flag string) bool
}

func (f *colorFlags) add(cmd *cobra.Command) {
	f.given = cmd.Flags().Changed
	addChoice(cmd, &f.Transfer, "transfer", "", pixel.TransferByName, "the input's curve, whatever its tags say")
	addChoice(cmd, &f.Primaries, "primaries", "", pixel.PrimariesByName, "the input's gamut, whatever its tags say")
	cmd.Flags().Float32Var(&f.Peak, "peak", 0, "the input's brightest light, from 100 to 10000 `NITS` (default its metadata's, else 1000, or 203 for SDR)")
}

func (f *colorFlags) check() error {
	if f.given("peak") && !(f.Peak >= 100 && f.Peak <= pixel.PQNits) {
		return apply.Usagef("--peak must be from 100 to 10000 nits")
	}
	return nil
}
