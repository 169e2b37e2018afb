package scene

import (
	"cmp"
	"slices"
)

// box is aligned with the world's axes.
type box struct{ low, high vec }

func (b box) join(c box) box {
	return box{
		vec{min(b.low.x, c.low.x), min(b.low.y, c.low.y), min(b.low.z, c.low.z)},
		vec{max(b.high.x, c.high.x), max(b.high.y, c.high.y), max(b.high.z, c.high.z)},
	}
}

func (b box) area() float64 {
	size := b.high.sub(b.low)
	return 2 * size.dot(vec{size.y, size.z, size.x})
}

// hit is where a ray ends. Its solid is nil for the sky.
type hit struct {
	solid    *solid
	distance float64
}

// tree is a bounding volume hierarchy, in depth-first order.
type tree []node

type node struct {
	bounds box
	solid  *solid // Nil except in a leaf.
	after  int    // The index of the first node outside this one.
}

// grow appends the subtree over solids, which it reorders.
func (t tree) grow(solids []*solid) tree {
	root := len(t)
	if len(solids) == 1 {
		return append(t, node{solids[0].bounds, solids[0], root + 1})
	}
	cut := split(solids)
	t = append(t, node{}).grow(solids[:cut]).grow(solids[cut:])
	first := t[root+1]
	t[root] = node{bounds: first.bounds.join(t[first.after].bounds), after: len(t)}
	return t
}

// split sorts solids along an axis and returns where to cut them, choosing both
// by the surface area heuristic.
func split(solids []*solid) int {
	sortAlong := func(axis vec) {
		slices.SortStableFunc(solids, func(a, b *solid) int { return cmp.Compare(a.center.dot(axis), b.center.dot(axis)) })
	}
	n := len(solids)
	bestCost, bestAxis, bestCut := miss, upright.x, 1
	for _, axis := range []vec{upright.x, upright.y, upright.z} {
		sortAlong(axis)
		costs := make([]float64, n)
		head, tail := solids[0].bounds, solids[n-1].bounds
		for count := 1; count < n; count++ {
			head, tail = head.join(solids[count-1].bounds), tail.join(solids[n-count].bounds)
			costs[count] += head.area() * float64(count)
			costs[n-count] += tail.area() * float64(count)
		}
		for cut := 1; cut < n; cut++ {
			if costs[cut] < bestCost {
				bestCost, bestAxis, bestCut = costs[cut], axis, cut
			}
		}
	}
	sortAlong(bestAxis)
	return bestCut
}

// nearest returns the first solid along r, or best if none is closer.
func (t tree) nearest(r ray, best hit) hit {
	o, perUnit := r.origin, r.dir.inverse()
	for i := 0; i < len(t); {
		n := &t[i]
		inside := span{0, best.distance}.
			clip(n.bounds.low.x-o.x, n.bounds.high.x-o.x, perUnit.x).
			clip(n.bounds.low.y-o.y, n.bounds.high.y-o.y, perUnit.y).
			clip(n.bounds.low.z-o.z, n.bounds.high.z-o.z, perUnit.z)
		if inside.enter > inside.leave {
			i = n.after
			continue
		}
		if n.solid != nil {
			if distance := n.solid.intersect(&r); distance < best.distance {
				best = hit{n.solid, distance}
			}
		}
		i++
	}
	return best
}
