package planview

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/files/outfile"
)

var unsafeInName = regexp.MustCompile(`[^\w.-]+`)

// ModulePaths names a file in a folder for each step, such as 02-gaussian.y.spv.
func ModulePaths(folder string, p *compute.Plan) (paths []string) {
	digits := max(len(fmt.Sprint(len(p.Steps))), 2)
	for i, s := range p.Steps {
		paths = append(paths, filepath.Join(folder,
			fmt.Sprintf("%0*d-%.100s.spv", digits, i+1, unsafeInName.ReplaceAllString(s.Name, "_"))))
	}
	return paths
}

// WriteModules writes the linked module of each step that has a path.
func WriteModules(paths []string, p *compute.Plan) error {
	for i, path := range paths {
		if err := writeModule(path, &p.Steps[i]); err != nil {
			return err
		}
	}
	return nil
}

func writeModule(path string, s *compute.Step) error {
	module, err := s.Module()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := outfile.Create(path)
	if err != nil {
		return err
	}
	defer file.Discard()
	if err := binary.Write(file, binary.LittleEndian, module.Code()); err != nil {
		return err
	}
	return file.Commit()
}
