package cli

import (
	"errors"
	"fmt"
	"image"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/google/shlex"
	"github.com/spf13/cobra"
)

// A Value is a flag that is checked as it is parsed.
type Value struct {
	Kind    string // the type that the folder api records
	Default string
	Parse   func(text string) error
}

// Type implements pflag.Value.
func (v *Value) Type() string { return v.Kind }

// String implements pflag.Value.
func (v *Value) String() string { return v.Default }

// Set implements pflag.Value.
func (v *Value) Set(text string) error { return v.Parse(text) }

// Choice adds a flag that takes one of a set of names. def is only shown: *value must hold the default already.
func Choice[T any](cmd *cobra.Command, value *T, flag, def string, choices map[string]T, help string) {
	names := slices.Sorted(maps.Keys(choices))
	cmd.Flags().Var(&Value{"NAME", def, func(name string) error {
		choice, ok := choices[strings.ToLower(name)]
		if !ok {
			return fmt.Errorf("choose from %s", strings.Join(names, ", "))
		}
		*value = choice
		return nil
	}}, flag, help+"; `NAME` is one of "+strings.Join(names, ", "))
	complete(cmd, flag, names, cobra.ShellCompDirectiveNoFileComp)
}

func complete(cmd *cobra.Command, flag string, names []string, directive cobra.ShellCompDirective) {
	if !cmd.CompletionOptions.DisableDefaultCmd {
		_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(names, directive)) // the flag was just added
	}
}

// Size adds --size, whose default is *size. It takes up to limit pixels a side.
func Size(cmd *cobra.Command, size *image.Point, limit int, help string) {
	value := &Value{Kind: "WxH", Parse: func(text string) (err error) {
		*size, err = ParseSize(text, limit)
		return err
	}}
	if *size != (image.Point{}) {
		value.Default = fmt.Sprintf("%dx%d", size.X, size.Y)
	}
	cmd.Flags().Var(value, "size", help+", as `WxH`")
}

// ParseSize reads a size such as 1920x1080.
func ParseSize(text string, limit int) (size image.Point, err error) {
	width, height, _ := strings.Cut(strings.ToLower(text), "x")
	size.X, _ = strconv.Atoi(strings.TrimSpace(width)) // a mistake leaves it out of range
	size.Y, _ = strconv.Atoi(strings.TrimSpace(height))
	if min(size.X, size.Y) < 1 || max(size.X, size.Y) > limit {
		err = fmt.Errorf("write a size as in 1920x1080, with 1 to %d pixels a side", limit)
	}
	return size, err
}

// Options returns a flag that takes a command line for ffmpeg, quoted as for a shell.
func Options(words *[]string) *Value {
	return &Value{Kind: "string", Parse: func(text string) (err error) {
		*words, err = shlex.Split(text)
		return err
	}}
}

// Int returns a flag that takes a number from low to high. def is only shown: *value stays as it is without the flag.
func Int(value *int, def, low, high int, rule string) *Value {
	return &Value{"int", strconv.Itoa(def), func(text string) error {
		n, err := strconv.ParseInt(text, 0, 0)
		if err != nil || int(n) < low || int(n) > high {
			return errors.New("it must be " + rule)
		}
		*value = int(n)
		return nil
	}}
}

func float(def string, low, high float32, rule string, set func(float32)) *Value {
	return &Value{"float32", def, func(text string) error {
		v, err := strconv.ParseFloat(text, 32)
		if inRange := float32(v) >= low && float32(v) <= high; err != nil || !inRange {
			return errors.New("it must be " + rule)
		}
		set(float32(v))
		return nil
	}}
}
