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

// A matroskaWriter sends raw frames or coded ones, one to a cluster. It is the simplest container
// that holds their times, their rate and HDR's metadata. Without the rate ffmpeg guesses one
// from its first 5 MB, which large frames fill before it can tell.
type matroskaWriter struct {
	*bufio.Writer
	size     image.Point // the coded size, which may be padded for the encoder
	timeBase media.Ratio
}

// fourCC is the tag by which FFmpeg's rawvideo knows a format.
func fourCC(l pixel.Layout, alpha bool) string {
	row, bits := planar[samplingOf(l).chroma], byte(pixel.Bits(l))
	switch {
	case l.Format == pixel.RGBA8:
		return "RGBA"
	case l.Format == pixel.RGBA16:
		return "RBA@"
	case l.Format == pixel.NV12:
		return "NV12"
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
	idCodecPrivate                      = "\x63\xa2"
	idDisplayUnit                       = "\x54\xb2"
	idDisplayWidth, idDisplayHeight     = "\x54\xb0", "\x54\xba"
)

const (
	fieldBytes    = 8                  // in every length and every number
	unknownUnit   = 4                  // of a display size, which then states no aspect
	unknownLength = 1<<56 - 1          // an element that ends with the stream
	blockHeader   = "\x81\x00\x00\x80" // track 1, at the cluster's time, a key frame
	deltaHeader   = "\x81\x00\x00\x00" // the same for any other frame
	carrierHeader = "\x82\x00\x00\x80" // a key frame of track 2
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

// A matroskaTrack describes video.
type matroskaTrack struct {
	codec   string
	private []byte // the codec's
	size    image.Point
	video   []byte // more elements
}

// rawTrack is for frames like l at a coded size. alpha says whether a plane of it follows YUV.
func rawTrack(l pixel.Layout, size image.Point, alpha bool) matroskaTrack {
	return matroskaTrack{codec: "V_UNCOMPRESSED", size: size, video: element(idFourCC, []byte(fourCC(l, alpha)))}
}

func (t matroskaTrack) element(number int64, rate media.Ratio) []byte {
	const videoTrack = 1
	var private []byte
	if len(t.private) > 0 {
		private = element(idCodecPrivate, t.private)
	}
	return element(idTrack,
		appendNumber(nil, idTrackNumber, number), appendNumber(nil, idTrackType, videoTrack),
		element(idCodec, []byte(t.codec)), private, element(idLanguage, []byte("und")),
		appendNumber(nil, idFrameDuration, nanoseconds(1, rate.Inverse())),
		element(idVideo, appendNumber(nil, idWidth, int64(t.size.X)), appendNumber(nil, idHeight, int64(t.size.Y)), t.video))
}

// header, like frame, leaves a failed write for Flush to report. With captions, a second track holds their carrier.
func (w matroskaWriter) header(video matroskaTrack, rate media.Ratio, captions bool) {
	tracks := video.element(1, rate)
	if captions {
		carrier := matroskaTrack{codec: "V_MPEG2", size: image.Pt(carrierSide, carrierSide)}
		tracks = append(tracks, carrier.element(2, rate)...)
	}
	_, _ = w.Write(slices.Concat(
		element(idEBML, element(idDocType, []byte("matroska"))),
		appendHead(nil, idSegment, unknownLength),
		element(idInfo, appendNumber(nil, idTimestampScale, 1)),
		element(idTracks, tracks)))
}

// startBlock begins a cluster at a time in ticks, with some whole blocks and then one whose data has a length.
func (w matroskaWriter) startBlock(time int64, whole []byte, header string, length int) {
	block := len(header) + length
	cluster := len(idTimestamp) + 2*fieldBytes + len(whole) + len(idBlock) + fieldBytes + block
	head := appendHead(w.AvailableBuffer(), idCluster, cluster)
	head = append(appendNumber(head, idTimestamp, nanoseconds(time, w.timeBase)), whole...)
	_, _ = w.Write(append(appendHead(head, idBlock, block), header...))
}

// packet sends a coded frame. They come in the order of decoding, each with the time at which it is shown.
func (w matroskaWriter) packet(data []byte, time int64, key bool) error {
	header := deltaHeader
	if key {
		header = blockHeader
	}
	w.startBlock(time, nil, header, len(data))
	_, _ = w.Write(data)
	return w.Flush()
}

// frame sends a frame whose time is in ticks, with its plane of alpha and its captions' carrier if it has them.
// No encoder that needs its sides rounded up has alpha.
func (w matroskaWriter) frame(f pixel.Frame, alpha []byte, time int64, carrier []byte) error {
	if carrier != nil {
		carrier = element(idBlock, []byte(carrierHeader), carrier)
	}
	padded := f.Layout
	padded.Size = w.size
	w.startBlock(time, carrier, blockHeader, padded.Bytes()+len(alpha))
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
