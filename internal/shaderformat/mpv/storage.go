package mpv

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/shaderformat"
)

// A pass may bind more buffers and storage textures than a device can. So all that a file marks STORAGE lies in one
// buffer, which lasts between frames, and its other buffers lie in one table.

// A region is a BUFFER, or a TEXTURE with STORAGE.
type region struct {
	name      name
	lasts     bool // whether it is STORAGE
	at, bytes int  // in the storage buffer, or else in the table
	variables []variable
	texels    texelLayout // of a texture

	data    []byte         // that it starts with, or nil for zeroes
	initial *compute.Table // that data, if the region lasts
}

// The names of the two blocks.
const (
	storageBlock = "vkfxStorage"
	uniformBlock = "vkfxUniforms"
)

var (
	errTooMuchStorage = fmt.Errorf("is past the limit of %d buffers and storage textures with %d MiB in all",
		maxRegions, maxStorage>>20)
	errDiffers = errors.New("differs from an earlier one of that name")
)

func (f *File) region(n name) *region {
	if at := slices.IndexFunc(f.regions, func(r region) bool { return r.name == n }); at >= 0 {
		return &f.regions[at]
	}
	return nil
}

func (r *region) equal(other *region) bool {
	return r.lasts == other.lasts && r.texels == other.texels && bytes.Equal(r.data, other.data) &&
		slices.EqualFunc(r.variables, other.variables, func(a, b variable) bool {
			return a.kind == b.kind && a.name == b.name && a.length == b.length
		})
}

// addRegion accepts an identical repeat, which concatenated files may have.
func (f *File) addRegion(r region) error {
	earlier, padded := f.region(r.name), roundUp(r.bytes, vectorBytes)
	switch {
	case earlier != nil && earlier.equal(&r):
		return nil
	case earlier != nil || f.texture(r.name) != nil:
		return errDiffers
	case len(f.regions) == maxRegions || f.storageBytes+len(f.uniforms)+padded > maxStorage:
		return errTooMuchStorage
	case r.lasts:
		r.at, r.initial = f.storageBytes, tableOf(r.data)
		f.storageBytes += padded
	default:
		r.at = len(f.uniforms)
		f.uniforms = append(append(f.uniforms, r.data...), make([]byte, padded-r.bytes)...)
	}
	f.regions = append(f.regions, r)
	return nil
}

// tableOf returns a table with the bits of some words, or nil if there are none.
func tableOf(data []byte) *compute.Table {
	if len(data) == 0 {
		return nil
	}
	entries := make([]mgl32.Vec4, roundUp(len(data), vectorBytes)/vectorBytes)
	for i := range len(data) / 4 {
		entries[i/4][i%4] = readFloat(data[4*i:])
	}
	return compute.NewDataTable(entries)
}

// declareRegions returns the GLSL of the buffers and the storage textures that a pass binds. Each block has only the
// members that the pass mentions.
func (f *File) declareRegions(p *pass, words shaderformat.Identifiers) string {
	var storage, uniforms, access strings.Builder
	for i := range f.regions {
		r := &f.regions[i]
		at := slices.IndexFunc(p.binds, func(b bind) bool { return b.name == r.name })
		if at < 0 {
			continue
		}
		block := &uniforms
		if r.lasts {
			block = &storage
		}
		if r.variables == nil && words[f.names[r.name]] {
			fmt.Fprintf(block, "layout(offset = %d) uint vkfxwords%d[%d];\n", r.at, i, r.bytes/4)
			fmt.Fprintf(&access, "#line %d 0\n%s", p.binds[at].line, r.texels.declaration(f.names[r.name], i))
		}
		for _, v := range r.variables {
			if words[v.name] {
				fmt.Fprintf(block, "#line %d 0\nlayout(offset = %d) %s;\n", v.line, r.at+v.offset, v.declaration())
			}
		}
	}
	// Coherent memory bypasses a GPU's nearest cache, and only a pass that synchronizes can tell the difference.
	qualifier := ""
	if words.Any("barrier", "memoryBarrier", "memoryBarrierBuffer", "memoryBarrierImage", "groupMemoryBarrier") {
		qualifier = "coherent"
	}
	const firstBinding = 2 + compute.MaxReads
	text := ""
	if storage.Len() > 0 {
		text += fmt.Sprintf("layout(binding = %d, std430) %s buffer %s {\n%s};\n", firstBinding, qualifier, storageBlock, &storage)
	}
	if uniforms.Len() > 0 {
		text += fmt.Sprintf("layout(binding = %d, std140) readonly buffer %s {\n%s};\n", firstBinding+1, uniformBlock, &uniforms)
	}
	if access.Len() > 0 {
		text += imageOverloads + access.String()
	}
	return text
}

func (v *variable) declaration() string {
	if v.length > 0 {
		return fmt.Sprintf("%s %s[%d]", v.kind, v.name, v.length)
	}
	return v.kind + " " + v.name
}

// Remembers reports whether a frame may depend on those before it.
func (f *File) Remembers() bool { return f.storageBytes > 0 }

// initialRow is the vectors in a row of the grid that copies a region's data.
const initialRow = 1024

// openStorage declares the storage buffer, and on its first frame gives it the file's data.
func (r *run) openStorage() {
	if !r.Remembers() {
		return
	}
	r.storage = r.g.Storage(r.storageName, r.storageBytes)
	for i := range r.regions {
		if part := &r.regions[i]; part.initial != nil && !r.storage.Valid {
			count := roundUp(part.bytes, vectorBytes) / vectorBytes
			r.g.Node(r.names[part.name], r.initialize.Module).ReadBuffer("Data", r.g.Table(part.initial)).
				Update("Storage", r.storage).Set("first", float64(part.at/vectorBytes)).Set("count", float64(count)).
				Set("row", initialRow).Grid(image.Pt(initialRow, roundUp(count, initialRow)/initialRow)).Dispatch()
		}
	}
}

// bindRegions gives a node the blocks that its code uses.
func (r *run) bindRegions(n compute.Node, k *kernel) {
	if uses(k.Module, storageBlock) {
		n.Update(storageBlock, r.storage)
	}
	if uses(k.Module, uniformBlock) {
		n.ReadBuffer(uniformBlock, r.g.Table(r.uniformTable))
	}
}
