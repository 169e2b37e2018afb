package compute

// A nameInOrder identifies something from one run of the builder to the next.
type nameInOrder struct {
	name    string
	ordinal int // among those of the same name
}

type watchedValue struct {
	nameInOrder
	value  float64
	varies bool
}

// Varies reports whether a value has changed since the program's builder began to
// ask about it. An effect whose fastest kernel depends on a parameter can then turn
// to a few that serve any value, so that an animation builds few pipelines.
func (g *Graph) Varies(name string, value float64) bool {
	now := watchedValue{nameInOrder: nameInOrder{name: name}, value: value}
	for _, earlier := range g.watched {
		if earlier.name == name {
			now.ordinal++
		}
	}
	for _, last := range g.past.watched {
		now.varies = now.varies || last.nameInOrder == now.nameInOrder && (last.varies || last.value != value)
	}
	g.watched = append(g.watched, now)
	return now.varies
}
