package imagefile

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"hash/adler32"
	"hash/crc32"
	"io"
	"runtime"

	"golang.org/x/sync/errgroup"
)

// pngBandBytes is large enough that restarting the compressor costs under 1%.
const pngBandBytes = 1 << 20

// writePNG compresses bands of rows in parallel and joins them into one zlib
// stream. image/png uses one processor, tries five filters a row, and makes an
// interface call for each 16-bit pixel.
func writePNG(w io.Writer, r raster, channels int) error {
	colorType := [...]byte{1: 0, 3: 2, 4: 6}[channels]
	header := binary.BigEndian.AppendUint32(nil, uint32(r.width))
	header = binary.BigEndian.AppendUint32(header, uint32(r.height))
	header = append(header, byte(8*r.depth), colorType, 0, 0, 0)

	out := chunkWriter{w: w}
	out.write([]byte(formats[PNG].signatures[0]))
	out.chunk("IHDR", header)
	out.chunk("IDAT", []byte{0x78, 0x01}) // zlib's header: fastest, 32 KiB window

	rows := max(pngBandBytes/(r.width*r.depth*channels), 1)
	bands := make([]pngBand, runtime.GOMAXPROCS(0))
	checksum := adler32.New()
	for y := 0; y < r.height && out.err == nil; {
		var group errgroup.Group
		used := 0
		for ; used < len(bands) && y < r.height; used, y = used+1, y+rows {
			band, top := &bands[used], y
			group.Go(func() error {
				band.filter(r, channels, top, min(top+rows, r.height))
				return band.compress(top+rows >= r.height)
			})
		}
		if err := group.Wait(); err != nil {
			return err
		}
		for i := range used {
			checksum.Write(bands[i].filtered.Bytes())
			out.chunk("IDAT", bands[i].compressed.Bytes())
		}
	}
	out.chunk("IDAT", checksum.Sum(nil))
	out.chunk("IEND", nil)
	return out.err
}

// pngBand holds one worker's buffers from band to band.
type pngBand struct {
	filtered, compressed bytes.Buffer
	deflater             *flate.Writer
}

// filter applies Paeth, the best single filter for photos, to every row.
func (b *pngBand) filter(r raster, channels, top, bottom int) {
	const paethFilter = 4
	// Rows start with a pixel of zeros, which is the first one's left neighbour.
	pixel := channels * r.depth
	row, above := make([]byte, pixel*(1+r.width)), make([]byte, pixel*(1+r.width))
	if top > 0 {
		r.pack(above[pixel:], top-1, channels)
	}
	out := make([]byte, pixel*r.width)
	b.filtered.Reset()
	for y := top; y < bottom; y++ {
		r.pack(row[pixel:], y, channels)
		here, left, up, corner := row[pixel:][:len(out)], row[:len(out)], above[pixel:][:len(out)], above[:len(out)]
		for i := range out {
			out[i] = here[i] - paeth(int32(left[i]), int32(up[i]), int32(corner[i]))
		}
		b.filtered.WriteByte(paethFilter)
		b.filtered.Write(out)
		row, above = above, row
	}
}

func paeth(left, up, corner int32) byte {
	offLeft, offUp, offCorner := abs(up-corner), abs(left-corner), abs(left+up-2*corner)
	best := left
	if offUp < offLeft {
		best = up
	}
	if offCorner < min(offLeft, offUp) {
		best = corner
	}
	return byte(best)
}

func abs(v int32) int32 { return max(v, -v) }

func (b *pngBand) compress(last bool) (err error) {
	if b.deflater == nil {
		if b.deflater, err = flate.NewWriter(nil, flate.BestSpeed); err != nil {
			return err
		}
	}
	b.compressed.Reset()
	b.deflater.Reset(&b.compressed)
	if _, err := b.deflater.Write(b.filtered.Bytes()); err != nil {
		return err
	}
	if last {
		return b.deflater.Close()
	}
	// Flush ends on a whole byte and leaves the stream open for the next band.
	return b.deflater.Flush()
}

// chunkWriter keeps its first error, and writes nothing after it.
type chunkWriter struct {
	w   io.Writer
	err error
}

func (c *chunkWriter) write(p []byte) {
	if c.err == nil {
		_, c.err = c.w.Write(p)
	}
}

func (c *chunkWriter) chunk(name string, data []byte) {
	c.write(append(binary.BigEndian.AppendUint32(nil, uint32(len(data))), name...))
	c.write(data)
	c.write(binary.BigEndian.AppendUint32(nil, crc32.Update(crc32.ChecksumIEEE([]byte(name)), crc32.IEEETable, data)))
}
