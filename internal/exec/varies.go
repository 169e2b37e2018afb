package exec

// An identity identifies something from one run of the builder to the next.
type identity struct {
	Name    string
	ordinal int // among those of the same name
}

type watchedValue struct {
	identity
	value  float64
	varies bool
}

// Varies reports whether a value has changed since the program's builder began to ask about it.
func (g *Graph) Varies(name string, value float64) bool {
	now := watchedValue{identity: identity{Name: name}, value: value}
	for _, earlier := range g.watched {
		if earlier.Name == name {
			now.ordinal++
		}
	}
	for _, last := range g.past.watched {
		now.varies = now.varies || last.identity == now.identity && (last.varies || last.value != value)
	}
	g.watched = append(g.watched, now)
	return now.varies
}
