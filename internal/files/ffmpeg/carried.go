package ffmpeg

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/vkfx/vkfx/internal/files/outfile"
)

// carried returns the arguments that bring the original's other streams and its metadata
// along. It is input 1, and its sound is input 2 if that had to be joined.
func (s *sink) carried(ctx context.Context) (input, output []string, err error) {
	o := s.Original
	if o == nil {
		return nil, nil, nil
	}
	// Given exactly the file's start, FFmpeg 5.1 would move to that of the streams in use.
	from, length := s.cut()
	input = append(s.cutInput(), "-itsoffset", fmt.Sprintf("%.6f", 1e-6-o.start()-from), "-i", fileURL(o.path))
	output = slices.Concat([]string{"-map_metadata", "1"}, s.fileLabels(), s.trackLabels())
	if length > 0 {
		output = append(output, "-t", fmt.Sprintf("%.6f", length))
	}
	var sound []stream
	sameKind := extension(o.path) == extension(s.path)
	for _, stream := range o.probe.Streams {
		mapped := []string{"-map", fmt.Sprintf("1:%d", stream.Index)}
		switch {
		case stream.Type == "audio" && stream.Codec == "":
			s.Warn(fmt.Sprintf("warning: %s: stream %d is sound that ffmpeg does not know, and is left out", o.path, stream.Index))
		case stream.Type == "audio":
			if s.joins.tracks[stream.Index] != nil {
				mapped[1] = fmt.Sprintf("2:%d", len(sound))
				sound = append(sound, stream)
			} else if len(s.joins.parts) > 1 {
				continue // it has no packets
			}
			output = slices.Concat(output, mapped, s.sound(stream, sameKind))
			s.tracks++
		case stream.Type == "subtitle" && len(s.joins.parts) > 1:
			s.Warn(fmt.Sprintf("warning: %s: the subtitles of joined recordings are left out", o.path))
		case stream.Type == "subtitle" && sameKind:
			output = append(append(output, mapped...), "-c:s", "copy")
			if s.Part != nil {
				output = append(output, "-bsf:s", s.cutPackets())
			}
		case stream.Type == "subtitle":
			s.Warn(fmt.Sprintf("warning: %s: subtitles are kept only in the same kind of file", o.path))
		case stream.Type == "attachment" && extension(s.path) == ".mkv":
			output = append(append(output, mapped...), "-c:t", "copy")
		}
	}
	if sound != nil {
		if err := s.joinSound(ctx, sound); err != nil {
			return nil, nil, err
		}
		input = append(input, "-itsoffset", fmt.Sprintf("%.6f", -soundMargin-from), "-i", fileURL(s.joined.TempName()))
	}
	return input, output, nil
}

// sound returns the options for an audio stream, which is the output's next track.
func (s *sink) sound(from stream, sameKind bool) []string {
	fits := sameKind || slices.ContainsFunc(s.container.audio, func(prefix string) bool { return strings.HasPrefix(from.Codec, prefix) })
	switch {
	case s.Part != nil:
		return s.cutSound(from, fits)
	case chosen(s.Args, "-af", "-filter:a", "-ac") != "":
	case fits && chosen(s.Args, "-c:a", "-codec:a", "-acodec", "-b:a", "-q:a", "-ar") == "":
		return []string{fmt.Sprintf("-c:a:%d", s.tracks), "copy"}
	case extension(s.path) == ".webm" && chosen(s.Args, "-c:a", "-codec:a", "-acodec") != "copy":
		return []string{fmt.Sprintf("-filter:a:%d", s.tracks), opusLayouts}
	}
	return nil
}

// Opus refuses other layouts, such as AC-3's 5.1(side).
const opusLayouts = "aformat=channel_layouts=mono|stereo|3.0|quad|5.0|5.1|6.1|7.1"

// soundMargin is the seconds that keep joined sound's times above 0.
const soundMargin = 60

