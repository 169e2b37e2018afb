// Wheel packs the Python package and a built C library as a wheel, for any target, and prints its path.
// scripts/release.sh runs it from the repository's root:
//
//	go run ./scripts/wheel LIBRARY RELEASE FOLDER
//
// RELEASE is what git describe prints.
package main

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/pelletier/go-toml/v2"
)

const packageName = "vkfx"

func main() {
	if len(os.Args) != 4 {
		fmt.Fprintln(os.Stderr, "usage: wheel LIBRARY RELEASE FOLDER")
		os.Exit(2)
	}
	path, err := build(os.Args[1], pythonVersion(os.Args[2]), os.Args[3])
	if err != nil {
		fmt.Fprintln(os.Stderr, "wheel:", err)
		os.Exit(1)
	}
	fmt.Println(path)
}

func build(library, version, folder string) (path string, err error) {
	platform, err := platformTag(library)
	if err != nil {
		return "", fmt.Errorf("%s: %w", library, err)
	}
	tag := "py3-none-" + platform // ctypes suits every version of Python
	info := packageName + "-" + version + ".dist-info/"

	sources := map[string]string{
		packageName + "/" + filepath.Base(library): library,
		packageName + "/py.typed":                  "python/vkfx/py.typed",
		info + "LICENSE":                           "LICENSE",
	}
	modules, _ := fs.Glob(os.DirFS("python"), packageName+"/*.py") // the pattern is valid
	for _, module := range modules {
		sources[module] = "python/" + module
	}
	files := map[string][]byte{
		info + "WHEEL": []byte("Wheel-Version: 1.0\nGenerator: vkfx\nRoot-Is-Purelib: false\nTag: " + tag + "\n"),
	}
	for name, source := range sources {
		if files[name], err = os.ReadFile(source); err != nil {
			return "", err
		}
	}
	if files[info+"METADATA"], err = metadata(version); err != nil {
		return "", err
	}
	files[info+"RECORD"] = append(record(files), info+"RECORD,,\n"...)

	archive, err := pack(files)
	if err != nil {
		return "", err
	}
	path = filepath.Join(folder, packageName+"-"+version+"-"+tag+".whl")
	return path, os.WriteFile(path, archive, 0o666)
}

// metadata restates pyproject.toml.
func metadata(version string) ([]byte, error) {
	text, err := os.ReadFile("python/pyproject.toml")
	if err != nil {
		return nil, err
	}
	var file struct {
		Project struct {
			Description    string
			RequiresPython string `toml:"requires-python"`
			Dependencies   []string
		}
	}
	if err := toml.Unmarshal(text, &file); err != nil {
		return nil, err
	}
	out := fmt.Appendf(nil, "Metadata-Version: 2.1\nName: %s\nVersion: %s\nSummary: %s\nLicense: MIT\nRequires-Python: %s\n",
		packageName, version, file.Project.Description, file.Project.RequiresPython)
	for _, dependency := range file.Project.Dependencies {
		out = fmt.Appendf(out, "Requires-Dist: %s\n", dependency)
	}
	return out, nil
}

// record lists each file with its hash and its size.
func record(files map[string][]byte) (lines []byte) {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		sum := sha256.Sum256(files[name])
		lines = fmt.Appendf(lines, "%s,sha256=%s,%d\n", name, base64.RawURLEncoding.EncodeToString(sum[:]), len(files[name]))
	}
	return lines
}

// pack makes a zip that depends on the files alone.
func pack(files map[string][]byte) ([]byte, error) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)}
		header.SetMode(0o644)
		entry, err := archive.CreateHeader(header)
		if err != nil {
			return nil, err
		}
		if _, err := entry.Write(files[name]); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return out.Bytes(), err
}
