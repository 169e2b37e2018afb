package exr

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/vkfx/vkfx/internal/files/codec"
)

// layer is the channels whose names agree up to their last dot.
type layer struct {
	name     string
	channels []*channel
	rgba     [4]*channel
	named    map[string]*channel // by what follows that dot
}

// Nuke spells the components of its layers out.
var componentOf = map[string]int{"r": 0, "red": 0, "g": 1, "green": 1, "b": 2, "blue": 2, "a": alpha, "alpha": alpha}

// layerOf and baseName split a name at its last dot.
func layerOf(name string) string  { return name[:max(strings.LastIndexByte(name, '.'), 0)] }
func baseName(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }

// color returns the layer's red, green, blue and alpha, any of which may be nil.
// A Y beside an X is part of a vector, such as a normal, and not a luminance.
func (l *layer) color() [4]*channel {
	if cmp.Or(l.rgba[:alpha]...) == nil && l.named["X"] == nil {
		y := l.named["Y"]
		return [4]*channel{y, y, y, l.rgba[alpha]}
	}
	return l.rgba
}

func (l *layer) hasColor() bool {
	rgba := l.color()
	return cmp.Or(rgba[:alpha]...) != nil
}

func (l *layer) isVector() bool { return l != nil && l.named["X"] != nil }

// isPass reports whether the layer is named for a pass, in any letter case.
func (l *layer) isPass(wanted string) bool {
	// A stereo file has a part for each view, such as depth_left.
	name, view := l.name, l.channels[0].part.view
	if stem, ok := strings.CutSuffix(name, view); ok && view != "" {
		name = strings.TrimRight(stem, "_.")
	}
	return strings.EqualFold(baseName(name), wanted)
}

// depthPass returns the depth of a layer that is named for it. Other passes,
// such as mist, also call their channel Z.
func (l *layer) depthPass() *channel {
	if !l.isPass("depth") {
		return nil
	}
	if len(l.channels) == 1 && !l.hasColor() {
		return l.channels[0]
	}
	return l.named["Z"]
}

// layerSet is a file's layers by name. The channels without a prefix are "".
type layerSet map[string]*layer

func groupLayers(channels []*channel) layerSet {
	set := layerSet{}
	for _, c := range channels {
		name, last := layerOf(c.fullName), baseName(c.fullName)
		if set[name] == nil {
			set[name] = &layer{name: name, named: map[string]*channel{}}
		}
		l := set[name]
		l.channels, l.named[last] = append(l.channels, c), c
		// Capitals sort first, so R wins over r.
		if place, ok := componentOf[strings.ToLower(last)]; ok && l.rgba[place] == nil {
			l.rgba[place] = c
		}
	}
	return set
}

// names returns the named layers that pass keep, sorted.
func (s layerSet) names(keep func(*layer) bool) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s)), func(name string) bool {
		return name == "" || !keep(s[name])
	})
}

// defaultLayer returns nil if no layer has colour or several are equally good.
func (s layerSet) defaultLayer() *layer {
	for _, name := range []string{"", "ViewLayer.Combined"} {
		if l := s[name]; l != nil && l.hasColor() {
			return l
		}
	}
	combined := func(l *layer) bool { return baseName(l.name) == "Combined" && l.hasColor() }
	for _, keep := range []func(*layer) bool{combined, (*layer).hasColor} {
		if names := s.names(keep); len(names) == 1 {
			return s[names[0]]
		}
	}
	return nil
}

// depth returns the depth channel that goes with chosen, which may be nil. If
// several are equally good it returns their names instead.
func (s layerSet) depth(chosen *layer) (_ *channel, candidates []string) {
	if chosen != nil && chosen.named["Z"] != nil && chosen.named["X"] == nil {
		return chosen.named["Z"], nil
	}
	if plain := s[""]; plain != nil && plain.named["Z"] != nil {
		return plain.named["Z"], nil
	}
	return s.pass(chosen, (*layer).depthPass)
}

