package exr

import (
	"encoding/binary"
	"fmt"
	"image"
	"maps"
	"slices"
	"strings"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/files/exr/compress"
	"github.com/vkfx/vkfx/internal/pixel"
)

// Compressions names those that are written, which are lossless, in the order of [compress.Method].
var Compressions = []string{"none", "rle", "zips", "zip", "piz"}

// methodFor is the compression of that name, or else the one that a part was read with. A lossy one is
// never used again, since it would change the bits of every channel.
func methodFor(name string, read compress.Method) compress.Method {
	if named := slices.Index(Compressions, name); named >= 0 {
		return compress.Method(named)
	}
	if read <= compress.PIZ {
		return read
	}
	return compress.ZIP
}

// Encode writes scanlines of the frame's own sample type. Gray32F becomes the channel Y. It holds the
// compressed chunks in memory, as their offsets come first, so only an error of w leaves part of a file.
func Encode(w *codec.Writer, o *codec.Output) error {
	l, err := newLayout(o)
	if err != nil {
		return err
	}
	chunks := make([][][]byte, len(l.parts))
	for i := range l.parts {
		p := &l.parts[i]
		chunks[i] = p.verbatim
		if p.verbatim == nil {
			if chunks[i], err = l.compress(p); err != nil {
				return err
			}
		}
		l.describe(p, len(chunks[i]))
	}
	return l.write(w, chunks)
}

// compress returns the chunks of a flat part, and says in its attributes how they are stored.
func (l *layout) compress(p *outPart) ([][]byte, error) {
	slices.SortFunc(p.channels, func(a, b outChannel) int { return strings.Compare(a.Name, b.Name) })
	var channels []compress.Channel
	for _, c := range p.channels {
		channels = append(channels, c.Channel)
	}
	p.attributes["channels"] = channelsAttribute(channels)
	p.attributes["compression"] = attribute{"compression", []byte{byte(p.method)}}
	if l.multipart {
		p.attributes["type"] = attribute{"string", []byte(typeLines)}
	}
	lines, all := p.method.Lines(), slices.Repeat([]bool{true}, len(channels))
	block := func(i int) compress.Block {
		top := p.data.Min.Y + i*lines
		rect := image.Rect(p.data.Min.X, top, p.data.Max.X, top+lines).Intersect(p.data)
		return compress.Block{Channels: channels, Rect: rect}
	}
	largest := block(0).Bytes()
	if largest > maxChunkBytes {
		return nil, fmt.Errorf("one chunk of the EXR file would hold %d bytes, over the limit of 2 GiB", largest)
	}
	chunks := make([][]byte, (p.data.Dy()+lines-1)/lines)
	return chunks, forEachChunk(len(chunks), int(largest), func(w *worker, i int) error {
		b := block(i)
		planes := w.planes.For(b, all)
		for i, c := range p.channels {
			switch {
			case c.plane == nil:
				l.getColor(c.component, b.Rect, planes[i])
			case l.remap != nil:
				l.remap.get(c.plane, b.Rect, planes[i])
			default:
				c.plane.get(b.Rect, planes[i])
			}
		}
		stored := w.encoder.Encode(p.method, b, planes)
		chunks[i] = append(appendWords(nil, b.Rect.Min.Y, len(stored)), stored...)
		return nil
	})
}

// getColor gives a component of the result, which is zero outside the display window.
func (l *layout) getColor(component int, pixels image.Rectangle, rows compress.Plane) {
	shown := pixels.Intersect(l.display)
	if shown != pixels {
		for _, row := range rows {
			clear(row)
		}
	}
	step, size := codec.PixelBytes(l.Frame), sampleType(l.Format).Bytes()
	for y := shown.Min.Y; y < shown.Max.Y; y++ {
		from := codec.Row(l.Frame, y-l.display.Min.Y)[(shown.Min.X-l.display.Min.X)*step+component*size:]
		gather(rows[y-pixels.Min.Y][(shown.Min.X-pixels.Min.X)*size:][:shown.Dx()*size], from, step)
	}
}

// describe adds the attributes that every part must have.
func (l *layout) describe(p *outPart, chunkCount int) {
	a := attributes{"screenWindowCenter": {"v2f", appendWords(nil, 0, 0)}, "screenWindowWidth": floatAttribute(1)}
	maps.Copy(a, p.attributes)
	a["dataWindow"], a["displayWindow"] = windowAttribute(p.data), windowAttribute(l.display)
	a["lineOrder"] = attribute{"lineOrder", []byte{0}} // from the top
	a["pixelAspectRatio"] = floatAttribute(codec.ValidAspect(l.PixelAspect))
	if primaries := resolved(l.Primaries); primaries != pixel.Rec709 {
		value, _ := binary.Append(nil, le, primaries) // it has a fixed size
		a["chromaticities"] = attribute{"chromaticities", value}
	}
	if l.multipart {
		a["chunkCount"] = attribute{"int", appendWords(nil, chunkCount)}
	}
	p.attributes = a
}

func (l *layout) flags() (flags int) {
	const longestShortName = 31
	for _, p := range l.parts {
		longest := 0
		for name, a := range p.attributes {
			longest = max(longest, len(name), len(a.kind))
		}
		for _, c := range p.channels {
			longest = max(longest, len(c.Name))
		}
		// The names of a verbatim part's channels are not looked at.
		if longest > longestShortName || p.verbatim != nil {
			flags |= flagLongNames
		}
		if p.deep {
			flags |= flagDeep
		}
	}
	if l.multipart {
		flags |= flagMultipart
	}
	return flags
}

// write takes the chunks of each part.
func (l *layout) write(w *codec.Writer, chunks [][][]byte) error {
	head, count := appendWords([]byte(Magic), version|l.flags()), 0
	for i, p := range l.parts {
		head, count = p.attributes.appendTo(head), count+len(chunks[i])
	}
	if l.multipart {
		head = append(head, 0)
	}
	offset, pieces := uint64(len(head)+8*count), [][]byte{}
	for i := range l.parts {
		var number []byte
		if l.multipart {
			number = appendWords(nil, i)
		}
		for _, chunk := range chunks[i] {
			head, pieces = le.AppendUint64(head, offset), append(pieces, number, chunk)
			offset += uint64(len(number) + len(chunk))
		}
	}
	w.Put(head)
	w.Put(pieces...)
	return w.Err
}
