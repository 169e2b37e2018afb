package ffmpeg

import (
	"encoding/binary"
	"math"
	"slices"
	"strconv"
)

// This file keeps a video's stereo packing and its 360° projection.

// sphericalData is the part of ffprobe's side data that is about a projection.
type sphericalData struct {
	Projection       string
	Yaw, Pitch, Roll float64
	Padding          uint32 // of a cube map's faces

	// The pixels that are missing from each side of an equirectangular picture, as in VR180.
	Left   int `json:"bound_left"`
	Top    int `json:"bound_top"`
	Right  int `json:"bound_right"`
	Bottom int `json:"bound_bottom"`

	Inverted int // whether a stereo picture has the right eye first
}

// stereoModes are Matroska's numbers, with the left eye first and with the right, by ffprobe's names.
var stereoModes = map[string][2]int{
	"side by side": {1, 11}, "top and bottom": {3, 2}, "checkerboard": {5, 4},
	"interleaved lines": {7, 6}, "interleaved columns": {9, 8}, "frame alternate": {13, 14},
}

const (
	idProjection                          = "\x76\x70"
	idProjectionType, idProjectionPrivate = "\x76\x71", "\x76\x72"
	idYaw, idPitch, idRoll                = "\x76\x73", "\x76\x74", "\x76\x75"
)

// spatialMetadata returns an element for the Matroska track that ffmpeg is fed, from which it takes a projection on to
// the output, and the options for stereo packing. It notes what the output cannot be marked with.
func (s *sink) spatialMetadata() (elements []byte, args []string) {
	o := s.Original
	if o == nil {
		return nil, nil
	}
	// A picture of another shape has been cropped or padded, and the marks would mislead.
	shape := float64(s.Result.Size.X*o.info.Size.Y) / float64(s.Result.Size.Y*o.info.Size.X)
	whole := math.Abs(shape-1) < 0.01
	matroska := s.muxerIs("matroska", "webm")
	for _, d := range o.video.SideData {
		switch {
		case d.Projection != "":
			// FFmpeg 8 loses the pose in an MP4, and the captions' filters lose the side data.
			held := matroska || s.container.muxer == "mp4" && d.Yaw == 0 && d.Pitch == 0 && d.Roll == 0
			elements = o.projectionElement(d.sphericalData)
			if elements == nil || !whole || !held || s.captions != nil {
				elements = nil
				s.noteLost(o.video, "the 360° projection, "+d.Projection+",")
			}
		case d.Kind == "Stereo 3D" && d.Stereo != "2D" && d.Stereo != "unspecified":
			mode := stereoModes[d.Stereo][min(d.Inverted, 1)]
			held := s.container.muxer == "matroska" || matroska && slices.Contains([]int{1, 2, 3, 11}, mode)
			if mode == 0 || !whole || !held {
				s.noteLost(o.video, "the stereo packing, "+d.Stereo+",")
			} else {
				args = []string{"-metadata:s:v:0", "stereo_mode=" + strconv.Itoa(mode)}
			}
		}
	}
	return elements, args
}

func (s *Source) projectionElement(d sphericalData) []byte {
	const equirectangular, cubeMap = 1, 2
	be := binary.BigEndian
	kind, private := int64(equirectangular), make([]byte, 4) // a version and flags
	switch d.Projection {
	case "cubemap":
		kind, private = cubeMap, be.AppendUint32(be.AppendUint32(private, 0), d.Padding)
	case "equirectangular", "tiled equirectangular":
		// Each bound is a share of the whole sphere's picture, in units of 2⁻³².
		width, height := s.video.Width+d.Left+d.Right, s.video.Height+d.Top+d.Bottom
		for _, bound := range [][2]int{{d.Top, height}, {d.Bottom, height}, {d.Left, width}, {d.Right, width}} {
			private = be.AppendUint32(private, uint32(uint64(bound[0])*math.MaxUint32/uint64(max(bound[1], 1))))
		}
	default:
		return nil
	}
	return element(idProjection, appendNumber(nil, idProjectionType, kind), element(idProjectionPrivate, private),
		floatElement(idYaw, d.Yaw), floatElement(idPitch, d.Pitch), floatElement(idRoll, d.Roll))
}
