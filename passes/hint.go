package passes

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// didYouMean ends a message about an unknown word with the one name that is close to it.
// A wrong hint costs more than none, so it is empty if no name or several are.
func didYouMean(word string, names []string) string {
	word = strings.NewReplacer("_", "", "-", "", " ", "").Replace(strings.ToLower(shorten(word)))
	for _, near := range []func(name string) bool{
		func(name string) bool { return editDistance(word, name) == 0 },
		func(name string) bool { return word != "" && strings.HasPrefix(name, word) },
		func(name string) bool { return editDistance(word, name) == 1 && max(len(word), len(name)) >= 4 },
		func(name string) bool { return editDistance(word, name) == 2 && max(len(word), len(name)) >= 8 },
	} {
		switch found := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !near(name) }); len(found) {
		case 0:
		case 1:
			return fmt.Sprintf(": did you mean %q?", found[0])
		default:
			return ""
		}
	}
	return ""
}

// editDistance counts the edits between two words, where two letters that are swapped are one.
func editDistance(a, b string) int {
	edits := levenshtein.ComputeDistance(a, b)
	if edits == 2 && slices.Equal(slices.Sorted(slices.Values([]byte(a))), slices.Sorted(slices.Values([]byte(b)))) {
		return 1
	}
	return edits
}

// ffmpegFilters has what does the job of each of FFmpeg's filters that has another name here.
var ffmpegFilters = map[string]string{
	"overlay": "blend, with --input overlay=FILE", "lut3d": "lut", "lut1d": "lut", "eq": "color", "vibrance": "color",
	"yadif": "deinterlace", "bwdif": "deinterlace", "w3fdif": "deinterlace", "unsharp": "sharpen", "cas": "sharpen",
	"gblur": "gaussian", "avgblur": "boxblur", "hflip": "flip", "vflip": "flip=vertical", "transpose": "rotate=90",
	"nlmeans": "denoise", "hqdn3d": "denoise", "gradfun": "deband", "noise": "grain", "sobel": "edge", "edgedetect": "edge",
	"zscale": "scale", "colortemperature": "whitebalance", "fps": "the flag --fps", "trim": "the flags --start and --end",
}

func unknownEffect(name string) error {
	var names, owners []string
	param := strings.ToLower(name)
	if own, known := ffmpegFilters[strings.TrimSuffix(param, "_vulkan")]; known {
		return Invalidf("%q is FFmpeg's name: in vkfx, use %s", name, own)
	}
	for _, e := range entries() {
		names = append(names, e.name)
		if tableOf(e.create()).find(param) != nil {
			owners = append(owners, e.name)
		}
	}
	if len(owners) > 0 {
		return Invalidf("%q is not an effect, but a parameter of %s: write %s=%s=…",
			shorten(name), strings.Join(owners, ", "), owners[0], param)
	}
	return Invalidf("unknown effect %q%s", shorten(name), didYouMean(name, names))
}

func (t *table) unknownParam(name string) error {
	var names []string
	for _, p := range t.params {
		names = append(names, p.name)
	}
	if len(names) == 0 {
		return Invalidf("%s takes no parameters", t.name)
	}
	return Invalidf("%s has no parameter %q%s It has %s",
		t.name, shorten(name), cmp.Or(didYouMean(name, names), "."), strings.Join(names, ", "))
}

// strayComma returns a hint if a step failed because it is a parameter of the effect
// before it, and otherwise nil.
func strayComma(from origin, before Effect, beforeText, step string) error {
	name, _, _ := strings.Cut(step, "=")
	name = strings.TrimSpace(name)
	t := inspect(before)
	if t.find(strings.ToLower(name)) == nil {
		return nil
	}
	joined := beforeText + ":" + step
	if !strings.Contains(beforeText, "=") {
		joined = beforeText + "=" + step
	}
	// A name that is also an effect's may have been meant as that.
	if _, notEffect := create(name); notEffect == nil {
		if _, err := parseEffect(from, joined); err != nil {
			return nil
		}
	}
	return Invalidf("%s is a parameter of %s, but commas separate effects: write %s", name, t.name, joined)
}
