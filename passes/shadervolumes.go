package passes

import (
	"maps"

	"github.com/vkfx/vkfx/compute"
)

// This file gives a shader's sampler3D bindings their .cube files.

// declareVolumes declares a file for each, under the binding's name.
func (e *Shader) declareVolumes(d *Declaration) {
	for _, b := range e.Code.volumes {
		if change := d.editOf(b.name); change != nil {
			e.storeVolume(change)
		}
		p := parameter{valueType: &fileType, name: b.name, help: "a .cube file for the sampler3D", defaultRule: "none"}
		if cube := e.Volumes[b.name]; cube != nil && cube.volume != nil {
			p.value.text, p.set = cube.path, true
			d.Reads(cube.path)
		} else if d.err == nil {
			d.err = Invalidf("shader: %s has the sampler3D %s, so add %[2]s=FILE.cube", e.Code.path, b.name)
		}
		d.add(p, nil)
	}
}

// storeVolume leaves the old map to the copies of the effect that share it.
func (e *Shader) storeVolume(change *edit) {
	var cube *Cube
	if change.set {
		if cube, change.err = ReadCubeFS(change.files, change.value.text); change.err == nil {
			_, change.err = cube.volume()
		}
	}
	if change.err == nil {
		volumes := map[string]*Cube{}
		maps.Copy(volumes, e.Volumes)
		volumes[change.name], e.Volumes = cube, volumes
	}
}

func (e Shader) bindVolumes(g *compute.Graph, n compute.Node) {
	for _, b := range e.Code.volumes {
		volume, err := e.Volumes[b.name].volume()
		if err != nil {
			g.Fail(err)
		}
		n.SampleVolume(b.Name, volume, 0)
	}
}
