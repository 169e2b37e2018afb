package hdrfile

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// layer is the channels whose names agree up to their last dot.
type layer struct {
	name     string
	channels []*exrChannel
	rgba     [4]*exrChannel
	x, y, z  *exrChannel
}

// Nuke spells the components of its layers out.
var componentOf = map[string]int{"r": 0, "red": 0, "g": 1, "green": 1, "b": 2, "blue": 2, "a": alpha, "alpha": alpha}

func splitName(name string) (prefix, last string) {
	dot := strings.LastIndexByte(name, '.')
	return name[:max(dot, 0)], name[dot+1:]
}

// color returns the layer's red, green, blue and alpha, any of which may be nil.
// A Y beside an X is part of a vector, such as a normal, and not a luminance.
func (l *layer) color() (rgba [4]*exrChannel, ok bool) {
	switch {
	case l.rgba[0] != nil || l.rgba[1] != nil || l.rgba[2] != nil:
		return l.rgba, true
	case l.y != nil && l.x == nil:
		return [4]*exrChannel{l.y, l.y, l.y, l.rgba[alpha]}, true
	}
	return rgba, false
}

func (l *layer) hasColor() bool {
	_, ok := l.color()
	return ok
}

// depthPass returns the depth of a layer that is named for it. Other passes,
// such as mist, also call their channel Z.
func (l *layer) depthPass() *exrChannel {
	if _, pass := splitName(l.name); !strings.EqualFold(pass, "depth") {
		return nil
	}
	if len(l.channels) == 1 && !l.hasColor() {
		return l.channels[0]
	}
	return l.z
}

// layerSet is a file's layers by name. The channels without a prefix are "".
type layerSet map[string]*layer

func groupLayers(channels []exrChannel) layerSet {
	set := layerSet{}
	for i := range channels {
		c := &channels[i]
		name, last := splitName(c.name)
		if set[name] == nil {
			set[name] = &layer{name: name}
		}
		l := set[name]
		l.channels = append(l.channels, c)
		switch last {
		case "X":
			l.x = c
		case "Y":
			l.y = c
		case "Z":
			l.z = c
		default:
			// Capitals sort first, so R wins over r.
			if place, ok := componentOf[strings.ToLower(last)]; ok && l.rgba[place] == nil {
				l.rgba[place] = c
			}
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

// defaultLayer returns nil if no layer has colour or several have an equal claim.
func (s layerSet) defaultLayer() *layer {
	for _, name := range []string{"", "ViewLayer.Combined"} {
		if l := s[name]; l != nil && l.hasColor() {
			return l
		}
	}
	combined := func(l *layer) bool {
		_, pass := splitName(l.name)
		return pass == "Combined" && l.hasColor()
	}
	for _, keep := range []func(*layer) bool{combined, (*layer).hasColor} {
		if names := s.names(keep); len(names) == 1 {
			return s[names[0]]
		}
	}
	return nil
}

// depth returns the depth channel that goes with chosen, which may be nil. If
// several have an equal claim it returns their names instead.
func (s layerSet) depth(chosen *layer) (_ *exrChannel, rivals []string) {
	if chosen != nil && chosen.z != nil && chosen.x == nil {
		return chosen.z, nil
	}
	if plain := s[""]; plain != nil && plain.z != nil {
		return plain.z, nil
	}
	passes := s.names(func(l *layer) bool { return l.depthPass() != nil })
	for _, name := range passes {
		c := s[name].depthPass()
		if len(passes) == 1 || chosen != nil && sameParent(name, chosen.name) {
			return c, nil
		}
		rivals = append(rivals, c.name)
	}
	return nil, rivals
}

// sameParent reports whether two passes belong to one of Blender's view layers.
func sameParent(a, b string) bool {
	parentA, _ := splitName(a)
	parentB, _ := splitName(b)
	return parentA == parentB
}

// selection is the channels that a request comes to. Any may be nil.
type selection struct {
	rgba     [4]*exrChannel
	data     *exrChannel
	warnings []string
}

func channelNames(channels []exrChannel) []string {
	names := make([]string, len(channels))
	for i, c := range channels {
		names[i] = c.name
	}
	return names
}

func selectChannels(channels []exrChannel, q Request) (sel selection, _ error) {
	set := groupLayers(channels)
	chosen := set[q.Layer]
	if q.Layer == "" {
		chosen = set.defaultLayer()
	} else if chosen == nil {
		return sel, set.noSuchLayer(q.Layer)
	}
	if q.Color {
		if chosen == nil || !chosen.hasColor() {
			return sel, set.noColor(chosen, channels)
		}
		sel.rgba, _ = chosen.color()
	}
	switch {
	case q.Channel != "":
		i := slices.IndexFunc(channels, func(c exrChannel) bool { return c.name == q.Channel })
		if i < 0 {
			return sel, noSuchChannel(q.Channel, channelNames(channels))
		}
		sel.data = &channels[i]
	case q.Depth:
		var rivals []string
		if sel.data, rivals = set.depth(chosen); rivals != nil {
			sel.warnings = []string{"the file has several depth channels, so none is used: " + list(rivals)}
		}
	}
	return sel, nil
}

func (s layerSet) noSuchLayer(name string) error {
	all := s.names(func(*layer) bool { return true })
	if len(all) == 0 {
		return fmt.Errorf("there is no layer %q; the file has no named layers", name)
	}
	return fmt.Errorf("there is no layer %q; the file's layers are %s", name, list(all))
}

func (s layerSet) noColor(chosen *layer, channels []exrChannel) error {
	colored := s.names((*layer).hasColor)
	switch {
	case chosen != nil:
		var own []string
		for _, c := range chosen.channels {
			own = append(own, c.name)
		}
		return fmt.Errorf("layer %q has no colour; its channels are %s", chosen.name, list(own))
	case len(colored) > 0:
		return fmt.Errorf("the file has several colour layers, so choose one of %s", list(colored))
	}
	return fmt.Errorf("the file has no colour; its channels are %s", list(channelNames(channels)))
}
