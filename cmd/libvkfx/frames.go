//go:build cgo

package main

// #include "support.h"
import "C"

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"math"
	"unsafe"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/pixel"
)

var (
	formats = []compute.Format{
		C.VKFX_FORMAT_RGBA8: compute.RGBA8, C.VKFX_FORMAT_BGRA8: compute.BGRA8,
		C.VKFX_FORMAT_RGB8: compute.RGB8, C.VKFX_FORMAT_RGBA16: compute.RGBA16,
		C.VKFX_FORMAT_RGBA16F: compute.RGBA16F, C.VKFX_FORMAT_RGBA32F: compute.RGBA32F,
		C.VKFX_FORMAT_GRAY32F: compute.Gray32F, C.VKFX_FORMAT_GRAY: compute.Gray,
		C.VKFX_FORMAT_YUV420: compute.YUV420, C.VKFX_FORMAT_YUV422: compute.YUV422,
		C.VKFX_FORMAT_YUV444: compute.YUV444, C.VKFX_FORMAT_NV12: compute.NV12, C.VKFX_FORMAT_P010: compute.P010,
	}
	alphas = []compute.Alpha{
		C.VKFX_ALPHA_DEFAULT: compute.Straight, C.VKFX_ALPHA_STRAIGHT: compute.Straight,
		C.VKFX_ALPHA_PREMULTIPLIED: compute.Premultiplied, C.VKFX_ALPHA_DATA: compute.DataAlpha,
		C.VKFX_ALPHA_OPAQUE: compute.Opaque,
	}
	matrices = []compute.Matrix{
		C.VKFX_MATRIX_BT601: compute.BT601, C.VKFX_MATRIX_BT709: compute.BT709, C.VKFX_MATRIX_BT2020: compute.BT2020,
	}
)

func layoutOf(f *C.vkfx_frame) (l compute.Layout, err error) {
	l = compute.Layout{
		Size: image.Pt(int(f.width), int(f.height)), Format: constant(formats, f.format, "format", &err),
		Alpha:       constant(alphas, f.alpha, "kind of alpha", &err),
		Transfer:    constant(transfers, f.transfer, "transfer", &err),
		Primaries:   constant(primaries, f.primaries, "set of primaries", &err),
		Nits:        nitsOf(f.white_nits, f.peak_nits),
		MotionScale: [2]float32{float32(f.motion_scale[0]), float32(f.motion_scale[1])},
		YUV:         compute.YUV{Bits: int(f.bits), FullRange: f.full_range != 0, Matrix: constant(matrices, f.matrix, "matrix", &err)},
	}
	if wrong := pixel.Check(l); err == nil && wrong != nil {
		err = wrongf("%v", wrong)
	}
	return l, err
}

// planesOf returns the host's own memory.
func planesOf(f *C.vkfx_frame, l compute.Layout) (planes [3]compute.Plane, err error) {
	shapes, _ := pixel.Planes(l, 1)
	var start unsafe.Pointer
	for i, s := range shapes {
		if s.Rows == 0 {
			break
		}
		if f.planes[i] == nil && i > 0 {
			start = unsafe.Add(start, planes[i-1].Stride*shapes[i-1].Rows)
		} else {
			start = f.planes[i]
		}
		stride := cmp.Or(int(f.strides[i]), s.Width)
		if start == nil || stride < s.Width || stride > math.MaxInt32 {
			return planes, wrongf("plane %d is null, or its stride of %d does not suit rows of %d bytes", i, stride, s.Width)
		}
		planes[i] = compute.Plane{Pix: unsafe.Slice((*byte)(start), stride*(s.Rows-1)+s.Width), Stride: stride}
	}
	return planes, nil
}

const maxInputs = 256

// gather fills a map from an array of structs, each of which read turns into a name and a value.
func gather[S, V any](into map[string]V, first *S, count C.size_t, known names, read func(S) (*C.char, V, error)) error {
	clear(into)
	if count > maxInputs {
		return wrongf("%d inputs are past the limit of %d", count, maxInputs)
	}
	for i := range int(count) {
		s, err := given(first, i)
		if err != nil {
			return err
		}
		if err := enter(into, s, known, read); err != nil {
			return err
		}
	}
	return nil
}

// gatherOutputs is gather for structs that each point to the next.
func gatherOutputs[S, V any](into map[string]V, first *S, next func(S) *S, known names, read func(S) (*C.char, V, error)) error {
	clear(into)
	for at := first; at != nil || len(into) == 0; {
		s, err := given(at, 0)
		if err != nil {
			return err
		}
		if err := enter(into, s, known, read); err != nil {
			return err
		}
		at = next(s)
	}
	return nil
}

// enter adds one struct to a map. A name that repeats is an error, which also ends a list that loops.
func enter[S, V any](into map[string]V, s S, known names, read func(S) (*C.char, V, error)) error {
	name, value, err := read(s)
	if err != nil {
		return fmt.Errorf("%q: %w", known.of(name), err)
	}
	if _, repeats := into[known.of(name)]; repeats {
		return wrongf("%q is given twice", known.of(name))
	}
	into[known.of(name)] = value
	return nil
}

func gatherFrames(into [2]compute.Frames, known names, output, first *C.vkfx_frame, count C.size_t) error {
	next := func(f C.vkfx_frame) *C.vkfx_frame { return f.next_output }
	return cmp.Or(gatherOutputs(into[outputs], output, next, known, outputFrameOf),
		gather(into[inputs], first, count, known, frameOf))
}

func frameOf(f C.vkfx_frame) (name *C.char, frame compute.Frame, err error) {
	if frame.Layout, err = layoutOf(&f); err == nil {
		frame.Planes, err = planesOf(&f, frame.Layout)
	}
	return f.name, frame, err
}

func outputFrameOf(f C.vkfx_frame) (*C.char, compute.Frame, error) {
	name, frame, err := frameOf(f)
	if frame.Alpha == compute.Opaque {
		frame.Alpha = compute.OverBlack
	}
	return name, frame, err
}

//export vkfx_program_measure
func vkfx_program_measure(h *C.vkfx_program, first *C.const_frame, count C.size_t, width, height *C.uint32_t) C.vkfx_result {
	return withLock(h, func(p *programObject) error {
		layouts := compute.Layouts{}
		if err := gather(layouts, first, count, p.names, func(f C.vkfx_frame) (*C.char, compute.Layout, error) {
			l, err := layoutOf(&f)
			return f.name, l, err
		}); err != nil {
			return err
		}
		results, err := p.Outputs(layouts)
		if err != nil {
			return err
		}
		size := results[compute.Color].Size
		return cmp.Or(put(width, C.uint32_t(size.X)), put(height, C.uint32_t(size.Y)))
	})
}

//export vkfx_program_run
func vkfx_program_run(h *C.vkfx_program, output, first *C.const_frame, count C.size_t) C.vkfx_result {
	return withLock(h, func(p *programObject) error {
		dst, src := p.frames[outputs], p.frames[inputs]
		// The host may free its memory, which Go must then not point to.
		defer clear(dst)
		defer clear(src)
		if err := gatherFrames(p.frames, p.names, output, first, count); err != nil {
			return err
		}
		return p.Run(context.Background(), dst, src)
	})
}
