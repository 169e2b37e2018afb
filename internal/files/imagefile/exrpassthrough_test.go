package imagefile

import (
	"bytes"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/pixel"
)

var withChannels = codec.Request{Color: true, Passthrough: true, KeepChannels: true}

func mirror(size image.Point) []pixel.Move {
	corner := mgl64.Vec2{float64(size.X), 0}
	return []pixel.Move{{Size: size, Origin: corner, Right: mgl64.Vec2{-1, 0}, Down: mgl64.Vec2{0, 1}}}
}

// rewritten keeps a file's other channels through moves that leave its size, and returns what is said to be lost.
func rewritten(t *testing.T, file []byte, moves []pixel.Move) (_ []byte, losses string) {
	t.Helper()
	picture := decodedWith(t, file, withChannels)
	kept := picture.Passthrough.Moved(moves)
	return encoded(t, EXR, picture.Frame, carrying(kept)), strings.Join(kept.Losses(false), "\n")
}

// multipart joins files of scanlines as the parts a, b and so on. Each has its chunks, which may be damaged.
func multipart(parts []exrFile, chunks ...[][]byte) []byte {
	file := appendWords(parts[0].header()[:4], 2|flagMultipart)
	for i, p := range parts {
		p.extra = slices.Concat(
			attribute("name", "string", []byte{'a' + byte(i)}), attribute("type", "string", []byte("scanlineimage")),
			attribute("chunkCount", "int", appendWords(nil, uint32(len(chunks[i])))), p.extra)
		file = append(file, p.header()[8:]...)
	}
	file = append(file, 0)
	start := len(file) + 8*len(slices.Concat(chunks...))
	var body []byte
	for i, own := range chunks {
		for _, chunk := range own {
			file = le.AppendUint64(file, uint64(start+len(body)))
			body = append(appendWords(body, uint32(i)), chunk...)
		}
	}
	return append(file, body...)
}

func TestMovedChannelsKeepEveryBit(t *testing.T) {
	// The channels' names put them after R in each line, and random bits include NaNs with payloads.
	e := exrFile{channels: "R f:float h id:uint", data: image.Rect(0, 0, 300, 4)}
	chunks, random := e.chunks(), rand.NewChaCha8([32]byte{})
	for _, chunk := range chunks {
		_, _ = random.Read(chunk[8+2*300:]) // it never fails
	}
	got, _ := rewritten(t, e.around(chunks), mirror(e.data.Size()))
	for y, chunk := range chunks {
		want, rest := slices.Clone(chunk[:8+2*300]), chunk[8+2*300:]
		for _, size := range []int{4, 2, 4} {
			for x := 299; x >= 0; x-- {
				want = append(want, rest[x*size:][:size]...)
			}
			rest = rest[300*size:]
		}
		if !bytes.Contains(got, want) {
			t.Errorf("line %d is not the mirror of its samples", y)
		}
	}
}

func TestASubsampledChannelFollowsAtFullSize(t *testing.T) {
	window := image.Rect(-2, 2, 4, 4)
	color, halved := exrFile{channels: "R", data: window}, exrFile{channels: "c", data: window, sampling: 2}
	line := slices.Concat(appendWords(nil, 2, 6), []byte{0, 0x3c, 0, 0x40, 0, 0x42}) // 1, 2 and 3
	file := multipart([]exrFile{color, halved}, color.chunks(), [][]byte{line, appendWords(nil, 3, 0)})
	got, losses := rewritten(t, file, mirror(window.Size()))
	want := floatFrame(window.Size(), pixel.Gray32F, func(_, x, _ int) float32 { return float32(3 - x/2) })
	wantSame(t, decodedWith(t, got, codec.Request{Channel: "b.c"}).Data, want)
	if losses != "" {
		t.Errorf("got the warning %q", losses)
	}
}

