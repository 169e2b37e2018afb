package imagefile

import (
	"bytes"
	"image"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/pixel"
)

func TestEXRFromTheReferenceLibrary(t *testing.T) {
	size := image.Pt(37, 45)
	for _, name := range []string{"lines_piz", "tiles_piz", "tiles_rle", "tiles_zip_mip", "tiles_zip_rip"} {
		t.Run(name, func(t *testing.T) {
			file := readFile(t, "testdata", name+".exr")
			got := decoded(t, file)
			wantSame(t, got.Frame, floatFrame(size, pixel.RGBA16F, pattern))
			wantSame(t, got.Data, floatFrame(size, pixel.Gray32F, plane(4)))
			if want := []string{"A", "B", "G", "R", "Z", "id"}; !slices.Equal(got.ChannelNames, want) {
				t.Errorf("got the channels %q", got.ChannelNames)
			}
			ids := floatFrame(size, pixel.Gray32F, func(_, x, y int) float32 { return 8 * pattern(5, x, y) })
			wantSame(t, decodedWith(t, file, codec.Request{Channel: "id"}).Data, ids)
			// A channel that is asked for twice must be transformed once.
			twice := decodedWith(t, file, codec.Request{Color: true, Channel: "G"})
			wantSame(t, twice.Data, floatFrame(size, pixel.Gray32F, plane(1)))
		})
	}
}

func TestPIZWithManyValuesAndWithOne(t *testing.T) {
	black := func(int) uint16 { return 0 }
	for name, bits := range map[string]func(int) uint16{"wide_piz.exr": wideBits, "black_piz.exr": black} {
		got := decoded(t, readFile(t, "testdata", name)).Frame
		want := codec.NewFrame(got.Size, pixel.RGBA16F, pixel.Opaque)
		for i := range got.Size.X * got.Size.Y {
			le.PutUint64(codec.Pix(want)[8*i:], uint64(bits(i))*0x0001_0001_0001|halfOne<<48)
		}
		wantSame(t, got, want)
	}
}

func TestEXRWindowsTilesAndLineOrders(t *testing.T) {
	data := image.Rect(-4, 3, 9, 14)
	for name, display := range map[string]image.Rectangle{
		"same":     data,
		"overscan": image.Rect(1, 8, 5, 10),
		"border":   image.Rect(-9, -2, 12, 20),
		"corner":   image.Rect(2, -5, 15, 7),
		"apart":    image.Rect(20, 3, 24, 9),
	} {
		t.Run(name, func(t *testing.T) {
			windowed := func(value pixels) pixels {
				return func(c, x, y int) float32 {
					p := image.Pt(x, y).Add(display.Min)
					if !p.In(data) {
						return 0
					}
					return value(c, p.X-data.Min.X, p.Y-data.Min.Y)
				}
			}
			for _, tile := range []image.Point{{}, {4, 3}, {1, 1}, {1 << 30, 1 << 30}} {
				for _, backwards := range []bool{false, true} {
					file := exrFile{channels: "R G B A Z:float", data: data, display: display}
					file.tile, file.backwards = tile, backwards
					got := decoded(t, file.bytes())
					wantSame(t, got.Frame, floatFrame(display.Size(), pixel.RGBA16F, windowed(pattern)))
					wantSame(t, got.Data, floatFrame(display.Size(), pixel.Gray32F, windowed(plane(4))))
				}
			}
			got := decoded(t, exrFile{channels: "R G B", data: data, display: display}.bytes())
			wantSame(t, got.Frame, floatFrame(display.Size(), pixel.RGBA16F, func(c, x, y int) float32 {
				if c == alpha {
					return 1
				}
				return windowed(pattern)(c, x, y)
			}))
		})
	}
}

const none = -1

