package exr

import (
	"image"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/vkfx/vkfx/internal/files/codec"
)

// attribute is a value as it is stored, and the name of its type.
type attribute struct {
	kind  string
	value []byte
}

// attributes is one part's header.
type attributes map[string]attribute

// inAnyCase also finds another spelling of a name, since OpenImageIO writes FramesPerSecond with a capital.
func (a attributes) inAnyCase(name string) attribute {
	if found, ok := a[name]; ok {
		return found
	}
	for _, other := range slices.Sorted(maps.Keys(a)) {
		if strings.EqualFold(other, name) {
			return a[other]
		}
	}
	return attribute{}
}

func (a attributes) appendTo(out []byte) []byte {
	for _, name := range slices.Sorted(maps.Keys(a)) {
		out = append(out, name+"\x00"+a[name].kind+"\x00"...)
		out = append(appendWords(out, len(a[name].value)), a[name].value...)
	}
	return append(out, 0)
}

func appendWords(out []byte, words ...int) []byte {
	for _, word := range words {
		out = le.AppendUint32(out, uint32(word))
	}
	return out
}

func floatAttribute(v float32) attribute {
	return attribute{"float", le.AppendUint32(nil, math.Float32bits(v))}
}

// float returns the nth float of the value, or 0 if there is none.
func (a attribute) float(n int) float32 {
	if len(a.value) < 4*(n+1) {
		return 0
	}
	return math.Float32frombits(le.Uint32(a.value[4*n:]))
}

func windowAttribute(r image.Rectangle) attribute {
	return attribute{"box2i", appendWords(nil, r.Min.X, r.Min.Y, r.Max.X-1, r.Max.Y-1)}
}

// parseWindow reads two corners, which are both inside the window.
func parseWindow(what string, box []byte, sideLimit int) (image.Rectangle, error) {
	var v [4]int64
	for i := range v {
		v[i] = int64(int32(le.Uint32(box[4*i:])))
	}
	if err := codec.CheckSize(what, v[2]-v[0]+1, v[3]-v[1]+1, sideLimit); err != nil {
		return image.Rectangle{}, err
	}
	return image.Rect(int(v[0]), int(v[1]), int(v[2]+1), int(v[3]+1)), nil
}
