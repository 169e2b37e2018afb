package compute

import "github.com/vkfx/vkfx/spirv"

// cull returns how often each node's image is used. A node with no uses is dead.
//
// Remembering an image is a use if the history is read, which may be earlier in
// the graph and may keep another history alive. So the sweep is repeated until
// it finds nothing new.
func cull(g *Graph) []int {
	uses := make([]int, len(g.nodes))
	live := make([]bool, len(g.nodes))
	read := make([]bool, len(g.histories))
	for found := true; found; {
		found = false
		for i := len(g.nodes) - 1; i > 0; i-- {
			n := &g.nodes[i]
			needed := uses[i] > 0 || n.kind == outputNode || n.op == spirv.OpRemember && read[n.history] || !g.Optimized()
			if live[i] || !needed {
				continue
			}
			live[i], found = true, true
			for _, r := range n.reads {
				uses[r]++
			}
			if n.kind == historyNode {
				read[n.history] = true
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
