package hdrfile

import (
	"bytes"
	"compress/zlib"
	"io"
)

// zipLevel is the OpenEXR library's default.
const zipLevel = 4

// outChannel is a channel to write and its place in the raster's pixels.
type outChannel struct {
	name      string
	component int
}

// outChannels are in the alphabetical order that the format requires.
func outChannels(img *Raster) []outChannel {
	channels := []outChannel{{"A", alpha}, {"B", 2}, {"G", 1}, {"R", 0}}
	switch {
	case img.Samples == GrayFloat:
		return []outChannel{{"Y", 0}}
	case img.Opaque:
		return channels[1:]
	}
	return channels
}

// encodeEXR holds the compressed blocks in memory, as their offsets come first.
func encodeEXR(w io.Writer, img *Raster) error {
	channels, lines := outChannels(img), compressions[compressZIP].lines
	blocks := make([][]byte, (img.Size.Y+lines-1)/lines)
	err := forEachChunk(len(blocks), lines*len(img.row(0)), func() func(int) error {
		writer := blockWriter{img: img, channels: channels}
		return func(i int) (err error) {
			blocks[i], err = writer.block(i*lines, min(lines, img.Size.Y-i*lines))
			return err
		}
	})
	if err != nil {
		return err
	}
	head := exrHeaderOf(img, channels)
	offset := uint64(len(head) + 8*len(blocks))
	for _, block := range blocks {
		head = le.AppendUint64(head, offset)
		offset += uint64(len(block))
	}
	for _, part := range append([][]byte{head}, blocks...) {
		if _, err := w.Write(part); err != nil {
			return err
		}
	}
	return nil
}

func appendWords(out []byte, words ...uint32) []byte {
	for _, word := range words {
		out = le.AppendUint32(out, word)
	}
	return out
}

func exrHeaderOf(img *Raster, channels []outChannel) []byte {
	kind := typeFloat
	if img.Samples == RGBAHalf {
		kind = typeHalf
	}
	var channelList []byte
	for _, c := range channels {
		channelList = appendWords(append(channelList, c.name+"\x00"...), uint32(kind), 0, 1, 1)
	}
	window := appendWords(nil, 0, 0, uint32(img.Size.X-1), uint32(img.Size.Y-1))

	head := appendWords([]byte(exrMagic), exrVersion)
	add := func(name, typeName string, value []byte) {
		head = append(head, name+"\x00"+typeName+"\x00"...)
		head = append(appendWords(head, uint32(len(value))), value...)
	}
	add("channels", "chlist", append(channelList, 0))
	add("compression", "compression", []byte{byte(compressZIP)})
	add("dataWindow", "box2i", window)
	add("displayWindow", "box2i", window)
	add("lineOrder", "lineOrder", []byte{0}) // from the top
	add("pixelAspectRatio", "float", appendWords(nil, floatOne))
	add("screenWindowCenter", "v2f", appendWords(nil, 0, 0))
	add("screenWindowWidth", "float", appendWords(nil, floatOne))
	return append(head, 0)
}

// blockWriter keeps one goroutine's buffers from block to block.
type blockWriter struct {
	img      *Raster
	channels []outChannel

	raw, deltas []byte
	packed      bytes.Buffer
	deflater    *zlib.Writer
}

// block returns the chunk for some lines from top on, with its own header.
func (b *blockWriter) block(top, lines int) ([]byte, error) {
	b.gather(top, lines)
	b.deltas = resized(b.deltas, len(b.raw))
	toDeltas(b.deltas, b.raw)
	if err := b.deflate(); err != nil {
		return nil, err
	}
	stored := b.packed.Bytes()
	if len(stored) >= len(b.raw) {
		stored = b.raw
	}
	return append(appendWords(nil, uint32(top), uint32(len(stored))), stored...), nil
}

func (b *blockWriter) gather(top, lines int) {
	width, size, step := b.img.Size.X, b.img.Samples.sampleBytes(), b.img.Samples.pixelBytes()
	b.raw = resized(b.raw, lines*len(b.channels)*width*size)
	to := b.raw
	for y := top; y < top+lines; y++ {
		for _, c := range b.channels {
			from := b.img.row(y)[c.component*size:]
			if size == 2 {
				for x := range width {
					le.PutUint16(to[2*x:], le.Uint16(from[x*step:]))
				}
			} else {
				for x := range width {
					le.PutUint32(to[4*x:], le.Uint32(from[x*step:]))
				}
			}
			to = to[width*size:]
		}
	}
}

func (b *blockWriter) deflate() (err error) {
	b.packed.Reset()
	if b.deflater != nil {
		b.deflater.Reset(&b.packed)
	} else if b.deflater, err = zlib.NewWriterLevel(&b.packed, zipLevel); err != nil {
		return err
	}
	if _, err := b.deflater.Write(b.deltas); err != nil {
		return err
	}
	return b.deflater.Close()
}
