package files_test

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// Codecs know nothing of the GPU, and the runtime nothing of how a graph is declared.
func TestLayersImportOnlyDownwards(t *testing.T) {
	const module = "github.com/vkfx/vkfx/"
	for folder, banned := range map[string][]string{"../files": {"compute", "passes", "device"}, "../exec": {"compute"}} {
		if _, err := os.Stat(folder); err != nil {
			continue
		}
		out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, folder+"/...").Output()
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(out)) {
			packages := strings.Fields(line)
			for _, name := range banned {
				if slices.Contains(packages[1:], module+name) {
					t.Errorf("%s depends on %s", packages[0], name)
				}
			}
		}
	}
}