// pass returns the channel that find gives of the one layer that goes with chosen, as depth does.
func (s layerSet) pass(chosen *layer, find func(*layer) *channel) (_ *channel, candidates []string) {
	passes := s.names(func(l *layer) bool { return find(l) != nil })
	if chosen != nil {
		otherView := func(name string) bool {
			view, own := s[name].channels[0].part.view, chosen.channels[0].part.view
			return view != "" && own != "" && view != own
		}
		passes = slices.DeleteFunc(passes, otherView)
	}
	for _, name := range passes {
		c := find(s[name])
		// The passes of one of Blender's view layers share their prefix.
		if len(passes) == 1 || chosen != nil && layerOf(name) == layerOf(chosen.name) {
			return c, nil
		}
		candidates = append(candidates, c.fullName)
	}
	return nil, candidates
}

// selection is the channels that a request resolves to. Any may be nil.
type selection struct {
	rgba     [4]*channel
	ry, by   *channel // set only if the red, green and blue of rgba are one luminance
	data     *channel
	motion   [2]*channel
	motionUp bool
	codec.Warnings
}

func (s *selection) isLuminance() bool { return s.rgba[0] != nil && s.rgba[0] == s.rgba[1] }
func (s *selection) hasChroma() bool   { return s.ry != nil || s.by != nil }

// color returns the channels that the colour is made of. One may come more than once.
func (s *selection) color() []*channel {
	return slices.DeleteFunc(append([]*channel{s.ry, s.by}, s.rgba[:]...), func(c *channel) bool { return c == nil })
}

func channelNames(channels []*channel) (names []string) {
	for _, c := range channels {
		names = append(names, c.fullName)
	}
	return names
}

func listed(channels []*channel) string { return codec.List(channelNames(channels)) }

func selectChannels(channels []*channel, q codec.Request) (sel selection, _ error) {
	set := groupLayers(channels)
	chosen := set[q.Layer]
	passes := set.names(func(l *layer) bool { return q.Vectors != "" && l.isPass(q.Vectors) })
	switch {
	case q.Layer == "" && len(passes) > 1:
		return sel, codec.Errorf("the file has several layers for %s, so choose one of %s", q.Vectors, codec.List(passes))
	case q.Layer == "" && len(passes) == 1:
		chosen = set[passes[0]]
	case q.Layer == "" && q.Vectors != "" && set[""].isVector():
		chosen = set[""]
	case q.Layer == "":
		chosen = set.defaultLayer()
	case chosen == nil && set[""] != nil && q.Layer == set[""].channels[0].part.name:
		chosen = set[""]
	case chosen == nil:
		return sel, set.noSuchLayer(q.Layer)
	}
	if q.Vectors != "" && chosen.isVector() {
		sel.rgba = [4]*channel{chosen.named["X"], chosen.named["Y"], chosen.named["Z"], chosen.named["W"]}
	} else if q.Color {
		if chosen == nil || !chosen.hasColor() {
			return sel, set.noColor(chosen, channels)
		}
		sel.rgba = chosen.color()
		if sel.isLuminance() {
			sel.ry, sel.by = chosen.named["RY"], chosen.named["BY"]
		}
	}
	switch {
	case q.Channel != "":
		i := slices.IndexFunc(channels, func(c *channel) bool { return c.fullName == q.Channel })
		if i < 0 {
			return sel, codec.NoSuchChannel(q.Channel, channelNames(channels))
		}
		sel.data = channels[i]
	case q.Depth:
		var candidates []string
		sel.data, candidates = set.depth(chosen)
		if candidates != nil {
			sel.Warn("the file has several depth channels, so none is used: " + codec.List(candidates))
		}
	}
	if q.Motion {
		return sel, set.selectMotion(&sel, chosen, q)
	}
	return sel, nil
}

func (s layerSet) noSuchLayer(name string) error {
	all := s.names(func(*layer) bool { return true })
	if len(all) == 0 {
		return codec.Errorf("there is no layer %q; the file has no named layers", name)
	}
	return codec.Errorf("there is no layer %q; the file's layers are %s", name, codec.List(all))
}

func (s layerSet) noColor(chosen *layer, channels []*channel) error {
	colored := s.names((*layer).hasColor)
	switch {
	case chosen != nil:
		return codec.Errorf("layer %q has no colour; its channels are %s", chosen.name, listed(chosen.channels))
	case len(colored) > 0:
		return codec.Errorf("the file has several colour layers, so choose one of %s", codec.List(colored))
	}
	return codec.Errorf("the file has no colour; its channels are %s", listed(channels))
}
