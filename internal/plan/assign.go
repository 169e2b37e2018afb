package plan

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/spirv"
)

// historyFormat is never halves for a picture, since those would never finish fading.
func (t Target) historyFormat(c Content) spirv.ImageFormat {
	if c.UnormBits != 0 && t.RGBA16 {
		return cmp.Or(c.Format, rgba16)
	}
	return cmp.Or(c.Format, spirv.RGBA32F)
}

// assign gives each of fusing's resources a format, and each transient image one that
// is dead by then if any matches. Whole images are reused, never overlapping memory, so
// that validation can check the result. A shader's own buffers are not, since each starts its frame
// as zeroes. physical leads from the virtual resources to those returned, and lacks the unused.
func assign(dispatches []*dispatch, virtual []Resource, wide bool, t Target) (resources []Resource, physical map[int]int) {
	used, lastUse := make([][]int, len(dispatches)), map[int]int{}
	for i, d := range dispatches {
		reads, writes := d.resources()
		used[i] = slices.Concat(reads, writes)
		for _, r := range used[i] {
			lastUse[owner(virtual, r)] = i
		}
	}
	physical = map[int]int{}
	var busyUntil []int
	transients := 0
	for i := range dispatches {
		for _, part := range used[i] {
			w := owner(virtual, part)
			if at, ok := physical[w]; ok {
				physical[part] = at
				continue
			}
			r, at := withFormat(virtual[w], wide, t), 0
			for at < len(resources) && (!t.Optimize || busyUntil[at] >= i || !canHold(&resources[at], &r)) {
				at++
			}
			if at == len(resources) {
				if r.Role == Transient {
					transients++
					r.Name = "t" + strconv.Itoa(transients)
				}
				resources, busyUntil = append(resources, r), append(busyUntil, 0)
			}
			physical[w], physical[part], busyUntil[at] = at, at, lastUse[w]
		}
	}
	return resources, physical
}

func withFormat(r Resource, wide bool, t Target) Resource {
	switch {
	case r.IsPort() || !r.IsImage():
	case r.Format == 0 && r.Role != Transient:
		r.Format = t.historyFormat(r.Content)
	case r.Format == 0 && r.UnormBits == 10 && t.RGB10A2 && t.Knobs.On(storePacked):
		r.Format = rgb10a2
	case r.Format == 0 && wide:
		r.Format = spirv.RGBA32F
	case r.Format == 0:
		r.Format = spirv.RGBA16F
	case !t.NarrowHalves && (r.Format == spirv.R16F || r.Format == spirv.RG16F):
		r.Format = pixel.DataFormat(pixel.DescribeImage(r.Format).Channels, 32)
	}
	return r
}

func canHold(r, other *Resource) bool {
	alike := r.Size == other.Size && r.Format == other.Format && r.Buffer == other.Buffer && r.Packing == other.Packing
	return r.Role == Transient && other.Role == Transient && !r.StartsAsZeroes() && alike && !r.Exact && !other.Exact
}
