package vk

import "unsafe"

// VK_EXT_layer_settings is newer than the oldest vk.xml that the generator reads.
const (
	StructureTypeLayerSettingsCreateInfoEXT StructureType = 1000496000
	LayerSettingTypeBool32EXT               int32         = 0
)

// LayerSettingEXT is VkLayerSettingEXT.
type LayerSettingEXT struct {
	PLayerName   *byte
	PSettingName *byte
	Type         int32
	ValueCount   uint32
	PValues      unsafe.Pointer
}

// LayerSettingsCreateInfoEXT is VkLayerSettingsCreateInfoEXT.
type LayerSettingsCreateInfoEXT struct {
	SType        StructureType
	PNext        unsafe.Pointer
	SettingCount uint32
	PSettings    *LayerSettingEXT
}
