package libav

import (
	"cmp"
	"errors"
	"image"
	"unsafe"

	"github.com/vkfx/vkfx/internal/surface"
	"github.com/vkfx/vkfx/internal/vk"
)

// A Frame is an AVFrame. If it is on the device, it is a [surface.Surface].
type Frame struct {
	lib *library
	own pointer
}

var errNoMemory = errors.New("FFmpeg is out of memory")

func (l *library) frameOf(own pointer) (*Frame, error) {
	if own == nil {
		return nil, errNoMemory
	}
	return &Frame{l, own}, nil
}

// Release implements [surface.Surface]. A pool's next user of the images waits for their semaphores.
// It may be called again.
func (f *Frame) Release() { f.lib.freeFrame(&f.own) }

// pool returns the frame's AVHWFramesContext, or nil if it is in system memory.
func (f *Frame) pool() pointer {
	if *f.lib.frameFormat.of(f.own) != f.lib.vulkanFormat {
		return nil
	}
	return *f.lib.bufferData.of(*f.lib.framePool.of(f.own))
}

// corner is where the picture starts. A decoder crops a frame on the device only at its right and bottom.
func (f *Frame) corner() image.Point {
	return image.Pt(*f.lib.frameCropLeft.of(f.own), *f.lib.frameCropTop.of(f.own))
}

// Use implements [surface.Surface], by AVVkFrame's protocol.
func (f *Frame) Use(layout vk.ImageLayout, submit func(surface.Images) error) error {
	l, pool := f.lib, f.pool()
	own, state := *l.poolVulkan.of(pool), l.frameData.of(f.own)[0]
	return locked(*l.poolLockFrame.of(own), *l.poolUnlockFrame.of(own), func() error {
		images := surface.Images{Size: image.Pt(int(*l.poolWidth.of(pool)), int(*l.poolHeight.of(pool))), Corner: f.corner()}
		layouts, values := l.imageLayouts.of(state), l.imageValues.of(state)
		for i, handle := range l.imageHandles.of(state)[:len(images.Each)] {
			if handle != 0 {
				images.Count++
				images.Each[i] = surface.Image{
					Handle: vk.Image(handle), Layout: vk.ImageLayout(layouts[i]),
					Semaphore: vk.Semaphore(l.imageSemaphores.of(state)[i]), Value: values[i],
				}
			}
		}
		if err := submit(images); err != nil {
			return err
		}
		for i := range images.Count {
			layouts[i] = int32(layout)
			values[i]++
		}
		// The semaphores order every access, and no access of this queue's need be valid on the next user's.
		clear(unsafe.Slice(l.imageAccess.of(state), l.accessBytes))
		return nil
	}, uintptr(pool), uintptr(state))
}

// A FrameInfo describes a decoded frame. Names are FFmpeg's.
type FrameInfo struct {
	Time        int64 // in its stream's time base, or the least int64 if it has none
	OnDevice    bool
	PixelFormat string
	Size        image.Point
	Aspect      [2]int

	Interlaced, TopFirst               bool
	Range, Matrix, Primaries, Transfer string
	SideData                           []string
}

func (f *Frame) describe() FrameInfo {
	l, own := f.lib, f.own
	format, flags := *l.frameFormat.of(own), *l.frameFlags.of(own)
	if pool := f.pool(); pool != nil {
		format = *l.poolSamples.of(pool)
	}
	info := FrameInfo{
		Time: *l.frameBestTime.of(own), OnDevice: f.pool() != nil, PixelFormat: l.formatName(format),
		Size:       image.Pt(int(*l.frameWidth.of(own)), int(*l.frameHeight.of(own))).Sub(f.corner()),
		Interlaced: flags&l.interlaced != 0, TopFirst: flags&l.topFieldFirst != 0,
		Range: l.rangeName(*l.frameRange.of(own)), Matrix: l.matrixName(*l.frameMatrix.of(own)),
		Primaries: l.primariesName(*l.framePrimaries.of(own)), Transfer: l.transferName(*l.frameTransfer.of(own)),
	}
	for _, data := range unsafe.Slice(*l.frameSideData.of(own), *l.frameSideDataCount.of(own)) {
		info.SideData = append(info.SideData, l.sideDataName(*l.sideDataType.of(data)))
	}
	return info
}

// Download returns the picture's samples with no padding, in the memory of into if that has room.
func (f *Frame) Download(into []byte) ([]byte, error) {
	l, from := f.lib, f.own
	if f.pool() != nil {
		copied, err := l.frameOf(l.newFrame())
		if err != nil {
			return nil, err
		}
		defer copied.Release()
		from = copied.own
		err = cmp.Or(l.check(l.transferFrame(from, f.own, 0)), l.check(l.copyProperties(from, f.own)))
		if err != nil {
			return nil, err
		}
		if err := l.check(l.applyCropping(from, l.cropUnaligned)); err != nil {
			return nil, err
		}
	}
	format, width, height := *l.frameFormat.of(from), *l.frameWidth.of(from), *l.frameHeight.of(from)
	length := l.pictureBytes(format, width, height, 1)
	if err := l.check(length); err != nil {
		return nil, err
	}
	into = append(into[:0], make([]byte, length)...)
	return into, l.check(l.copyPicture(&into[0], length, l.frameData.of(from), l.frameStrides.of(from), format, width, height, 1))
}
