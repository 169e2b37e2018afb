package compute_test

import (
	"bytes"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/gpu"
	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/internal/testkit/discrete"
	"github.com/vkfx/vkfx/internal/testkit/gputest"
	"github.com/vkfx/vkfx/internal/vk"
)

// This file tests frames that the device uses where they lie. Each layout is just large enough for that.

var (
	largeFloats = compute.Layout{Size: image.Pt(401, 331), Format: compute.RGBA32F}
	largeBytes  = compute.Layout{Size: image.Pt(801, 661)}
	largeYUV    = compute.Layout{Size: image.Pt(1600, 880), Format: compute.YUV420}
)

const filler = 0xa5

// onBothKinds runs a test on the default device, and on one that imitates a discrete GPU.
func onBothKinds(t *testing.T, test func(t *testing.T, dev *device.Device)) {
	for _, kind := range []string{"default", "discrete"} {
		t.Run(kind, func(t *testing.T) {
			if kind == "discrete" {
				discrete.GPU{TransferQueues: 2}.Use(t)
			}
			dev := gputest.Open(t)
			if !gpu.Of(dev).CanImport() {
				t.Skip("the device cannot import memory")
			}
			test(t, dev)
		})
	}
}

// pages returns ordinary memory that starts on a page and is full of filler.
func pages(t *testing.T, length int) []byte {
	memory := must(syscall.Mmap(-1, 0, length, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_PRIVATE|syscall.MAP_ANON))
	t.Cleanup(func() { check(t, syscall.Munmap(memory)) })
	copy(memory, bytes.Repeat([]byte{filler}, length))
	return memory
}

// placed lays a frame over memory. A frame of one plane may have a gap after each row.
func placed(memory []byte, l compute.Layout, gap int) compute.Frame {
	f := pixel.FrameIn(memory, l, 1)
	if gap > 0 {
		f.Planes[0] = compute.Plane{Pix: memory, Stride: f.Planes[0].Stride + gap}
	}
	return f
}

func holding(t *testing.T, f, picture compute.Frame) compute.Frame {
	check(t, f.CopyFrom(picture))
	return f
}

func runInto(t *testing.T, p *compute.Program, dst, src compute.Frame) error {
	return p.Run(t.Context(), compute.Frames{compute.Color: dst}, compute.Frames{compute.Color: src})
}

// copied returns the result by way of mapped memory.
func copied(t *testing.T, p *compute.Program, src compute.Frame) (result compute.Frame) {
	withoutImports(func() { result = run(t, p, src, src.Layout) })
	return result
}

// imports counts the frames that a run imports. The program's own buffers must have been made.
func imports(t *testing.T, p *compute.Program, dst, src compute.Frame) int {
	return calls("vkBindBufferMemory", func() { check(t, runInto(t, p, dst, src)) })
}

func TestFramesAreImportedWhereTheyLie(t *testing.T) {
	onBothKinds(t, func(t *testing.T, dev *device.Device) {
		p := loadOn(t, dev, chain("flip"), compute.Options{})
		for _, c := range []struct {
			l                  compute.Layout
			offset, gap        int
			hardware, software int // the imports on each kind of device
		}{
			{largeFloats, 0, 0, 2, 2}, {largeFloats, 4080, 0, 2, 2}, {largeFloats, 16, 48, 2, 1},
			{largeFloats, 4, 0, 0, 0}, {largeFloats, 0, 4, 0, 0},
			{largeBytes, 48, 0, 2, 2}, {largeBytes, 4, 12, 2, 0}, {largeBytes, 1, 0, 0, 0},
			{largeYUV, 16, 0, 2, 2}, {compute.Layout{Size: image.Pt(1602, 880), Format: compute.YUV420}, 0, 0, 0, 0},
			{small, 0, 0, 0, 0},
		} {
			name, picture := fmt.Sprint(c.l.Format, c.l.Size, " at ", c.offset, " with gaps of ", c.gap), noise(c.l, 1)
			length := c.offset + c.l.Bytes() + c.gap*c.l.Size.Y + 100
			in, got, want := pages(t, length), pages(t, length), pages(t, length)
			holding(t, placed(want[c.offset:], c.l, c.gap), copied(t, p, picture))
			src, before := holding(t, placed(in[c.offset:], c.l, c.gap), picture), dev.MemoryUsage()
			count, wanted := imports(t, p, placed(got[c.offset:], c.l, c.gap), src), c.hardware
			if dev.Info().Type == device.Software {
				wanted = c.software
			}
			if count != wanted || dev.MemoryUsage() != before {
				t.Errorf("%s: %d imports, want %d; memory went from %+v to %+v", name, count, wanted, before, dev.MemoryUsage())
			}
			if !bytes.Equal(got, want) {
				t.Errorf("%s: the picture, or the bytes around it, differ", name)
			}
		}
	})
}

