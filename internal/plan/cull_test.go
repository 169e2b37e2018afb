package plan

import (
	"testing"

	"github.com/vkfx/vkfx/internal/pixel"
)

func TestCullCountsOnlyUsesThatReachAnOutput(t *testing.T) {
	var g sketch
	in := g.input("in", pixel.RGBA8)
	twice := g.color("twice", in)
	dead := g.pass("dead", twice, 1)
	g.output("out", g.sum("sum", twice, twice))
	if uses := cull(&g.Graph, true); uses[in] != 1 || uses[twice] != 2 || uses[dead] != 0 {
		t.Errorf("got %v", uses)
	}
	if uses := cull(&g.Graph, false); uses[twice] != 3 || uses[dead] != 1 {
		t.Errorf("without optimizing, got %v", uses)
	}
}

func TestAHistoryThatIsReadKeepsWhatItRemembersAlive(t *testing.T) {
	var g sketch
	in := g.input("in", pixel.RGBA8)
	newer, older := g.history(0), g.history(1)
	g.history(2)
	g.output("out", older)
	first, second, unread := g.remember(1, newer), g.remember(0, in), g.remember(2, in)
	if uses := cull(&g.Graph, true); uses[first] != 1 || uses[second] != 1 || uses[unread] != 0 || uses[in] != 1 {
		t.Errorf("got %v", uses)
	}
}
