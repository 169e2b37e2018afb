package mpv

import (
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/x448/float16"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/shaderformat"
	"github.com/vkfx/vkfx/spirv"
)

type texture struct {
	name     name
	size     image.Point
	depth    int // of a 3D texture, or 0
	channels int
	halves   bool // whether it is stored as half floats
	sampling device.Sampling
	texels   *compute.Table
	volume   *compute.Volume // in place of texels, if it is 3D
}

var (
	formatName = regexp.MustCompile(`^(r|rg|rgb|rgba)(8|16|16hf|16f|32f)$`)
	filters    = map[string]device.Sampling{"NEAREST": device.Nearest, "LINEAR": 0}
	borders    = map[string]device.Sampling{"CLAMP": 0, "REPEAT": device.Repeat, "MIRROR": device.Mirror}
)

// A sample is how a file spells one channel of a texel.
type sample struct {
	bytes   int
	packing packing // of a storage texture
	read    func([]byte) float32
}

func readFloat(b []byte) float32 { return math.Float32frombits(binary.LittleEndian.Uint32(b)) }

var samples = map[string]sample{
	"8":    {1, asBytes, func(b []byte) float32 { return float32(b[0]) / math.MaxUint8 }},
	"16":   {2, asShorts, func(b []byte) float32 { return float32(binary.LittleEndian.Uint16(b)) / math.MaxUint16 }},
	"16hf": {2, asHalves, func(b []byte) float32 { return float16.Frombits(binary.LittleEndian.Uint16(b)).Float32() }},
	"16f":  {4, asHalves, readFloat},
	"32f":  {4, asFloats, readFloat},
}

func (f *File) readTexture(b block) error {
	var t texture
	var s sample
	filter, border := device.Nearest, device.Sampling(0)
	err := f.each(b, func(d directive) (err error) {
		var ok bool
		switch d.word {
		case "TEXTURE":
			t.name, err = f.ownName(d)
		case "STORAGE":
			_, err = d.fields("nothing", 0)
		case "SIZE":
			err = t.readSize(d)
		case "FORMAT":
			found := formatName.FindStringSubmatch(d.rest)
			if found == nil {
				return d.takes("r, rg, rgb or rgba and then 8, 16, 16hf, 16f or 32f")
			}
			t.channels, s = len(found[1]), samples[found[2]]
		case "FILTER":
			if filter, ok = filters[d.rest]; !ok {
				return d.takes("NEAREST or LINEAR")
			}
		case "BORDER":
			if border, ok = borders[d.rest]; !ok {
				return d.takes("CLAMP, REPEAT or MIRROR")
			}
		default:
			return unknown(d, "TEXTURE")
		}
		return err
	})
	if err != nil {
		return err
	}
	t.halves, t.sampling = s.packing == asHalves, filter|border
	if err := f.addTexture(t, s, b); err != nil {
		return f.errorf(b.directives[0].line, "TEXTURE %s %v", f.names[t.name], err)
	}
	return nil
}

func (t *texture) readSize(d directive) error {
	most := shaderformat.MaxSide
	switch len(strings.Fields(d.rest)) {
	case 1:
		return errors.New("SIZE: a 1D texture is not supported")
	case 3:
		most = compute.MaxVolumeSide
	}
	sides, err := d.integers("a width, a height and perhaps a depth", most, 2, 3)
	if err == nil {
		t.size, t.depth = image.Pt(sides[0], sides[1]), append(sides, 0)[2]
	}
	return err
}

func (t *texture) count() int { return t.size.X * t.size.Y * max(t.depth, 1) }

func (f *File) addTexture(t texture, s sample, b block) error {
	texels := t.count()
	for _, other := range f.textures {
		texels += other.count()
	}
	switch {
	case t.size == image.Point{} || t.channels == 0:
		return errors.New("needs a SIZE and a FORMAT")
	case b.stores && t.depth > 0:
		return errors.New("is 3D, and so cannot be STORAGE")
	case b.stores:
		return f.addStorageTexture(t, s, b.body.text)
	case f.region(t.name) != nil:
		return errDiffers
	case len(f.textures) == maxTextures || texels > maxTexels:
		return fmt.Errorf("is past the limit of %d textures with %d texels in all", maxTextures, maxTexels)
	}
	data, err := readHex(b.body.text, t.count()*t.channels*s.bytes, false)
	if err != nil {
		return err
	}
	entries := slices.Repeat([]mgl32.Vec4{{3: 1}}, t.count())
	for i := range len(data) / s.bytes {
		entries[i/t.channels][i%t.channels] = s.read(data[i*s.bytes:])
	}
	if t.depth == 0 {
		t.texels = compute.NewDataTable(entries)
	} else if t.volume, err = compute.NewVolume([3]int{t.size.X, t.size.Y, t.depth}, entries); err != nil {
		return err
	}
	if earlier := f.texture(t.name); earlier == nil {
		f.textures = append(f.textures, t)
	} else if !reflect.DeepEqual(*earlier, t) {
		return errDiffers
	}
	return nil
}

func (f *File) texture(n name) *texture {
	if at := slices.IndexFunc(f.textures, func(t texture) bool { return t.name == n }); at >= 0 {
		return &f.textures[at]
	}
	return nil
}

// volume returns the 3D texture of a name, or nil.
func (f *File) volume(n name) *texture {
	if t := f.texture(n); t != nil && t.volume != nil {
		return t
	}
	return nil
}

// add fills an image with the texture.
func (t *texture) add(g *compute.Graph, label string, fill *spirv.Module) compute.Image {
	format := g.Filterable(t.channels, !t.halves)
	if !t.halves && t.sampling&device.Nearest != 0 {
		format = spirv.RGBA32F
	}
	return g.Node(label, fill).ReadBuffer("Texels", g.Table(t.texels)).
		Write("target", compute.Result{Size: t.size, Data: format})
}
