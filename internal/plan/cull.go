package plan

import "slices"

// cull returns how often each node is used. A node with no uses is dead.
//
// Remembering is a use if the history is read, which may be earlier in the graph and
// may keep another history alive. Likewise, one live pass with a storage buffer keeps
// all the others that have it. So the sweep is repeated until it finds nothing new.
func cull(g *Graph, optimize bool) []int {
	uses, live := make([]int, len(g.Nodes)), make([]bool, len(g.Nodes))
	read, viewed := map[int]bool{}, map[Ref]bool{}
	// A picture of video may be declared both as planes and as RGB, and then its readers choose which runs.
	keepsAll := !optimize && !slices.ContainsFunc(g.Nodes, func(n Node) bool { return n.Kind == PlaneNode })
	for found := true; found; {
		found = false
		for i := len(g.Nodes) - 1; i > 0; i-- {
			n := &g.Nodes[i]
			needed := uses[i] > 0 || viewed[Ref(i)] || n.Kind == OutputNode || n.Kind == RememberNode && read[n.Index] ||
				n.Published || g.updatesLive(n, uses)
			if live[i] || !needed && !keepsAll {
				continue
			}
			live[i], found = true, true
			for from := range n.uses {
				if n.isView() {
					viewed[from] = true
				} else {
					uses[from]++
				}
			}
			if n.Kind == HistoryNode {
				read[n.Index] = true
			}
		}
	}
	for i := range uses {
		if live[i] {
			uses[i] = max(uses[i], 1)
		}
	}
	return uses
}