// joinSound copies the streams, without their jumps, to a file that is never committed.
func (s *sink) joinSound(ctx context.Context, sound []stream) (err error) {
	if s.joined, err = outfile.Scratch(s.path, ".nut"); err != nil {
		return err
	}
	offset := soundMargin - s.Original.start()
	args := []string{"-nostdin", "-y", "-copyts", "-itsoffset", fmt.Sprintf("%.6f", offset), "-i", fileURL(s.Original.path), "-c", "copy"}
	for i, stream := range sound {
		runs := s.joins.tracks[stream.Index]
		// FFmpeg 5.1 gives the filter times in another unit than its TB, so the first tells the unit.
		second := fmt.Sprintf("round(STARTPTS/%.6f)", offset+float64(s.joins.starts[stream.Index])/mpegSecond)
		// Each filter counts the packets that it gets, so the dropping comes last.
		shift := byRun("N", runs, func(r run) string { return strconv.FormatInt(r.shift, 10) }) + fmt.Sprintf("*%s/%d", second, mpegSecond)
		drop := byRun("n", runs, func(r run) string { return map[bool]string{false: "0", true: "1"}[r.dropped] })
		args = append(args, "-map", fmt.Sprintf("0:%d", stream.Index), fmt.Sprintf("-bsf:%d", i), "setts=ts=PTS+"+shift+",noise=amount=0:drop="+drop)
	}
	_, err = output(ctx, "ffmpeg", append(args, "-f", "nut", fileURL(s.joined.TempName()))...)
	return err
}

// byRun is an expression that gives the value of the run that a packet's number is in. It
// halves the runs at each level, since FFmpeg limits the depth.
func byRun(number string, runs []run, value func(run) string) string {
	if len(runs) == 1 {
		return value(runs[0])
	}
	half := len(runs) / 2
	return fmt.Sprintf(`if(lt(%s\,%d)\,%s\,%s)`, number, runs[half].from, byRun(number, runs[:half], value), byRun(number, runs[half:], value))
}

var (
	// personalKey matches what phones write: the place, the model and the like.
	personalKey = regexp.MustCompile(`(?i)^(com\.\w+\.|location(-\w+)?$)`)
	// staleKey matches what describes a track's old encoding.
	staleKey = regexp.MustCompile(`(?i)^(encoder|vendor_id|handler_name|alpha_mode|rotate|variant_bitrate|(duration|bps|number_of_\w+|_statistics_\w+)(-\w+)?)$`)
)

func (s *sink) isQuickTime() bool {
	return slices.Contains([]string{".mp4", ".m4v", ".mov"}, extension(s.path))
}

// fileLabels returns the options that drop or keep the file's personal keys.
func (s *sink) fileLabels() (args []string) {
	for _, key := range slices.Sorted(maps.Keys(s.Original.probe.Format.Tags)) {
		switch {
		case strings.EqualFold(key, "timecode"):
			args = append(args, "-metadata", key+"="+s.cutTimecode(s.Original.probe.Format.Tags[key]))
		case !personalKey.MatchString(key):
		case !s.KeepMetadata:
			args = append(args, "-metadata", key+"=")
		case s.isQuickTime() && strings.Contains(key, "."):
			// Only then, since it also moves the title from where players look for it.
			return []string{"-movflags", "+faststart+use_metadata_tags"}
		}
	}
	return args
}

// trackLabels returns the options that keep the video track's metadata. Mapping it would
// stop the other tracks' from being copied.
func (s *sink) trackLabels() (args []string) {
	o := s.Original
	kept := maps.Clone(o.video.Labels)
	maps.DeleteFunc(kept, func(key, _ string) bool {
		return staleKey.MatchString(key) || personalKey.MatchString(key) && !s.KeepMetadata
	})
	stereo := kept.get("stereo_mode")
	// WebM knows few of Matroska's modes.
	holdsStereo := extension(s.path) == ".mkv" || extension(s.path) == ".webm" && slices.Contains([]string{"left_right", "right_left", "top_bottom", "bottom_top"}, stereo)
	for _, key := range slices.Sorted(maps.Keys(kept)) {
		if strings.EqualFold(key, "timecode") {
			kept[key] = s.cutTimecode(kept[key])
		}
		if holdsStereo || !strings.EqualFold(key, "stereo_mode") {
			args = append(args, "-metadata:s:v:0", key+"="+kept[key])
		}
	}
	for _, d := range o.video.SideData {
		switch {
		case d.Projection != "":
			s.Warn(fmt.Sprintf("warning: %s is 360° video, and %s is not marked with its %s projection", o.path, s.path, d.Projection))
		case d.Kind == "Stereo 3D" && d.Stereo != "2D" && d.Stereo != "unspecified" && (stereo == "" || !holdsStereo):
			s.Warn(fmt.Sprintf("warning: %s is stereo video, and %s is not marked as %s", o.path, s.path, d.Stereo))
		}
	}
	return args
}
