package png

import (
	"encoding/binary"
	"hash/adler32"
	"io"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/vkfx/vkfx/internal/files/metadata"
)

// Level is how hard Encode compresses: zlib's 1 to 9, or one of these.
type Level int

// None stores the rows as they are, and Fast is the quickest way that keeps files small.
const (
	None Level = 0
	Fast Level = -1
)

// Options adjusts Encode.
type Options struct {
	Channels   int // 1 stores red as grey, 3 stores RGB, and 4 RGBA
	Level      Level
	Resolution metadata.Resolution
	Blocks     metadata.Blocks
	Color      metadata.Color
	Mastering  metadata.Mastering
}

// bandBytes is large enough that restarting the compressor costs under 1%.
const bandBytes = 1 << 20

// A band's compressors take longer to make than a small picture takes to compress.
var bandPool = sync.Pool{New: func() any { return &band{deflaters: map[Level]deflater{}} }}

// Encode compresses bands of rows in parallel and joins them into one zlib
// stream. image/png uses one processor, tries five filters a row, and makes an
// interface call for each 16-bit pixel.
func Encode(w io.Writer, r Raster, o Options) error {
	out := chunkWriter{w: w}
	out.write([]byte(signature))
	head, err := binary.Append(nil, binary.BigEndian, header{
		Width: uint32(r.Size.X), Height: uint32(r.Size.Y), Bits: uint8(8 * r.Depth), ColorType: [...]uint8{1: 0, 3: 2, 4: 6}[o.Channels],
	})
	if err != nil {
		return err
	}
	out.chunk("IHDR", head)
	out.color(o.Color, o.Mastering)
	out.info(o.Resolution, o.Blocks)
	out.chunk("IDAT", []byte{0x78, 0x01}) // zlib's header: a window of 32 KiB

	rows := max(bandBytes/(r.Size.X*r.Depth*o.Channels), 1)
	bands := make([]*band, min(runtime.GOMAXPROCS(0), (r.Size.Y-1)/rows+1))
	for i := range bands {
		bands[i] = bandPool.Get().(*band)
		defer bandPool.Put(bands[i])
	}
	checksum := adler32.New()
	for y := 0; y < r.Size.Y && out.err == nil; {
		var group errgroup.Group
		used := 0
		for ; used < len(bands) && y < r.Size.Y; used, y = used+1, y+rows {
			b, top := bands[used], y
			group.Go(func() error {
				b.filter(r, o, top, min(top+rows, r.Size.Y))
				return b.compress(o.Level, top+rows >= r.Size.Y)
			})
		}
		if err := group.Wait(); err != nil {
			return err
		}
		for _, b := range bands[:used] {
			checksum.Write(b.filtered)
			out.chunk("IDAT", b.compressed.Bytes())
		}
	}
	out.chunk("IDAT", checksum.Sum(nil))
	out.chunk("IEND", nil)
	return out.err
}
