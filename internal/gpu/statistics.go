package gpu

import (
	"math"
	"slices"
	"time"
	"unsafe"

	"github.com/vkfx/vkfx/internal/vk"
)

const statisticsExtension = "VK_KHR_pipeline_executable_properties"

// statisticsFeature is one that every device with the extension has.
func statisticsFeature() unsafe.Pointer {
	return unsafe.Pointer(&vk.PhysicalDevicePipelineExecutablePropertiesFeaturesKHR{
		SType: vk.StructureTypePhysicalDevicePipelineExecutablePropertiesFeaturesKHR, PipelineExecutableInfo: 1,
	})
}

func (d *Device) hasStatistics() bool {
	return d.measuring && slices.Contains(d.extensions, statisticsExtension)
}

// CompileTime is how long the driver took to build the pipeline.
func (p *Pipeline) CompileTime() time.Duration { return p.compiling }

// Statistics returns the driver's figures for the compiled code, such as registers and
// instructions, under its own names. There are none unless the device was opened with
// [Config.Statistics] and has VK_KHR_pipeline_executable_properties.
func (p *Pipeline) Statistics() (map[string]float64, error) {
	d := p.dev
	if err := d.usable(); err != nil || !d.hasStatistics() {
		return nil, err
	}
	// A compute pipeline has one executable.
	info := vk.PipelineExecutableInfoKHR{SType: vk.StructureTypePipelineExecutableInfoKHR, Pipeline: p.handle}
	list, err := vk.Enumerate(func(n *uint32, first *vk.PipelineExecutableStatisticKHR) error {
		for i := 0; first != nil && i < int(*n); i++ {
			unsafe.Slice(first, *n)[i].SType = vk.StructureTypePipelineExecutableStatisticKHR
		}
		return d.api.GetPipelineExecutableStatisticsKHR(d.handle, &info, n, first)
	})
	figures := map[string]float64{}
	for _, s := range list {
		figures[vk.Text(s.Name[:])] = statisticValue(s.Format, s.Value)
	}
	return figures, d.check(err)
}

func statisticValue(format vk.PipelineExecutableStatisticFormatKHR, bits uint64) float64 {
	switch format {
	case vk.PipelineExecutableStatisticFormatBOOL32KHR:
		return float64(uint32(bits))
	case vk.PipelineExecutableStatisticFormatINT64KHR:
		return float64(int64(bits))
	case vk.PipelineExecutableStatisticFormatFLOAT64KHR:
		return math.Float64frombits(bits)
	default:
		return float64(bits)
	}
}
