package tiff

import (
	"bufio"
	"io"
	"math/bits"

	"github.com/klauspost/compress/zlib"
	"golang.org/x/image/ccitt"
	"golang.org/x/image/tiff/lzw"

	"github.com/vkfx/vkfx/internal/files/ifd"
)

// scheme is the value of the tag Compression.
type scheme int

const (
	uncompressed scheme = 1
	group3       scheme = 3
	group4       scheme = 4
	lzwScheme    scheme = 5
	jpegScheme   scheme = 7
	deflate      scheme = 8
	packBits     scheme = 32773
	oldDeflate   scheme = 32946
)

var otherSchemes = map[scheme]UnsupportedError{
	2: "CCITT run-length", 6: "old-style JPEG", 32909: "PixarLog", 34676: "LogLuv", 34712: "JPEG 2000",
	34887: "LERC", 34925: "LZMA", 50000: "Zstandard", 50001: "WebP", 50002: "JPEG XL",
}

// checkScheme also finds the predictor, which only some schemes have.
func (f *page) checkScheme() error {
	const twoDimensional = 1
	f.predictor = noPredictor
	switch f.scheme {
	case uncompressed, packBits:
	case lzwScheme, deflate, oldDeflate:
		f.predictor = predictor(max(f.tags.Int(ifd.Predictor, 0), int(noPredictor)))
		return f.checkPredictor()
	case group3, group4:
		if f.bits != 1 || f.samples != 1 {
			return UnsupportedError("fax compression of more than black and white")
		}
		if f.scheme == group3 && f.tags.Int(ifd.T4Options, 0)&twoDimensional != 0 {
			return UnsupportedError("two-dimensional Group 3 compression")
		}
	case jpegScheme:
		if f.bits != 8 {
			return unsupported("JPEG compression of %d bits", f.bits)
		}
	default:
		if name, ok := otherSchemes[f.scheme]; ok {
			return name + " compression"
		}
		return unsupported("compression %d", int(f.scheme))
	}
	return nil
}

// bestRatio is the most bytes that one stored byte can stand for.
func (f *page) bestRatio(g grid) int {
	switch f.scheme {
	case packBits:
		return 64
	case deflate, oldDeflate:
		return 1032
	case lzwScheme:
		return 4096
	case jpegScheme:
		return 8 * 64 * 4 * g.perPixel // a bit for each block, of the most subsampled channel
	case group3, group4:
		return 8 * g.rowBytes // a bit for each row
	}
	return 1
}

// A decompressor reads one block after another.
type decompressor struct {
	*page
	grid
	buffer   *bufio.Reader
	inflater io.ReadCloser
}

// rows returns a block's rows, and invalidates the last block's.
func (u *decompressor) rows(b block) (_ io.Reader, err error) {
	if u.scheme == jpegScheme {
		return u.jpegRows(b)
	}
	const lowBitFirst = 2
	if u.tags.Int(ifd.FillOrder, 1) == lowBitFirst {
		u.buffer.Reset(bitReverser{b.data})
	} else {
		u.buffer.Reset(b.data)
	}
	switch u.scheme {
	case packBits:
		return &runReader{r: u.buffer}, nil
	case lzwScheme:
		return lzw.NewReader(u.buffer, lzw.MSB, 8), nil
	case deflate, oldDeflate:
		if u.inflater == nil {
			u.inflater, err = zlib.NewReader(u.buffer)
			return u.inflater, err
		}
		return u.inflater, u.inflater.(zlib.Resetter).Reset(u.buffer, nil)
	case group3, group4:
		kind, height := ccitt.Group3, b.bounds.Dy()
		if u.scheme == group4 {
			kind = ccitt.Group4
		}
		if u.tags.Has(ifd.TileWidth) {
			height = u.size.Y
		}
		// A fax's "white" runs are zero bits, whichever colour those stand for.
		return ccitt.NewReader(u.buffer, ccitt.MSB, kind, u.size.X, height, &ccitt.Options{Invert: true}), nil
	}
	return u.buffer, nil
}

// verify reads a block to its checksum, if its scheme has one.
func (u *decompressor) verify(rows io.Reader) error {
	if u.inflater == nil {
		return nil
	}
	_, err := io.Copy(io.Discard, io.LimitReader(rows, int64(u.rowBytes)*int64(u.size.Y)))
	return err
}

type bitReverser struct{ r io.Reader }

func (b bitReverser) Read(p []byte) (int, error) {
	n, err := b.r.Read(p)
	for i, v := range p[:n] {
		p[i] = bits.Reverse8(v)
	}
	return n, err
}

// A runReader undoes PackBits.
type runReader struct {
	r      *bufio.Reader
	buffer [128]byte
	run    []byte // what is left of the last one
}

func (r *runReader) Read(p []byte) (int, error) {
	for len(r.run) == 0 {
		code, err := r.r.ReadByte()
		const noOperation = 128
		switch {
		case err != nil, code == noOperation:
		case code < noOperation:
			r.run = r.buffer[:code+1]
			_, err = io.ReadFull(r.r, r.run)
		default:
			r.run = r.buffer[:257-int(code)]
			r.run[0], err = r.r.ReadByte()
			for i := range r.run {
				r.run[i] = r.run[0]
			}
		}
		if err != nil {
			r.run = nil
			return 0, err
		}
	}
	n := copy(p, r.run)
	r.run = r.run[n:]
	return n, nil
}
