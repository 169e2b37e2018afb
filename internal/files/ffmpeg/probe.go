package ffmpeg

import (
	"context"
	"encoding/json"
	"errors"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/vkfx/vkfx/internal/files/media"
)

// A probe is what ffprobe says of a file.
type probe struct {
	Streams  []stream
	Chapters []struct{}
	Format   struct {
		Name     string `json:"format_name"`
		Start    number `json:"start_time"` // in seconds, as durations are
		Duration number
		Tags     metadataTags
	}
	PixelFormats pixelFormats `json:"pixel_formats"`

	Frames []struct {
		SideData   []sideData `json:"side_data_list"`
		Aspect     string     `json:"sample_aspect_ratio"`
		Interlaced int        `json:"interlaced_frame"`
		TopFirst   int        `json:"top_field_first"`
	}
}

type stream struct {
	Index         int
	Type          string `json:"codec_type"`
	Codec         string `json:"codec_name"`
	CodecTag      string `json:"codec_tag_string"`
	Profile       string
	BitRate       int64 `json:"bit_rate,string"`
	Width, Height int
	PixelFormat   string `json:"pix_fmt"`
	BaseRate      string `json:"r_frame_rate"`
	MeanRate      string `json:"avg_frame_rate"`
	TimeBase      string `json:"time_base"`
	Duration      number
	Frames        string `json:"nb_frames"`
	colorTags
	SampleFormat string `json:"sample_fmt"`
	SampleRate   int    `json:"sample_rate,string"`
	Channels     int
	CodedBits    int            `json:"bits_per_sample"`
	RawBits      int            `json:"bits_per_raw_sample,string"`
	Metadata     metadataTags   `json:"tags"`
	Disposition  map[string]int // 1 for each flag that is set
	SideData     []sideData     `json:"side_data_list"`
}

func (s stream) isCover() bool { return s.Disposition["attached_pic"] != 0 }

// specifier names the stream for -map, in ffmpeg's first input.
func (s stream) specifier() string { return "0:" + strconv.Itoa(s.Index) }

// within returns ffprobe's options for reading an interval of the stream. An empty one is all of it.
func (s stream) within(interval string) []string {
	if interval == "" {
		return []string{"-select_streams", strconv.Itoa(s.Index)}
	}
	return []string{"-select_streams", strconv.Itoa(s.Index), "-read_intervals", interval}
}

type sideData struct {
	Kind   string `json:"side_data_type"`
	Matrix string `json:"displaymatrix"`
	Stereo string `json:"type"`
	sphericalData
	masteringData

	DolbyProfile int `json:"dv_profile"`
	// BaseLayer is the standard that Dolby Vision follows without its metadata, such as 1 for HDR10. It is 0 for none.
	BaseLayer int `json:"dv_bl_signal_compatibility_id"`
}

// metadataTags are a file's or a track's metadata.
type metadataTags map[string]string

// get ignores case, as FFmpeg does.
func (l metadataTags) get(key string) string {
	for k, value := range l {
		if strings.EqualFold(k, key) {
			return value
		}
	}
	return ""
}

// colorTags are a stream's colour description, by FFmpeg's names.
type colorTags struct {
	Range     string `json:"color_range"`
	Matrix    string `json:"color_space"`
	Transfer  string `json:"color_transfer"`
	Primaries string `json:"color_primaries"`
	Siting    string `json:"chroma_location"`
}

// A number is a decimal or a fraction in a string. It is 0 where ffprobe says N/A.
type number float64

func (n *number) UnmarshalText(text []byte) error {
	if r, ok := new(big.Rat).SetString(string(text)); ok {
		v, _ := r.Float64()
		*n = number(v)
	}
	return nil
}

// ffprobe returns what that program says of the input.
func (in input) ffprobe(ctx context.Context, args ...string) (string, error) {
	return in.feeding(command(ctx, "ffprobe", "error", slices.Concat(args, in.args())...)).output()
}

func runProbe(ctx context.Context, in input, args ...string) (p probe, err error) {
	text, err := in.ffprobe(ctx, append(args, "-of", "json=compact=1")...)
	if err != nil {
		return p, err
	}
	err = json.Unmarshal([]byte(text), &p)
	return p, media.Named("ffprobe's answer", err)
}

func probeFile(ctx context.Context, in input) (p probe, video stream, err error) {
	if p, err = runProbe(ctx, in, "-show_streams", "-show_format", "-show_chapters", "-show_pixel_formats"); err != nil {
		return p, video, err
	}
	// ffmpeg shows any .txt file as "ansi" video.
	at := slices.IndexFunc(p.Streams, func(s stream) bool { return s.Type == "video" && !s.isCover() && s.Codec != "ansi" })
	// Newer versions list an animated AVIF's poster before its track.
	moving := slices.IndexFunc(p.Streams, func(s stream) bool { return s.Type == "video" && s.Frames != "1" })
	if p.isAVIF() && moving >= 0 {
		at = moving
	}
	// An MPEG stream's first frame may come later than ffprobe looks. So may any pixel format, after a long pause.
	if at < 0 || !p.isMPEGStream() && min(p.Streams[at].Width, p.Streams[at].Height) < 1 {
		return p, video, errors.New("ffprobe finds no video in it")
	}
	return p, p.Streams[at], nil
}

func (p probe) isAVIF() bool { return p.Format.Tags.get("major_brand") == "avis" }

// isMPEGStream reports whether the file is an MPEG transport or program stream. Those can be concatenated, which leaves
// discontinuities in their timestamps.
func (p probe) isMPEGStream() bool { return p.Format.Name == "mpegts" || p.Format.Name == "mpeg" }

// A packet is an AVPacket, as ffprobe describes it. Its times are in its stream's time base.
type packet struct {
	stream             int
	pts, dts, duration int64 // the first two may be unknownTime
	discarded, key     bool  // whether an edit list discards it, and whether decoding can start here
	bytes              int64
}

// packets lists a file's packets in their order there.
func packets(ctx context.Context, in input, args ...string) ([]packet, error) {
	text, err := in.ffprobe(ctx, append(args, "-of", "csv", "-show_entries", "packet=stream_index,pts,dts,duration,size,flags")...)
	var all []packet
	for line := range strings.Lines(text) {
		if f := strings.Split(line, ","); len(f) >= 7 && f[0] == "packet" {
			all = append(all, packet{
				stream: int(parseTime(f[1])), pts: parseTime(f[2]), dts: parseTime(f[3]), duration: max(parseTime(f[4]), 0),
				bytes: max(parseTime(f[5]), 0), discarded: strings.Contains(f[6], "D"), key: strings.Contains(f[6], "K"),
			})
		}
	}
	return all, err
}

func parseTime(text string) int64 {
	time, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return unknownTime
	}
	return time
}
