package ffmpeg

import (
	"bufio"
	"encoding/binary"
	"image"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/media"
)

// An ivfWriter sends raw frames with their times, in the simplest container that
// keeps both: a 32-byte header, then 12 bytes before each frame.
type ivfWriter struct {
	*bufio.Writer
	size image.Point // one more than the frames' on a side that must be even
}

// fourCC is the tag by which FFmpeg's rawvideo knows a format.
func fourCC(l compute.Layout) string {
	if l.Format >= compute.Gray && l.YUV.Bits > 8 {
		planar := map[compute.Format]string{compute.Gray: "Y1\x00", compute.YUV420: "Y3\x0b", compute.YUV422: "Y3\x0a", compute.YUV444: "Y3\x00"}
		return planar[l.Format] + string(rune(l.YUV.Bits))
	}
	return map[compute.Format]string{
		compute.RGBA8: "RGBA", compute.RGBA16: "RBA@", compute.Gray: "Y800", compute.YUV420: "I420", compute.YUV422: "Y42B", compute.YUV444: "444P",
	}[l.Format]
}

var le = binary.LittleEndian

// header, like frame, leaves a failed write for Flush to report.
func (w ivfWriter) header(l compute.Layout, tick media.Ratio) {
	h := append([]byte("DKIF\x00\x00\x20\x00"), fourCC(l)...)
	h = le.AppendUint16(le.AppendUint16(h, uint16(w.size.X)), uint16(w.size.Y))
	h = le.AppendUint32(le.AppendUint32(h, uint32(tick.Den)), uint32(tick.Num))
	_, _ = w.Write(le.AppendUint64(h, 0))
}

func (w ivfWriter) frame(f compute.Frame, time int64) error {
	padded := f.Layout
	padded.Size = w.size
	_, _ = w.Write(le.AppendUint64(le.AppendUint32(w.AvailableBuffer(), uint32(padded.Bytes())), uint64(time)))
	if w.size == f.Size {
		_, _ = f.WriteTo(w)
		return w.Flush()
	}

	// Luma repeats its last column and row. Halved chroma was rounded up already.
	sample := 1
	if f.YUV.Bits > 8 {
		sample = 2
	}
	for i, plane := range f.Planes {
		have, want := f.Size, w.size
		if i > 0 {
			have.X, want.X = want.X/2, want.X/2
		}
		if i > 0 && f.Format == compute.YUV420 {
			have.Y, want.Y = want.Y/2, want.Y/2
		}
		for y := range want.Y {
			row := plane.Pix[min(y, have.Y-1)*plane.Stride:][:have.X*sample]
			_, _ = w.Write(row)
			_, _ = w.Write(row[len(row)-(want.X-have.X)*sample:])
		}
	}
	return w.Flush()
}
