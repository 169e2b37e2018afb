package ffmpeg

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A probe is what ffprobe says of a file.
type probe struct {
	Streams  []stream
	Chapters []struct{}
	Format   struct {
		Name     string  `json:"format_name"`
		Start    seconds `json:"start_time"`
		Duration seconds
		Tags     labels
	}
	PixelFormats pixelFormats `json:"pixel_formats"`

	Frames []struct {
		SideData []sideData `json:"side_data_list"`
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
	Duration      seconds
	Frames        string `json:"nb_frames"`
	tags
	soundFormat
	Labels      labels         `json:"tags"`
	Disposition map[string]int // 1 for each flag that is set
	SideData    []sideData     `json:"side_data_list"`
}

func (s stream) isCover() bool { return s.Disposition["attached_pic"] != 0 }

// soundFormat is the part of a stream's description that is about sound.
type soundFormat struct {
	SampleFormat string `json:"sample_fmt"`
	SampleRate   int    `json:"sample_rate,string"`
	Channels     int
	CodedBits    int `json:"bits_per_sample"`
	RawBits      int `json:"bits_per_raw_sample,string"`
}

type sideData struct {
	Kind   string `json:"side_data_type"`
	Matrix string `json:"displaymatrix"`
	Stereo string `json:"type"`
	sphericalData
	masteringData
	dolbyVisionData
}

// labels are a file's or a track's metadata.
type labels map[string]string

// get ignores case, as FFmpeg does.
func (l labels) get(key string) string {
	for k, value := range l {
		if strings.EqualFold(k, key) {
			return value
		}
	}
	return ""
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

func ask(ctx context.Context, path string, args ...string) (p probe, err error) {
	text, err := output(ctx, "ffprobe", slices.Concat([]string{"-of", "json=compact=1"}, args, []string{fileURL(path)})...)
	if err != nil {
		return p, err
	}
	if err := json.Unmarshal([]byte(text), &p); err != nil {
		return p, fmt.Errorf("ffprobe's answer: %w", err)
	}
	return p, nil
}

func probeFile(ctx context.Context, path string) (p probe, video stream, err error) {
	if p, err = ask(ctx, path, "-show_streams", "-show_format", "-show_chapters", "-show_pixel_formats"); err != nil {
		return p, video, err
	}
	// ffmpeg shows any .txt file as "ansi" video.
	at := slices.IndexFunc(p.Streams, func(s stream) bool { return s.Type == "video" && !s.isCover() && s.Codec != "ansi" })
	// Newer versions list an animated AVIF's poster before its track.
	if moving := slices.IndexFunc(p.Streams, func(s stream) bool { return s.Type == "video" && s.Frames != "1" }); p.isAVIF() && moving >= 0 {
		at = moving
	}
	// An MPEG stream's first frame may come later than ffprobe looks. So may any pixel format, after a long pause.
	if at < 0 || !p.joinable() && min(p.Streams[at].Width, p.Streams[at].Height) < 1 {
		return p, video, errors.New("ffprobe finds no video in it")
	}
	return p, p.Streams[at], nil
}

func (p probe) isAVIF() bool { return p.Format.Tags.get("major_brand") == "avis" }

// joinable reports whether files of this kind can be joined end to end, each with a clock of its own.
func (p probe) joinable() bool { return p.Format.Name == "mpegts" || p.Format.Name == "mpeg" }

// A packet is a stream's unit in the file. Its times are in the stream's ticks.
type packet struct {
	stream                 int
	shown, decoded, length int64 // the first two may be unknownTime
	hidden, key            bool  // by an edit list; whether decoding can start here
	bytes                  int64
}

// packets lists a file's packets in their order there.
func packets(ctx context.Context, path string, args ...string) ([]packet, error) {
	entries := []string{"-of", "csv", "-show_entries", "packet=stream_index,pts,dts,duration,size,flags"}
	text, err := output(ctx, "ffprobe", slices.Concat(entries, args, []string{fileURL(path)})...)
	var all []packet
	for line := range strings.Lines(text) {
		if f := strings.Split(line, ","); len(f) >= 7 && f[0] == "packet" {
			all = append(all, packet{
				stream: int(parseTime(f[1])), shown: parseTime(f[2]), decoded: parseTime(f[3]), length: max(parseTime(f[4]), 0),
				bytes: max(parseTime(f[5]), 0), hidden: strings.Contains(f[6], "D"), key: strings.Contains(f[6], "K"),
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
