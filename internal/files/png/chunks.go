package png

import (
	"bufio"
	"errors"
	"hash/crc32"
	"io"
	"math"

	"github.com/vkfx/vkfx/internal/files/codec"
)

// Signature is how every PNG starts.
const Signature = "\x89PNG\r\n\x1a\n"

// A chunkReader reads the data of one chunk at a time.
type chunkReader struct {
	r    *bufio.Reader
	name string // empty before the first
	left int
	crc  uint32
}

// next checks the present chunk and starts the one after it.
func (c *chunkReader) next() error {
	if c.name != "" {
		if err := c.finish(); err != nil {
			return err
		}
	}
	var head [8]byte
	if _, err := io.ReadFull(c.r, head[:]); err != nil {
		return unexpected(err)
	}
	length := be.Uint32(head[:])
	if length > math.MaxInt32 {
		return errors.New("a chunk is too long")
	}
	c.name, c.left, c.crc = string(head[4:]), int(length), crc32.ChecksumIEEE(head[4:])
	return nil
}

func (c *chunkReader) finish() error {
	if _, err := io.Copy(io.Discard, c); err != nil {
		return err
	}
	var stated [4]byte
	if _, err := io.ReadFull(c.r, stated[:]); err != nil {
		return unexpected(err)
	}
	if be.Uint32(stated[:]) != c.crc {
		return errors.New("a chunk has the wrong checksum")
	}
	return nil
}

func (c *chunkReader) Read(p []byte) (int, error) {
	if c.left == 0 {
		return 0, io.EOF
	}
	n, err := c.r.Read(p[:min(len(p), c.left)])
	c.left, c.crc = c.left-n, crc32.Update(c.crc, crc32.IEEETable, p[:n])
	return n, unexpected(err)
}

func unexpected(err error) error {
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}

// pixelData joins a run of IDAT chunks, and leaves its reader at the start of the next chunk.
type pixelData struct{ c *chunkReader }

func (d pixelData) Read(p []byte) (int, error) {
	for d.c.name == "IDAT" {
		if d.c.left > 0 {
			return d.c.Read(p)
		}
		if err := d.c.next(); err != nil {
			return 0, err
		}
	}
	return 0, io.EOF
}

func writeChunk(w *codec.Writer, name string, data []byte) {
	crc := crc32.Update(crc32.ChecksumIEEE([]byte(name)), crc32.IEEETable, data)
	w.Put(be.AppendUint32(nil, uint32(len(data))), []byte(name), data, be.AppendUint32(nil, crc))
}
