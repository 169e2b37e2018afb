package exec

import (
	"image"
	"slices"

	"github.com/vkfx/vkfx/internal/gpu"
	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/internal/plan"
	"github.com/vkfx/vkfx/internal/vk"
)

const (
	ringBytes      = 256 << 20 // twice the largest cache that a GPU has
	maxRingEntries = 64
)

// A Ring is the device memory that [Loop]s cycle through, so that no frame finds its input in a cache. The loops
// take turns with it, and so a thousand of them need little more memory than one. It is for one goroutine at a time.
type Ring struct {
	dev    *gpu.Device
	memory int64 // the device's own

	inputs map[ringInput][]gpu.Resource // copies of one picture
	pool   []pooled                     // outputs and transients
	next   int                          // counts the frames so far

	slots []*slot // the first has the command buffer
	timer *gpu.Timer
	spans int // that it has room for
}

// A ringInput stands for a picture: loops that share a ring must have the same pixels wherever this is equal.
type ringInput struct {
	name   string
	layout pixel.Layout
	extent
}

// An extent is what makes images, or buffers, alike.
type extent struct {
	format gpu.Format
	size   image.Point
	bytes  int
}

type pooled struct {
	gpu.Resource
	lent bool
}

func extentOf(r gpu.Resource) extent {
	if r.Image == nil {
		return extent{bytes: r.Buffer.Size()}
	}
	size := r.Image.Size()
	return extent{r.Image.Format(), size, size.X * size.Y * r.Image.Format().Size()}
}

// NewRing returns an empty ring.
func NewRing(dev *gpu.Device) *Ring {
	memory := int64(dev.LargestHeap(vk.MemoryHeapDeviceLocalBit))
	return &Ring{dev: dev, memory: memory, inputs: map[ringInput][]gpu.Resource{}}
}

// entries returns how many frames of a size fill the ring. The count is even, so that a slot which comes round
// again finds each history's pair as it left it.
func (r *Ring) entries(frameBytes int64) int {
	count := min(ringBytes, r.memory/16)/frameBytes + 1
	return int(min(count+count%2, maxRingEntries))
}

// Crowded reports whether most of the device's memory is taken.
func (r *Ring) Crowded() bool { return r.dev.Usage().Bytes > r.memory*3/4 }

func (r *Ring) slot(i int) *slot {
	for len(r.slots) <= i {
		r.slots = append(r.slots, &slot{dev: r.dev})
	}
	return r.slots[i]
}

func (r *Ring) create(name string, e extent) (made gpu.Resource, err error) {
	if e.format == 0 {
		made.Buffer, err = r.dev.NewBuffer(name, e.bytes, gpu.Local)
	} else {
		made.Image, err = r.dev.NewImage(name, e.format, e.size)
	}
	return made, err
}

// once submits what record records, and waits for it.
func (r *Ring) once(record func(*gpu.Commands)) error {
	s := r.slot(0)
	c, err := s.begin(gpu.ComputeQueue)
	if err != nil {
		return err
	}
	c.Barrier(gpu.Compute|gpu.Transfer, gpu.Transfer)
	record(c)
	if err := s.batches[gpu.ComputeQueue].Submit(); err != nil {
		return err
	}
	return s.wait()
}

// copiesOf returns so many copies of an input that a frame has left on the device.
func (r *Ring) copiesOf(input *plan.Resource, uploaded gpu.Resource, count int) ([]gpu.Resource, error) {
	key := ringInput{input.Name, input.Port.Layout, extentOf(uploaded)}
	for len(r.inputs[key]) < count {
		made, err := r.create(key.name, key.extent)
		if err == nil {
			err = r.once(func(c *gpu.Commands) {
				if made.Image != nil {
					c.CopyRect(made.Image, uploaded.Image, image.Rectangle{Max: key.size})
				} else {
					c.CopyBuffer(made.Buffer, uploaded.Buffer)
				}
			})
		}
		if err != nil {
			closeResource(made)
			return nil, err
		}
		r.inputs[key] = append(r.inputs[key], made)
	}
	return r.inputs[key][:count], nil
}

// lend returns memory that nothing else has been lent since [Ring.reclaim].
func (r *Ring) lend(name string, e extent) (gpu.Resource, error) {
	if at := slices.IndexFunc(r.pool, func(p pooled) bool { return !p.lent && extentOf(p.Resource) == e }); at >= 0 {
		r.pool[at].lent = true
		return r.pool[at].Resource, nil
	}
	if r.dev.Usage().Bytes > r.memory/2 {
		r.freeUnlent()
	}
	made, err := r.create(name, e)
	if err != nil {
		return made, err
	}
	r.pool = append(r.pool, pooled{made, true})
	// A driver may find the pages only when they are first written, which must not be timed.
	return made, r.once(func(c *gpu.Commands) {
		if made.Image != nil {
			c.Barrier(0, gpu.Transfer, made.Image)
			c.Clear(made.Image)
		} else {
			c.ClearBuffer(made.Buffer)
		}
	})
}

func (r *Ring) reclaim() {
	for i := range r.pool {
		r.pool[i].lent = false
	}
}

func (r *Ring) freeUnlent() {
	r.pool = slices.DeleteFunc(r.pool, func(p pooled) bool {
		if !p.lent {
			closeResource(p.Resource)
		}
		return !p.lent
	})
}

func closeResource(r gpu.Resource) {
	r.Image.Close()
	r.Buffer.Close()
}

// Close frees the ring.
func (r *Ring) Close() {
	for _, s := range r.slots {
		s.close()
	}
	r.timer.Close()
	r.reclaim()
	r.freeUnlent()
	for _, copies := range r.inputs {
		for _, input := range copies {
			closeResource(input)
		}
	}
}
