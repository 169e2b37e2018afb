package planview

import (
	"encoding/xml"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/compute"
)

func TestNamesStayTextInGraphviz(t *testing.T) {
	const name = `a"];x->y;[\N&lt;\`
	var dot strings.Builder
	plan := &compute.Plan{Resources: []compute.Resource{{Name: name}}, Steps: []compute.Step{{Name: name, Writes: []int{0}}}}
	if err := Dot(&dot, plan); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command("dot", "-Tsvg")
	cmd.Stdin = strings.NewReader(dot.String())
	svg, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	var picture struct {
		Text []string `xml:"g>g>text"`
	}
	if err := xml.Unmarshal(svg, &picture); err != nil || !slices.Equal(picture.Text, []string{name, "[]", name, "0 bytes "}) {
		t.Errorf("got %q, %v", picture.Text, err)
	}
}