func TestPartsThatCannotBeDecoded(t *testing.T) {
	color, payload := exrFile{channels: "R"}, []byte("opaque")
	deepSizes, deep := appendWords(nil, 0, 2, 0, 4, 0, 4, 0), attribute("type", "string", []byte("deepscanline"))
	for name, c := range map[string]struct {
		part  exrFile
		chunk []byte
	}{
		"HTJ2K": {exrFile{channels: "Z", compression: 10}, appendWords(nil, 0, 6)},
		"deep":  {exrFile{channels: "Z", data: image.Rect(0, 0, 7, 1), extra: deep}, deepSizes},
	} {
		chunk := slices.Concat(c.chunk, payload)
		file := multipart([]exrFile{color, c.part}, color.chunks(), [][]byte{chunk})
		got, losses := rewritten(t, file, nil)
		if again, _ := rewritten(t, got, nil); !bytes.Contains(again, chunk) || losses != "" {
			t.Errorf("a %s part is not copied: %q", name, losses)
		}
		got, losses = rewritten(t, file, mirror(smallSize))
		if bytes.Contains(got, payload) || !strings.HasSuffix(losses, "dropped: b") {
			t.Errorf("a %s part that cannot move gives the warning %q", name, losses)
		}
		wantSame(t, decoded(t, got).Frame, decoded(t, file).Frame)
	}
}

func TestADamagedPartLeavesTheColor(t *testing.T) {
	color, depth := exrFile{channels: "R"}, exrFile{channels: "Z"}
	file := multipart([]exrFile{color, depth}, color.chunks(), depth.chunks())
	got, losses := rewritten(t, file[:len(file)-1], nil)
	wantSame(t, decoded(t, got).Frame, decoded(t, file).Frame)
	if !strings.Contains(losses, "the other channels can't be read") {
		t.Errorf("got the warning %q", losses)
	}
}

func TestAFarDataWindowIsCutToThePicture(t *testing.T) {
	e := exrFile{channels: "R Z", data: image.Rect(90000, 0, 90007, 5), display: image.Rectangle{Max: smallSize}}
	kept, result := decodedWith(t, e.bytes(), withChannels).Passthrough, floatFrame(smallSize, pixel.RGBA16F, opaquePattern)
	wantSame(t, decoded(t, encoded(t, EXR, result, carrying(kept))).Frame, result)
}

func TestEXRTiming(t *testing.T) {
	rate := func(kind string, words ...uint32) []byte {
		return attribute("framesPerSecond", kind, appendWords(nil, words...))
	}
	timecode := func(word uint32) []byte { return attribute("timeCode", "timecode", appendWords(nil, word, 0)) }
	for _, c := range []struct {
		attribute []byte
		rate      float64
		timecode  string
	}{
		{rate("rational", 30000, 1001), 30000. / 1001, ""},
		{rate("int", 24), 24, ""},
		{rate("float", math.Float32bits(12.5)), 12.5, ""},
		{rate("rational", 24, 0), 0, ""},
		{rate("rational", 0, 0), 0, ""},
		{rate("rational", 24), 0, ""},
		{timecode(0x10000000), 0, "10:00:00:00"},
		{timecode(0x23595929 | 0xc08080c0), 0, "23:59:59;29"},
		{timecode(0x0000000f), 0, ""},
		{attribute("timeCode", "string", []byte("01:02:03:04")), 0, "01:02:03:04"},
	} {
		got := decoded(t, exrFile{channels: "R", extra: c.attribute}.bytes())
		if got.FrameRate != c.rate || got.Timecode != c.timecode {
			t.Errorf("%q gives %v and %q, want %v and %q", c.attribute, got.FrameRate, got.Timecode, c.rate, c.timecode)
		}
	}
}

func TestNoAttributeShowsTheOldPicture(t *testing.T) {
	old := strings.Repeat("OLD!", 16)
	e := exrFile{channels: "R", extra: slices.Concat(
		attribute("small", "preview", append(appendWords(nil, 4, 4), old...)),
		attribute("Exif:JpgFromRaw", "opaque", []byte("\xff\xd8\xff\xe0"+old)),
		attribute("xmp", "string", []byte("<xmpGImg:image>/9j/4AAQ"+old)),
		attribute("owner", "string", []byte("Ada")),
	)}
	q := withChannels
	q.KeepMetadata = true
	picture := decodedWith(t, e.bytes(), q)
	got := string(encoded(t, EXR, picture.Frame, carrying(picture.Passthrough)))
	if strings.Contains(got, old) || !strings.Contains(got, "Ada") {
		t.Errorf("got the file %q", got)
	}
}
