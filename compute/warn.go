package compute

import "slices"

// Warn states what a user should know of a graph that runs, such as that an effect did nothing.
func (g *Graph) Warn(message string) {
	if !slices.Contains(g.shape.Warnings, message) {
		g.shape.Warnings = append(g.shape.Warnings, message)
	}
}

// Warnings returns what the builder gave [Graph.Warn].
func (p *Plan) Warnings() []string { return slices.Clone(p.warnings) }

// WarnTo has the program pass on each message of [Graph.Warn], once. The function may call
// no more of the program than its builder may.
func (p *Program) WarnTo(report func(message string)) {
	p.lock.Lock()
	defer p.lock.Unlock()
	p.warner.report = report
}

type warner struct {
	report func(string)
	told   []string
}

func (w *warner) tell(messages []string) {
	for _, m := range messages {
		if w.report != nil && !slices.Contains(w.told, m) {
			w.told = append(w.told, m)
			w.report(m)
		}
	}
}
