// Package doctest tests the manual: it runs the examples in the Markdown itself, and checks the links.
package doctest

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const root = "../../.."

// codeBlock captures the line that introduces a fenced block, then the block's language and its text.
var codeBlock = regexp.MustCompile("(?m)^(?:(.+)\n\n?)??```(\\w+)\n((?s:.*?))^```\n")

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func pages() []string {
	paths, _ := filepath.Glob(root + "/docs/*.md")
	return append(paths, root+"/README.md", root+"/CHANGELOG.md")
}

// hasAnchor makes anchors from headings as GitHub does.
func hasAnchor(page, anchor string) bool {
	punctuation := regexp.MustCompile(`[^\pL\pN_ -]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(page, -1) {
		words := punctuation.ReplaceAllString(strings.ToLower(heading[1]), "")
		if strings.ReplaceAll(words, " ", "-") == anchor {
			return true
		}
	}
	return false
}

func TestLinksAndAnchors(t *testing.T) {
	relativeLink := regexp.MustCompile(`\]\(([^):]+)\)`)
	for _, path := range pages() {
		prose := codeBlock.ReplaceAllString(read(t, path), "$1\n")
		for _, link := range relativeLink.FindAllStringSubmatch(prose, -1) {
			file, anchor, _ := strings.Cut(link[1], "#")
			target := path
			if file != "" {
				target = filepath.Join(filepath.Dir(path), file)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to a missing file: %s", path, link[1])
			} else if anchor != "" && !hasAnchor(read(t, target), anchor) {
				t.Errorf("%s links to a missing heading: %s", path, link[1])
			}
		}
	}
}
