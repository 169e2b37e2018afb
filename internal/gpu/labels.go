package gpu

import "github.com/vkfx/vkfx/internal/vk"

// LabelsExtension lets an instance take names for objects and dispatches.
const LabelsExtension = "VK_EXT_debug_utils"

// label names an object in validation messages and in debuggers.
func (d *Device) label(kind vk.ObjectType, handle uintptr, name string) error {
	if !d.labels {
		return nil
	}
	return d.check(d.api.SetDebugUtilsObjectNameEXT(d.handle, &vk.DebugUtilsObjectNameInfoEXT{
		SType: vk.StructureTypeDebugUtilsObjectNameInfoEXT, ObjectType: kind, ObjectHandle: uint64(handle),
		PObjectName: vk.CString(name),
	}))
}

// SetLabel gives the bindings' dispatches a name, which RenderDoc and Nsight show. On a
// host's device, they have it if the instance was made with VK_EXT_debug_utils.
func (b *Bindings) SetLabel(name string) {
	if b.dev.labels {
		b.label = &vk.DebugUtilsLabelEXT{SType: vk.StructureTypeDebugUtilsLabelEXT, PLabelName: vk.CString(name)}
	}
}
