package media

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Pattern names the files of a sequence, as shot_%04d.png does.
type Pattern struct {
	folder, prefix, suffix string
	digits                 int
}

// A number is %d, %4d or %04d. The "%20d" of "my%20dog.png" is not one.
var numberField = regexp.MustCompile(`%(0?[1-9])?d`)

// ParsePattern reports whether a file's name, not its folder's, holds one number.
func ParsePattern(path string) (Pattern, bool) {
	folder, name := filepath.Split(path)
	found := numberField.FindAllStringSubmatchIndex(name, 2)
	if len(found) != 1 {
		return Pattern{}, false
	}
	digits, _ := strconv.Atoi(name[found[0][0]+1 : found[0][1]-1])
	return Pattern{folder, name[:found[0][0]], name[found[0][1]:], digits}, true
}

// Path names the file with that number.
func (p Pattern) Path(number int) string {
	return fmt.Sprintf("%s%s%0*d%s", p.folder, p.prefix, p.digits, number, p.suffix)
}

// Paths names the files with those numbers.
func (p Pattern) Paths(numbers []int) []string {
	paths := make([]string, len(numbers))
	for i, number := range numbers {
		paths[i] = p.Path(number)
	}
	return paths
}

// Folder is the files' folder as it was spelled, which may be empty.
func (p Pattern) Folder() string { return p.folder }

// Number returns the number of the file with that name in the folder. It ignores
// case, as some file systems do.
func (p Pattern) Number(name string) (int, bool) {
	if len(name) <= len(p.prefix)+len(p.suffix) {
		return 0, false
	}
	number, err := strconv.Atoi(name[len(p.prefix) : len(name)-len(p.suffix)])
	return number, err == nil && number >= 0 && strings.EqualFold(p.Path(number), p.folder+name)
}

// Numbers lists the files that exist, in rising order.
func (p Pattern) Numbers() ([]int, error) {
	entries, err := os.ReadDir(filepath.Clean(p.folder))
	if err != nil {
		return nil, Named(filepath.Clean(p.folder), err)
	}
	var numbers []int
	for _, e := range entries {
		if number, ok := p.Number(e.Name()); ok && p.Path(number) == p.folder+e.Name() {
			numbers = append(numbers, number)
		}
	}
	slices.Sort(numbers)
	return numbers, nil
}
