package passes

import (
	"embed"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/files/textfile"
)

// A Preset is a whole graph: chains that may branch from, and join, earlier ones.
// docs/presets.md describes its file.
type Preset struct {
	Name        string // as it was asked for
	Path        string // empty for a built-in one
	Description string
	Space       compute.Space // its working space; the zero value is the graph's
	Passes      []PresetPass  // the last one's result is the preset's
}

// A PresetPass is one chain of a preset.
type PresetPass struct {
	// Name, if any, lets later passes start from the result, or read it as an input.
	Name string
	// From is an earlier pass or an input. Empty means the pass before, and
	// [compute.Color] the preset's own input.
	From    string
	Effects Chain
	Space   compute.Space // the zero value is the preset's
}

// Add implements [Effect].
func (p *Preset) Add(g *compute.Graph, img compute.Image) compute.Image {
	return p.AddAt(g, img, Position{})
}

// AddAt implements [Positioned].
func (p *Preset) AddAt(g *compute.Graph, img compute.Image, at Position) compute.Image {
	if p == nil {
		g.Fail(errors.New("the preset is nil"))
		return img
	}
	if p.Space != compute.Working {
		defer g.WorkIn(g.WorkIn(p.Space))
	}
	input := img
	for i, pass := range p.Passes {
		switch pass.From {
		case "":
		case compute.Color:
			img = input
		default:
			img = g.Input(pass.From)
		}
		img = pass.add(g, img, at.Last && i == len(p.Passes)-1)
		if pass.Name != "" {
			g.Name(pass.Name, img)
		}
	}
	return img
}

func (p PresetPass) add(g *compute.Graph, img compute.Image, last bool) compute.Image {
	if p.Space != compute.Working {
		defer g.WorkIn(g.WorkIn(p.Space))
	}
	return p.Effects.AddAt(g, img, Position{Last: last})
}

//go:embed presets/*.toml
var builtinPresets embed.FS

// Presets names the built-in presets.
func Presets() []string {
	entries, _ := builtinPresets.ReadDir("presets") // it is embedded
	var names []string
	for _, e := range entries {
		names = append(names, strings.TrimSuffix(e.Name(), ".toml"))
	}
	return names
}

const maxPresetBytes = 1 << 20

// ParsePreset reads a preset's text. Paths in it start from a folder, which may be empty for the current one.
func ParsePreset(text, folder string) (*Preset, error) {
	return parsePreset(origin{folder: folder}, text)
}

func parsePreset(from origin, text string) (*Preset, error) {
	if len(text) > maxPresetBytes {
		return nil, Invalidf("the preset is past the limit of %d MiB", maxPresetBytes>>20)
	}
	p := &Preset{Name: "preset"}
	if err := p.parse([]byte(strings.TrimPrefix(text, "\ufeff")), from); err != nil {
		return nil, err
	}
	return p, nil
}

// ReadPreset returns the built-in preset of that name, or else reads a file. An
// error in the file names its line.
func ReadPreset(name string) (*Preset, error) {
	p := &Preset{Name: name}
	text, err := builtinPresets.ReadFile("presets/" + strings.ToLower(name) + ".toml")
	if err != nil {
		p.Path = name
		text, err = textfile.Read(name, maxPresetBytes)
	}
	if errors.Is(err, fs.ErrNotExist) && name == strings.TrimSuffix(filepath.Base(name), filepath.Ext(name)) {
		return nil, Invalidf("%q is neither a file nor one of the presets %s", shorten(name), strings.Join(Presets(), ", "))
	} else if err != nil {
		return nil, err
	}
	if err := p.parse(text, origin{folder: filepath.Dir(p.Path)}); err != nil {
		return nil, err
	}
	return p, nil
}
