package pixel

import (
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"reflect"
	"slices"
)

// FrameOf returns a Go image as a frame: [RGBA16] if it has 16 bits a channel,
// and else [RGBA8]. An [image.NRGBA] or [image.RGBA] shares its pixels.
func FrameOf(img image.Image) (Frame, error) {
	if v := reflect.ValueOf(img); img == nil || v.Kind() == reflect.Pointer && v.IsNil() {
		return Frame{}, errors.New("the image is nil")
	}
	bounds := img.Bounds()
	if err := CheckSize(bounds.Size()); err != nil {
		return Frame{}, err
	}
	f := Frame{Layout: Layout{Size: bounds.Size()}}
	switch img := img.(type) {
	case *image.NRGBA:
		f.Planes[0] = Plane{img.Pix, img.Stride}
	case *image.RGBA:
		f.Alpha, f.Planes[0] = Premultiplied, Plane{img.Pix, img.Stride}
	case *image.NRGBA64:
		f.Format, f.Planes[0] = RGBA16, Plane{img.Pix, img.Stride}
	case *image.RGBA64:
		f.Format, f.Alpha, f.Planes[0] = RGBA16, Premultiplied, Plane{img.Pix, img.Stride}
	default:
		var plain draw.Image
		switch img.ColorModel() {
		case color.Gray16Model, color.Alpha16Model, color.NRGBA64Model, color.RGBA64Model:
			plain = image.NewNRGBA64(bounds)
		default:
			plain = image.NewNRGBA(bounds)
		}
		draw.Draw(plain, bounds, img, bounds.Min, draw.Src)
		return FrameOf(plain)
	}
	if err := CheckFrame(f); err != nil {
		return Frame{}, err
	}
	if f.Format == RGBA16 {
		f.Planes[0] = swapped(f.Planes[0], f.Size)
	}
	if img.(interface{ Opaque() bool }).Opaque() {
		f.Alpha = Opaque
	}
	return f, nil
}

// LimitToAlpha clamps an unpadded premultiplied frame's colour to its alpha, as
// Go's images require. It is where straight colour would have been clamped to 1.
func LimitToAlpha(f Frame) {
	if f.Alpha != Premultiplied {
		return
	}
	le := binary.LittleEndian
	for p := range slices.Chunk(f.Planes[0].Pix, 4*SampleBytes(f.Layout)) {
		for c := range 3 {
			if f.Format == RGBA16 {
				le.PutUint16(p[2*c:], min(le.Uint16(p[2*c:]), le.Uint16(p[6:])))
			} else {
				p[c] = min(p[c], p[3])
			}
		}
	}
}

// Image returns an [RGBA8] frame as a Go image that shares its pixels, or an
// [RGBA16] frame as a copy. Other formats have no Go image. A premultiplied frame
// may hold colour above its alpha, which Go's packages misread: ask for [Straight].
func (f Frame) Image() (image.Image, error) {
	if err := CheckFrame(f); err != nil {
		return nil, err
	}
	p, bounds := f.Planes[0], image.Rectangle{Max: f.Size}
	if f.Format == RGBA16 {
		p = swapped(p, f.Size)
	}
	switch premultiplied := f.Alpha == Premultiplied; {
	case f.Format == RGBA8 && premultiplied:
		return &image.RGBA{Pix: p.Pix, Stride: p.Stride, Rect: bounds}, nil
	case f.Format == RGBA8:
		return &image.NRGBA{Pix: p.Pix, Stride: p.Stride, Rect: bounds}, nil
	case f.Format == RGBA16 && premultiplied:
		return &image.RGBA64{Pix: p.Pix, Stride: p.Stride, Rect: bounds}, nil
	case f.Format == RGBA16:
		return &image.NRGBA64{Pix: p.Pix, Stride: p.Stride, Rect: bounds}, nil
	}
	return nil, fmt.Errorf("a %v frame is not a Go image: ask for an RGBA8 or RGBA16 output", f.Format)
}

// swapped copies 16-bit RGBA into the other byte order. Go's images are big-endian.
func swapped(src Plane, size image.Point) Plane {
	dst := Plane{make([]byte, 8*size.X*size.Y), 8 * size.X}
	for y := range size.Y {
		from, to := src.Pix[y*src.Stride:], dst.Pix[y*dst.Stride:]
		for i := 0; i < dst.Stride; i += 2 {
			binary.LittleEndian.PutUint16(to[i:], binary.BigEndian.Uint16(from[i:]))
		}
	}
	return dst
}
