package compute

import (
	"image"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
	"github.com/vkfx/vkfx/internal/pixel"
)

// A reframing is a move that a picture has been through. An image's framing counts from 1
// among its graph's, and is 0 for an input.
type reframing struct {
	Move
	from  image.Point
	after int // the framing before
}

// A role is what data stands for, which decides how it is moved.
type role uint8

const (
	noRole role = iota
	depthRole
	motionRole
)

// Follow takes depth, a mask, motion or an earlier picture through the moves that img has been
// through since, whatever its own size. New ground is background in depth, and 0 in other data.
func (g *Graph) Follow(follower, img Image) Image {
	if img.framing == follower.framing || !g.owns(follower.value, "Follow") || !g.owns(img.value, "Follow") {
		return follower
	}
	for at := img.framing; at != follower.framing; at = g.reframings[at-1].after {
		if at == 0 {
			return follower // it is from another branch
		}
	}
	return g.follow(follower.CancelUnpremultiply(), img.framing)
}

func (g *Graph) follow(img Image, framing int) Image {
	if img.framing == framing {
		return img
	}
	step := g.reframings[framing-1]
	m := step.Move
	img = g.follow(img, step.after)
	switch {
	case g.err != nil || img.size == step.from:
	case pixel.IsExact(m) && pixel.SourceRect(m) == image.Rectangle{Max: step.from}:
		// A flip or a turn of the whole picture works at any size.
		m.Origin = mgl64.Vec2{m.Origin[0] / float64(step.from.X) * float64(img.size.X), m.Origin[1] / float64(step.from.Y) * float64(img.size.Y)}
		m.Size = img.size
		if m.Right[0] == 0 {
			m.Size = image.Pt(m.Size.Y, m.Size.X)
		}
	default:
		img = g.stretched("follow.resize", img, step.from)
	}
	img = g.moved("follow", img, m)
	img.framing = framing
	return img
}

func (g *Graph) stretched(name string, img Image, size image.Point) Image {
	img = g.Prefiltered(name, g.Premultiplied(img, Working), size)
	m := pixel.Stretch(img.size, size)
	return g.turned(g.warped(name, img, m, false, mgl32.Vec4{}), m)
}
