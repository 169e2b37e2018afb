package ffmpeg

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/files/media"
)

// A probe is what ffprobe says of a file.
type probe struct {
	Streams []stream
	Format  struct {
		Start    seconds `json:"start_time"`
		Duration seconds
	}
}

type stream struct {
	Index         int
	Type          string `json:"codec_type"`
	Codec         string `json:"codec_name"`
	Width, Height int
	PixelFormat   string `json:"pix_fmt"`
	Aspect        string `json:"sample_aspect_ratio"`
	BaseRate      string `json:"r_frame_rate"`
	MeanRate      string `json:"avg_frame_rate"`
	TimeBase      string `json:"time_base"`
	Duration      seconds
	tags
	Disposition struct {
		Cover int `json:"attached_pic"`
	}
	SideData []struct{ Rotation float64 } `json:"side_data_list"`
}

// tags are a stream's colour description, by FFmpeg's names.
type tags struct {
	Range     string `json:"color_range"`
	Matrix    string `json:"color_space"`
	Transfer  string `json:"color_transfer"`
	Primaries string `json:"color_primaries"`
	Siting    string `json:"chroma_location"`
}

// seconds are 0 where ffprobe says N/A.
type seconds float64

func (s *seconds) UnmarshalText(text []byte) error {
	v, _ := strconv.ParseFloat(string(text), 64)
	*s = seconds(v)
	return nil
}

func probeFile(ctx context.Context, path string) (p probe, video stream, err error) {
	text, err := output(ctx, "ffprobe", "-of", "json", "-show_streams", "-show_format", fileURL(path))
	if err != nil {
		return p, video, err
	}
	if err := json.Unmarshal([]byte(text), &p); err != nil {
		return p, video, fmt.Errorf("ffprobe's answer: %w", err)
	}
	// ffmpeg shows any .txt file as "ansi" video.
	at := slices.IndexFunc(p.Streams, func(s stream) bool { return s.Type == "video" && s.Disposition.Cover == 0 && s.Codec != "ansi" })
	if at < 0 || p.Streams[at].PixelFormat == "" || min(p.Streams[at].Width, p.Streams[at].Height) < 1 {
		return p, video, errors.New("ffprobe finds no video in it")
	}
	return p, p.Streams[at], nil
}

var (
	matrices = map[string]compute.Matrix{
		"bt470bg": compute.BT601, "smpte170m": compute.BT601, "bt709": compute.BT709, "bt2020nc": compute.BT2020,
	}
	matrixNames = map[compute.Matrix]string{compute.BT601: "smpte170m", compute.BT709: "bt709", compute.BT2020: "bt2020nc"}
	sitingNames = []string{compute.Left: "left", compute.Center: "center", compute.TopLeft: "topleft"}

	// The names of formats with more than 8 bits a channel end so.
	deepFormat = regexp.MustCompile(`(9|10|12|14|16|30|32|36|48|64)[lb]e$`)
)

// layout returns the pixel format to ask ffmpeg for, and the upright frames' layout.
// Planar YUV comes as it is, so that the device does the converting.
func (s stream) layout() (pixelFormat string, l compute.Layout) {
	pixelFormat = s.PixelFormat
	l, ok := media.RawFormats[strings.Replace(pixelFormat, "yuvj", "yuv", 1)]
	if !ok || l.Format < compute.Gray {
		if pixelFormat = "rgba"; deepFormat.MatchString(s.PixelFormat) {
			pixelFormat = "rgba64le"
		}
		l = media.RawFormats[pixelFormat]
		l.YUV.Matrix = matrices[s.Matrix] // for the output
	} else {
		l.YUV.FullRange = s.Range == "pc" || s.Range != "tv" && (l.YUV.FullRange || strings.HasPrefix(pixelFormat, "yuvj"))
		l.YUV.Matrix, l.YUV.Siting = matrices[s.Matrix], compute.Siting(max(slices.Index(sitingNames, s.Siting), 0))
	}
	if s.Transfer == "smpte2084" || s.Transfer == "arib-std-b67" {
		l.Transfer = compute.HDRVideo
	}
	if l.Size = image.Pt(s.Width, s.Height); s.turned() {
		l.Size = image.Pt(s.Height, s.Width)
		// An untagged stream's matrix goes by the height that it was stored with.
		if l.YUV.Matrix == compute.ByHeight && l.Format >= compute.Gray {
			l.YUV.Matrix = compute.Layout{Size: image.Pt(s.Width, s.Height)}.Matrix()
		}
	}
	return pixelFormat, l
}

// turned reports whether ffmpeg swaps the sides as it turns the frames upright.
func (s stream) turned() bool {
	for _, d := range s.SideData {
		if math.Abs(math.Mod(math.Abs(d.Rotation), 180)-90) < 1 {
			return true
		}
	}
	return false
}
