package ffmpeg

import (
	"bufio"
	"encoding/binary"
	"image"
	"math"
	"slices"

	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/pixel"
)

// A matroskaWriter sends raw frames, one to a cluster. It is the simplest container
// that holds both their times and their rate. Without the rate ffmpeg guesses one
// from its first 5 MB, which large frames fill before it can tell.
type matroskaWriter struct {
	*bufio.Writer
	size     image.Point // the coded size, which may be padded for the encoder
	timeBase media.Ratio

	alpha, captions bool // whether a plane of alpha follows YUV, and whether a second track holds the captions' carrier
}

// fourCC is the tag by which FFmpeg's rawvideo knows a format.
func fourCC(l pixel.Layout, alpha bool) string {
	row, bits := planar[samplingOf(l).chroma], byte(pixel.Bits(l))
	switch {
	case l.Format == pixel.RGBA8:
		return "RGBA"
	case l.Format == pixel.RGBA16:
		return "RBA@"
	case alpha:
		return string([]byte{'Y', '4', row.code, bits})
	case bits > 8:
		return string([]byte{'Y', '0' + byte(pixel.Describe(l.Format).Channels), row.code, bits})
	}
	return row.fourCC
}

// The elements' IDs.
const (
	idEBML, idDocType                   = "\x1a\x45\xdf\xa3", "\x42\x82"
	idSegment, idInfo, idTimestampScale = "\x18\x53\x80\x67", "\x15\x49\xa9\x66", "\x2a\xd7\xb1"
	idTracks, idTrack, idTrackNumber    = "\x16\x54\xae\x6b", "\xae", "\xd7"
	idTrackType, idCodec, idLanguage    = "\x83", "\x86", "\x22\xb5\x9c"
	idFrameDuration, idVideo            = "\x23\xe3\x83", "\xe0"
	idWidth, idHeight, idFourCC         = "\xb0", "\xba", "\x2e\xb5\x24"
	idCluster, idTimestamp, idBlock     = "\x1f\x43\xb6\x75", "\xe7", "\xa3"
)

const (
	fieldBytes    = 8                  // in every length and every number
	unknownLength = 1<<56 - 1          // an element that ends with the stream
	blockHeader   = "\x81\x00\x00\x80" // track 1, at the cluster's time, a key frame
	carrierHeader = "\x82\x00\x00\x80" // the same for track 2
)

func appendHead(b []byte, id string, length int) []byte {
	return binary.BigEndian.AppendUint64(append(b, id...), 1<<56|uint64(length))
}

func appendNumber(b []byte, id string, value int64) []byte {
	return binary.BigEndian.AppendUint64(appendHead(b, id, fieldBytes), uint64(value))
}

func element(id string, parts ...[]byte) []byte {
	body := slices.Concat(parts...)
	return append(appendHead(nil, id, len(body)), body...)
}

func floatElement(id string, value float64) []byte {
	return appendNumber(nil, id, int64(math.Float64bits(value)))
}

func nanoseconds(count int64, unit media.Ratio) int64 {
	return int64(math.Round(float64(count) * 1e9 * float64(unit.Num) / float64(unit.Den)))
}

// header, like frame, leaves a failed write for Flush to report. extra holds more elements for the video track.
func (w matroskaWriter) header(l pixel.Layout, rate media.Ratio, extra []byte) {
	track := func(number int64, codec string, size image.Point, video ...[]byte) []byte {
		const videoTrack = 1
		return element(idTrack,
			appendNumber(nil, idTrackNumber, number), appendNumber(nil, idTrackType, videoTrack),
			element(idCodec, []byte(codec)), element(idLanguage, []byte("und")),
			appendNumber(nil, idFrameDuration, nanoseconds(1, rate.Inverse())),
			element(idVideo, appendNumber(nil, idWidth, int64(size.X)), appendNumber(nil, idHeight, int64(size.Y)),
				slices.Concat(video...)))
	}
	tracks := track(1, "V_UNCOMPRESSED", w.size, element(idFourCC, []byte(fourCC(l, w.alpha))), extra)
	if w.captions {
		tracks = append(tracks, track(2, "V_MPEG2", image.Pt(carrierSide, carrierSide))...)
	}
	_, _ = w.Write(slices.Concat(
		element(idEBML, element(idDocType, []byte("matroska"))),
		appendHead(nil, idSegment, unknownLength),
		element(idInfo, appendNumber(nil, idTimestampScale, 1)),
		element(idTracks, tracks)))
}

// frame sends a frame whose time is in ticks, with its plane of alpha and its captions' carrier if it has them.
// No encoder that needs its sides rounded up has alpha.
func (w matroskaWriter) frame(f pixel.Frame, alpha []byte, time int64, carrier []byte) error {
	if carrier != nil {
		carrier = element(idBlock, []byte(carrierHeader), carrier)
	}
	padded := f.Layout
	padded.Size = w.size
	block := len(blockHeader) + padded.Bytes() + len(alpha)
	cluster := len(idTimestamp) + 2*fieldBytes + len(carrier) + len(idBlock) + fieldBytes + block
	head := appendHead(w.AvailableBuffer(), idCluster, cluster)
	head = append(appendNumber(head, idTimestamp, nanoseconds(time, w.timeBase)), carrier...)
	_, _ = w.Write(append(appendHead(head, idBlock, block), blockHeader...))
	if w.size == f.Size {
		_, _ = f.WriteTo(w)
		_, _ = w.Write(alpha)
		return w.Flush()
	}

	// The last column and row are repeated. Halved chroma was rounded up already.
	sample := pixel.SampleBytes(f.Layout)
	for i, plane := range f.Planes {
		have, want := f.Size, w.size
		if i > 0 {
			have.X, want.X = want.X/2, want.X/2
		}
		if i > 0 && f.Format == pixel.YUV420 {
			have.Y, want.Y = (have.Y+1)/2, want.Y/2
		}
		for y := range want.Y {
			row := plane.Pix[min(y, have.Y-1)*plane.Stride:][:have.X*sample]
			_, _ = w.Write(row)
			_, _ = w.Write(row[len(row)-(want.X-have.X)*sample:])
		}
	}
	return w.Flush()
}