func TestImportsLastForOneCall(t *testing.T) {
	onBothKinds(t, func(t *testing.T, dev *device.Device) {
		p, picture := loadOn(t, dev, chain("flip"), compute.Options{}), noise(largeBytes, 1)
		want, objects := copied(t, p, picture), gpu.Of(dev).Usage().Objects
		// Each call that an import makes fails in turn, and then none does.
		for _, failing := range []string{"vkCreateBuffer", "vkAllocateMemory", "vkBindBufferMemory", "vkQueueSubmit", ""} {
			var err error
			got := compute.NewFrame(largeBytes)
			watch(func(command string) vk.Result {
				if command == failing {
					return vk.ErrorOutOfHostMemory
				}
				return vk.Success
			}, func() { err = runInto(t, p, got, picture) })
			if failing == "vkQueueSubmit" {
				wantError(t, err, "vkQueueSubmit")
			} else {
				check(t, err)
				wantSame(t, "without "+failing, got, want, 0)
			}
			if now := gpu.Of(dev).Usage().Objects; now != objects {
				t.Errorf("without %s, %d objects became %d", failing, objects, now)
			}
		}
		dst := compute.Frames{}
		started := must(p.Start(t.Context(), dst, compute.Frames{compute.Color: picture}))
		clear(picture.Planes[0].Pix)
		check(t, started.Wait())
		wantSame(t, "a frame whose input was cleared once it had started", dst[compute.Color], want, 0)
	})
}

func TestAnImportedFrameMayOverlapItsResult(t *testing.T) {
	onBothKinds(t, func(t *testing.T, dev *device.Device) {
		p := loadOn(t, dev, chain("flip"), compute.Options{})
		for _, l := range []compute.Layout{largeBytes, largeFloats} {
			picture := noise(l, 1)
			want := copied(t, p, picture)
			for _, shift := range []int{0, 64 << 10} {
				memory := pages(t, l.Bytes()+shift)
				src, dst := holding(t, placed(memory, l, 0), picture), placed(memory[shift:], l, 0)
				if count := imports(t, p, dst, src); count != 1 {
					t.Errorf("%v: %d imports, want only the input", l.Format, count)
				}
				wantSame(t, fmt.Sprint(l.Format, " moved by ", shift), dst, want, 0)
			}
		}
	})
}

func TestOnlyOrdinaryMemoryIsImported(t *testing.T) {
	onBothKinds(t, func(t *testing.T, dev *device.Device) {
		l := largeBytes
		p, picture := loadOn(t, dev, chain("flip"), compute.Options{}), noise(l, 1)
		want := copied(t, p, picture)
		// Only the last page is read-only.
		readOnly := pages(t, l.Bytes())
		src := holding(t, placed(readOnly, l, 0), picture)
		check(t, syscall.Mprotect(readOnly[(l.Bytes()-1)/os.Getpagesize()*os.Getpagesize():], syscall.PROT_READ))
		file := must(os.Create(filepath.Join(t.TempDir(), "frame")))
		check(t, file.Truncate(int64(l.Bytes())))
		mapped := must(syscall.Mmap(int(file.Fd()), 0, l.Bytes(), syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_SHARED))
		dst := placed(mapped, l, 0)
		if count := imports(t, p, dst, src); count != 0 {
			t.Errorf("%d imports", count)
		}
		wantSame(t, "the file", dst, want, 0)
		check(t, syscall.Munmap(mapped))
		check(t, file.Close())
	})
}

func TestConcurrentCallsMayShareImportedPages(t *testing.T) {
	onBothKinds(t, func(t *testing.T, dev *device.Device) {
		const count = 3
		l := compute.Layout{Size: image.Pt(804, 661)}
		results, picture := pages(t, count*l.Bytes()), noise(l, 1)
		want := copied(t, loadOn(t, dev, chain("flip"), compute.Options{}), picture)
		var running sync.WaitGroup
		for i := range count {
			p, dst := loadOn(t, dev, chain("flip"), compute.Options{}), placed(results[i*l.Bytes():], l, 0)
			running.Go(func() {
				for range 3 {
					clear(dst.Planes[0].Pix)
					if err := runInto(t, p, dst, picture); err != nil {
						t.Error(err)
					}
					wantSame(t, fmt.Sprint("result ", i), dst, want, 0)
				}
			})
		}
		running.Wait()
	})
}
