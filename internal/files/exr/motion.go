package exr

import (
	"maps"
	"slices"

	"github.com/vkfx/vkfx/internal/files/codec"
)

// firstTwo returns the layer's X and Y, or else its R and G, or else nothing.
func (l *layer) firstTwo() [2]*channel {
	for _, pair := range [][2]*channel{{l.named["X"], l.named["Y"]}, {l.rgba[0], l.rgba[1]}} {
		if pair[0] != nil && pair[1] != nil {
			return pair
		}
	}
	return [2]*channel{}
}

// vectorPass returns the first channel of a layer that is Blender's motion.
func (l *layer) vectorPass() *channel {
	if !l.isPass("vector") {
		return nil
	}
	return l.firstTwo()[0]
}

// selectMotion finds the motion vectors that go with chosen.
// A file that is read only for motion may have them in any layer.
func (s layerSet) selectMotion(sel *selection, chosen *layer, q codec.Request) error {
	pairs := slices.DeleteFunc(slices.Sorted(maps.Keys(s)), func(name string) bool { return s[name].firstTwo()[0] == nil })
	own, candidates := s.pass(chosen, (*layer).vectorPass)
	var from *layer
	switch {
	case !q.Color && q.Layer != "":
		from = chosen
	case own != nil:
		from = s[layerOf(own.fullName)]
	case q.Color:
		if candidates != nil {
			sel.Warn("the file has several Vector passes, so none is used: " + codec.List(candidates))
		}
		return nil
	case len(pairs) == 1 || len(pairs) > 1 && pairs[0] == "":
		from = s[pairs[0]]
	case len(pairs) > 1:
		return codec.Errorf("several layers could be the motion: name one of %s, as in FILE#%s",
			codec.List(pairs), pairs[0])
	}
	if from == nil || from.firstTwo()[0] == nil {
		return codec.Errorf("motion needs the channels R and G, or X and Y")
	}
	sel.motion, sel.motionUp = from.firstTwo(), from.vectorPass() != nil
	return nil
}