func TestEXRChoiceOfColor(t *testing.T) {
	for _, c := range []struct {
		channels, layer string
		format          pixel.Format
		want            [4]int // places in channels
	}{
		{"R G B other.R id:uint", "", pixel.RGBA16F, [4]int{0, 1, 2, none}},
		{"R G:float B A", "", pixel.RGBA32F, [4]int{0, 1, 2, 3}},
		{"R G B A:float", "", pixel.RGBA32F, [4]int{0, 1, 2, 3}},
		{"B R", "", pixel.RGBA16F, [4]int{1, none, 0, none}},
		{"Y A", "", pixel.RGBA16F, [4]int{0, 0, 0, 1}},
		{"Y G", "", pixel.RGBA16F, [4]int{none, 1, none, none}},
		{"R left.R left.A", "left", pixel.RGBA16F, [4]int{1, none, none, 2}},
		{"R ao.Y", "ao", pixel.RGBA16F, [4]int{1, 1, 1, none}},
		{"Z a.red a.green a.blue a.alpha", "", pixel.RGBA16F, [4]int{1, 2, 3, 4}},
		{"Composite.Combined.R ViewLayer.Combined.R", "", pixel.RGBA16F, [4]int{1, none, none, none}},
		{"Main.AO.R Main.Combined.R", "", pixel.RGBA16F, [4]int{1, none, none, none}},
		{"N.X N.Y N.Z beauty.G", "", pixel.RGBA16F, [4]int{none, 3, none, none}},

		// After a colon comes the name of the vectors that are wanted.
		{"R Main.Normal.X Main.Normal.Y Main.Normal.Z", ":normal", pixel.RGBA16F, [4]int{1, 2, 3, none}},
		{"R N.X N.Y N.Z", "N:normal", pixel.RGBA16F, [4]int{1, 2, 3, none}},
		{"X Y Z", ":normal", pixel.RGBA16F, [4]int{0, 1, 2, none}},
		{"R G B Z", ":normal", pixel.RGBA16F, [4]int{0, 1, 2, none}},
	} {
		t.Run(c.channels, func(t *testing.T) {
			q := codec.Request{Color: true}
			q.Layer, q.Vectors, _ = strings.Cut(c.layer, ":")
			got := decodedWith(t, exrFile{channels: c.channels}.bytes(), q)
			wantSame(t, got.Frame, floatFrame(smallSize, c.format, func(component, x, y int) float32 {
				switch {
				case c.want[component] != none:
					return pattern(c.want[component], x, y)
				case component == alpha:
					return 1
				}
				return 0
			}))
			wantSame(t, got.Data, noFrame)
		})
	}
}

func TestEXRChoiceOfDepth(t *testing.T) {
	for _, c := range []struct {
		channels       string
		q              codec.Request
		want, warnings int
	}{
		{"Z", codec.Request{}, 0, 0},
		{"R Z left.R left.Z", codec.Request{}, 1, 0},
		{"R Z left.R left.Z", codec.Request{Layer: "left"}, 3, 0},
		{"R Z left.R", codec.Request{Layer: "left"}, 1, 0},
		{"R Z depth.Z", codec.Request{}, 1, 0},
		{"R depth.Z", codec.Request{}, 1, 0},
		{"R Depth.V", codec.Request{}, 1, 0},
		{"a.R b.R Z", codec.Request{}, 2, 0},
		{"V.Combined.R V.Mist.Z V.Normal.X V.Normal.Z V.Depth.Z", codec.Request{}, 4, 0},
		{"a.Combined.R a.Depth.Z b.Combined.R b.Depth.Z", codec.Request{Layer: "b.Combined"}, 3, 0},
		{"R Z mist.Z", codec.Request{Channel: "mist.Z"}, 2, 0},
		{"R a.Depth.Z b.Depth.Z", codec.Request{}, none, 1},
		{"R mist.Z N.X N.Y N.Z", codec.Request{}, none, 0},
		{"R depth.R", codec.Request{}, none, 0},
		{"R G B A", codec.Request{}, none, 0},
		{"Y", codec.Request{}, none, 0},
	} {
		t.Run(c.channels, func(t *testing.T) {
			c.q.Depth = true
			got := decodedWith(t, exrFile{channels: c.channels}.bytes(), c.q)
			if codec.Pix(got.Frame) != nil || len(got.Warnings) != c.warnings {
				t.Errorf("got colour %v and warnings %q", codec.Pix(got.Frame) != nil, got.Warnings)
			}
			if c.want != none {
				wantSame(t, got.Data, floatFrame(smallSize, pixel.Gray32F, plane(c.want)))
			} else {
				wantSame(t, got.Data, noFrame)
			}
		})
	}
}

