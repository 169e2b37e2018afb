package compute_test

import (
	"errors"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/testkit/discrete"
	"github.com/vkfx/vkfx/internal/testkit/gputest"
	"github.com/vkfx/vkfx/internal/testkit/hosttest"
	"github.com/vkfx/vkfx/internal/vk"
)

func TestOneSmallDispatchReservesLittle(t *testing.T) {
	dev := gputest.Open(t)
	l := compute.Layout{Size: small.Size, Format: compute.RGBA16F}
	run(t, loadOn(t, dev, chain("color=2"), compute.Options{}), noise(l, 0), l)
	if u := dev.MemoryUsage(); u.Used < int64(2*l.Bytes()) || u.Reserved < u.Used || u.Reserved > 1<<20 {
		t.Errorf("got %+v, want at most 1 MiB", u)
	}
}

func TestAHostSuppliesAllTheMemory(t *testing.T) {
	discrete.GPU{}.Use(t)
	for _, binds := range []bool{false, true} {
		h := hosttest.New(t)
		a := h.UseAllocator()
		a.Binds = binds
		src := h.NewImage(device.RGBA8, small.Size, device.CopySource).Upload([]byte{80})
		dst := h.NewImage(device.RGBA8, small.Size, device.CopyTarget)
		p, counts := loadForHost(t, h, everyResource(t)), map[string]int{}
		check(t, errorOf(p.Prepare(t.Context(), everyResource(t), writing(dst), reading(src))))
		watch(func(command string) vk.Result { counts[command]++; return vk.Success }, func() {
			record(t, h, p, 0, writing(dst), reading(src))
		})
		wantSame(t, "the frame", filled(small, dst.Download()), filled(small, []byte{80}), 0)
		// The allocator's own calls are counted too.
		bound := counts["vkBindBufferMemory"] + counts["vkBindImageMemory"]
		if a.Mapped == 0 || counts["vkAllocateMemory"] != a.Given || counts["vkMapMemory"] != a.Mapped || bound != a.Given {
			t.Errorf("the host gave %d and mapped %d, and the calls were %v", a.Given, a.Mapped, counts)
		}
		if made := counts["vkCreateBuffer"] + counts["vkCreateImage"]; made != a.Given {
			t.Errorf("the host gave memory to %d of %d buffers and images", a.Given, made)
		}
		if u := h.Device.MemoryUsage(); u.Allocations != len(a.Live) || u.Used == 0 || u.Reserved != u.Used {
			t.Errorf("got %+v, with %d allocations", u, len(a.Live))
		}
		p.Close()
		if u := h.Device.MemoryUsage(); len(a.Live) > 0 || u != (device.MemoryUsage{}) {
			t.Errorf("%+v and %d allocations are left", u, len(a.Live))
		}
	}
}

func errorOf[T any](_ T, err error) error { return err }

func TestWrongAnswersOfAHostsAllocatorAreRefused(t *testing.T) {
	discrete.GPU{}.Use(t)
	h := hosttest.New(t)
	a := h.UseAllocator()
	src := h.NewImage(device.RGBA8, small.Size, device.Sampled).Upload([]byte{80})
	dst := h.NewImage(device.RGBA8, small.Size, device.Storage)
	p, cmd := loadForHost(t, h, everyResource(t)), h.Begin(0)
	a.Full = true
	err := p.Record(cmd, 0, writing(dst), reading(src))
	if !errors.Is(err, device.ErrOutOfMemory) || !errors.Is(err, hosttest.ErrFull) {
		t.Errorf("a full allocator gave %v", err)
	}
	a.Full = false
	for _, c := range []struct {
		want   string
		damage func(*device.Allocation)
	}{
		{"null VkDeviceMemory", func(m *device.Allocation) { m.Memory = 0 }},
		{"memory type 40", func(m *device.Allocation) { m.MemoryType = 40 }},
		{"not a multiple", func(m *device.Allocation) { m.Offset++ }},
		{"did not map", func(m *device.Allocation) { m.Mapped = nil }},
	} {
		a.Damage = c.damage
		wantError(t, p.Record(cmd, 0, writing(dst), reading(src)), c.want)
	}
	a.Damage = nil
	check(t, p.Record(cmd, 0, writing(dst), reading(src)))
	h.Submit(0)
	wantSame(t, "the frame after", filled(small, dst.Download()), filled(small, []byte{80}), 0)
	p.Close()
	if len(a.Live) > 0 {
		t.Errorf("%d allocations are left", len(a.Live))
	}
}