func TestEXRListsWhatThereIs(t *testing.T) {
	for _, c := range []struct {
		channels string
		q        codec.Request
		want     string
	}{
		{"R a.R b.c.Z", codec.Request{Layer: "x"}, `no layer "x"; the file's layers are a, b.c`},
		{"R", codec.Request{Layer: "x"}, "no named layers"},
		{"a.R b.Y c.Z", everything, "choose one of a, b"},
		{"R N.X N.Y", codec.Request{Layer: "N", Color: true}, `layer "N" has no colour; its channels are N.X, N.Y`},
		{"Z", everything, "no colour; its channels are Z"},
		{"R Z two\nlines", codec.Request{Channel: "z"}, `no channel "z"; the file's channels are R, Z, "two\nlines"`},
	} {
		wantRefusal(t, exrFile{channels: c.channels}.bytes(), c.q, c.want)
	}
	if got := codec.List(slices.Repeat([]string{"a"}, 150)); !strings.HasSuffix(got, "a and 50 more") {
		t.Errorf("a long list is %q", got)
	}
}

func TestEXRRefusesByName(t *testing.T) {
	for want, file := range map[string]exrFile{
		"HTJ2K":                {channels: "R", compression: 10},
		"number 77":            {channels: "R", compression: 77},
		"deep":                 {flags: flagDeep},
		"unknown features":     {flags: 1 << 20},
		"version 3":            {flags: 1},
		"no tiles attribute":   {flags: flagTiled},
		"tiles have no pixels": {channels: "R", tile: image.Pt(4, 0)},
		"does not fit":         {channels: "Y RY BY", sampling: 2},
		"two channels":         {channels: "R R"},
		"unknown type":         {channels: "R:bad"},
		"no channels":          {},
		"malformed":            {extra: attribute("channels", "chlist", []byte("R\x00\x01"))},
		"wrong type or size":   {extra: attribute("dataWindow", "box2i", []byte{1})},
		"has no pixels":        {extra: attribute("dataWindow", "box2i", appendWords(nil, 5, 5, 1, 1))},
		"has no end":           {extra: attribute(strings.Repeat("n", 256), "int", nil)},
	} {
		wantRefusal(t, file.header(), everything, want)
	}
}

func TestEXRWarnsOfPrimariesThatSpanNothing(t *testing.T) {
	for warnings, xy := range [][]float32{
		{0.713, 0.293, 0.165, 0.83, 0.128, 0.044, 0.32168, 0.33767},
		{0.1, 0.1, 0.2, 0.2, 0.3, 0.3, 0.3, 0.3},
	} {
		var value []byte
		for _, v := range xy {
			value = le.AppendUint32(value, math.Float32bits(v))
		}
		file := exrFile{channels: "R", extra: attribute("chromaticities", "chromaticities", value)}
		if got := decoded(t, file.bytes()).Warnings; len(got) != warnings {
			t.Errorf("primaries %v give warnings %q", xy, got)
		}
	}
}

func TestEXRDamagedChunks(t *testing.T) {
	plain := exrFile{channels: "R"}
	swapped := plain.chunks()
	slices.Reverse(swapped)
	wantRefusal(t, plain.around(swapped), everything, "not where its table says")

	unfinished := plain.bytes()
	clear(unfinished[len(plain.header()):][:8])
	wantRefusal(t, unfinished, everything, "cut off")

	badChecksum := encoded(t, EXR, floatFrame(image.Pt(40, 40), pixel.RGBA16F, pattern))
	badChecksum[len(badChecksum)-1]++
	wantRefusal(t, badChecksum, everything, "the pixels from 0,32 are not valid ZIP data")

	for method, want := range []string{"wrong size", "valid RLE", "valid ZIPS", "valid ZIP", "valid PIZ"} {
		file := exrFile{channels: "R", data: image.Rect(0, 0, 9, 1), compression: byte(method)}
		chunk := append(appendWords(nil, 0, 6), bytes.Repeat([]byte{7}, 6)...)
		wantRefusal(t, file.around([][]byte{chunk}), everything, want)
	}
}
