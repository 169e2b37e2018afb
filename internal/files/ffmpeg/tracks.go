package ffmpeg

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// tracks are the arguments that bring the original's other streams and its metadata along. The frames are
// ffmpeg's input 0, and the original is input 1.
type tracks struct {
	inputs, outputs []string
	last            []string // options that must follow the user's

	inputCount int
	counts     map[string]int // of the output's streams, by ffmpeg's letter for their type
	joined     []stream       // those that come from input 2, where the jumps of joined recordings are taken out

	defaultSubtitle bool // whether any is on by default
}

// carryTracks decides what becomes of each stream. One warning names those that the output cannot hold.
func (s *sink) carryTracks(ctx context.Context) error {
	o, t := s.Original, &s.tracks
	if o == nil {
		return nil
	}
	from, length := s.cut()
	original := o.file.args()
	if o.IsLive() {
		original = s.sidePipe.args()
	}
	t.inputs = slices.Concat(s.cutInput(), s.deepProbe(), []string{"-itsoffset", s.offset()}, original)
	t.outputs = []string{"-disposition:v:0", dispositionOf(o.video)}
	// -map_metadata -1 stops only what ffmpeg copies by default, so vkfx must leave its own options out too.
	if s.usersOption("-map_metadata") != "-1" {
		t.outputs = slices.Concat(t.outputs, []string{"-map_metadata", "1"}, s.fileMetadata(), s.trackMetadata())
	}
	t.inputCount, t.counts = 2, map[string]int{"v": 1}
	if length > 0 {
		t.outputs = append(t.outputs, "-t", fmt.Sprintf("%.6f", length))
	}
	streams, err := s.otherStreams(ctx)
	if err != nil {
		return err
	}
	t.joined = slices.DeleteFunc(slices.Clone(streams), func(from stream) bool {
		return s.splices.tracks[from.Index] == nil || from.Type == "audio" && from.SampleRate == 0 ||
			from.Type == "subtitle" && !slices.Contains(containers[".nut"].copiedSubtitles, from.Codec)
	})
	if len(t.joined) > 0 {
		path, err := s.joinTracks(ctx, t.joined)
		if err != nil {
			return err
		}
		t.addInput("-itsoffset", fmt.Sprintf("%.6f", -joinMargin-from), "-i", fileURL(path))
	}
	var covers []stream
	for _, from := range streams {
		switch {
		case from.isCover() && s.MayRedact:
			s.noteLost(from, "the cover art, which may show what within hides,")
		case from.isCover():
			covers = append(covers, from)
		case from.Type == "audio":
			s.carryAudio(ctx, from)
		case from.Type == "subtitle":
			if err := s.carrySubtitles(ctx, from); err != nil {
				return err
			}
		case from.Type == "attachment" && s.container.muxer == "matroska":
			t.outputs = append(t.outputs, "-map", fmt.Sprintf("1:%d", from.Index), "-c:t", "copy")
			t.counts["t"]++
		case from.Type == "attachment":
			s.noteLost(from, "the attachment")
		case from.Type == "video":
			s.noteLost(from, "the extra video")
		default:
			s.carryData(from)
		}
	}
	for _, cover := range covers {
		if err := s.carryCover(ctx, cover); err != nil {
			return err
		}
	}
	if len(o.probe.Chapters) > 0 && s.muxerIs("mpegts", "mpeg", "avi", "mxf", "flv") && s.usersOption("-map_chapters") == "" {
		s.lost = append(s.lost, "the chapters")
	}
	if s.losesColorTags() {
		s.lost = append(s.lost, "the tags of its HDR or wide gamut")
	}
	if s.lost != nil {
		s.warnf("left out of %s: %s", o.path, strings.Join(s.lost, "; "))
	}
	return nil
}

// otherStreams lists the streams that hold something besides the video, and that the user has not turned off.
func (s *sink) otherStreams(ctx context.Context) ([]stream, error) {
	o := s.Original
	all := o.probe.Streams
	if deep := s.deepProbe(); deep != nil {
		p, err := runProbe(ctx, o.file, append(deep, "-show_streams")...)
		if err != nil {
			return nil, err
		}
		all = p.Streams[:min(len(all), len(p.Streams))]
	}
	return slices.DeleteFunc(slices.Clone(all), func(from stream) bool {
		turnedOff := slices.Contains(s.Args, map[string]string{"audio": "-an", "subtitle": "-sn", "data": "-dn"}[from.Type])
		// An AVIF's other streams are its poster and its alpha.
		return from.Index == o.video.Index || turnedOff || s.isEmpty(from) || o.probe.isAVIF()
	}), nil
}

// readsOn reports whether the encoder takes more of the original than its headers.
func (t *tracks) readsOn() bool { return t.counts["a"]+t.counts["s"]+t.counts["d"] > 0 }

// isEmpty reports whether a stream is only listed, as broadcasters do with a language that is off the air.
func (s *sink) isEmpty(from stream) bool {
	_, hasPackets := s.splices.starts[from.Index]
	return s.Original.splices.scan != nil && !hasPackets
}

// deepProbe returns the input options that find audio which starts later than ffmpeg looks by default, if there is any.
func (s *sink) deepProbe() []string {
	late := func(from stream) bool {
		return from.Type == "audio" && from.Codec != "" && from.SampleRate == 0 && !s.isEmpty(from)
	}
	if s.Original.IsLive() || !slices.ContainsFunc(s.Original.probe.Streams, late) {
		return nil
	}
	const endless = "1000000000000" // bytes, and microseconds; the search ends once every stream is known
	return []string{"-probesize", endless, "-analyzeduration", endless}
}

// noteLost notes a part of a stream for the warning.
func (s *sink) noteLost(from stream, what string) {
	codec := cmp.Or(from.Codec, from.CodecTag, "unknown")
	s.lost = append(s.lost, fmt.Sprintf("%s of stream %d (%s)", what, from.Index, codec))
}

func (t *tracks) addInput(args ...string) (index int) {
	t.inputs = append(t.inputs, args...)
	t.inputCount++
	return t.inputCount - 1
}

// sourceOf names a stream of the original as one of ffmpeg's inputs.
func (s *sink) sourceOf(from stream) string {
	if at := slices.IndexFunc(s.tracks.joined, func(j stream) bool { return j.Index == from.Index }); at >= 0 {
		return fmt.Sprintf("2:%d", at)
	}
	return fmt.Sprintf("1:%d", from.Index)
}

// offset is the -itsoffset of the original. It is a microsecond off, since for exactly the file's start FFmpeg 5.1
// would use the start of the mapped streams instead.
func (s *sink) offset() string {
	from, _ := s.cut()
	return fmt.Sprintf("%.6f", 1e-6-s.Original.start()-from)
}

// add gives the output a stream with the disposition of another, and returns its number among those of its type.
func (t *tracks) add(source, letter string, like stream) (track int) {
	track = t.counts[letter]
	t.counts[letter]++
	t.outputs = append(t.outputs, "-map", source, fmt.Sprintf("-disposition:%s:%d", letter, track), dispositionOf(like))
	return track
}

// dispositionOf lists a stream's flags. Unless it is told them, ffmpeg turns the first of several tracks on.
func dispositionOf(from stream) string {
	isOff := func(flag string) bool { return from.Disposition[flag] == 0 }
	flags := slices.DeleteFunc(slices.Sorted(maps.Keys(from.Disposition)), isOff)
	return cmp.Or(strings.Join(flags, "+"), "0")
}

func (s *sink) carryAudio(ctx context.Context, from stream) {
	if from.Codec == "" || from.SampleRate == 0 {
		s.noteLost(from, "the unreadable audio")
		return
	}
	track := s.tracks.add(s.sourceOf(from), "a", from)
	s.tracks.outputs = append(s.tracks.outputs, s.audioOptions(ctx, from, track)...)
	// QuickTime counts a track's delay in the movie's timescale, and whole milliseconds would shift the audio.
	if track == 0 && s.isQuickTime() {
		s.tracks.outputs = append(s.tracks.outputs, "-movie_timescale", strconv.Itoa(from.SampleRate))
	}
}

// carryData copies telemetry and the like only as private metadata, since it often holds the camera's position.
func (s *sink) carryData(from stream) {
	copiable := from.CodecTag == "gpmd" || from.Codec == "klv" || from.Codec == "timed_id3"
	switch {
	case from.CodecTag == "tmcd", from.CodecTag == "text":
		// ffmpeg writes the tracks of timecode and chapters anew.
	case copiable && s.KeepMetadata && s.sameContainer() && len(s.splices.segments) < 2:
		track := s.tracks.add(s.sourceOf(from), "d", from)
		s.tracks.outputs = append(s.tracks.outputs, fmt.Sprintf("-c:d:%d", track), "copy")
	case (from.CodecTag == "mebx" || copiable) && !s.KeepMetadata:
	default:
		s.noteLost(from, "the data")
	}
}

// carryCover copies cover art by way of a file, so that no cut reaches it. Matroska holds it as an attachment.
func (s *sink) carryCover(ctx context.Context, from stream) error {
	t := &s.tracks
	ext := map[string]string{"mjpeg": ".jpg", "png": ".png", "bmp": ".bmp"}[from.Codec]
	inMP4 := s.container.muxer == "mp4" && !s.usesMetadataKeys()
	if ext == "" || !inMP4 && s.container.muxer != "matroska" {
		s.noteLost(from, "the cover art")
		return nil
	}
	path, err := s.writeScratch(ctx, ext,
		append(s.Original.file.args(), "-map", from.specifier(), "-c", "copy", "-frames", "1", "-f", "rawvideo")...)
	if inMP4 {
		input, track := t.addInput("-f", "image2pipe", "-i", fileURL(path)), strconv.Itoa(t.counts["v"])
		t.outputs = append(t.outputs, "-map", strconv.Itoa(input))
		t.last = append(t.last, "-c:v:"+track, "copy", "-disposition:v:"+track, "attached_pic")
		t.counts["v"]++
		return err
	}
	label := fmt.Sprintf("-metadata:s:t:%d", t.counts["t"])
	mimeType := "image/" + strings.TrimPrefix(from.Codec, "m")
	t.outputs = append(t.outputs, "-attach", fileURL(path),
		label, "filename="+cmp.Or(from.Metadata.get("filename"), "cover"+ext), label, "mimetype="+mimeType)
	t.counts["t"]++
	return err
}

// textSubtitles are the codecs that ffmpeg decodes to text, and so can convert. The rest are pictures.
var textSubtitles = []string{"subrip", "ass", "ssa", "mov_text", "webvtt", "text", "eia_608"}

// carrySubtitles copies a stream of them, or converts its text to the container's format.
func (s *sink) carrySubtitles(ctx context.Context, from stream) error {
	encoder, converted := s.usersOption("-c:s", "-codec:s", "-scodec"), false
	switch {
	case len(s.splices.segments) > 1 && !strings.HasPrefix(s.sourceOf(from), "2:"):
		s.noteLost(from, "the joined subtitles")
		return nil
	case encoder != "":
	case s.sameContainer() && from.Codec != "" || slices.Contains(s.container.copiedSubtitles, from.Codec):
		encoder = "copy"
	case s.container.textSubtitles != "" && slices.Contains(textSubtitles, from.Codec):
		encoder, converted = s.container.textSubtitles, true
	default:
		s.noteLost(from, "the subtitles")
		return nil
	}

	t, source := &s.tracks, s.sourceOf(from)
	if converted && s.Part != nil && s.Original.IsLive() {
		s.noteLost(from, "the cut subtitles")
		return nil
	} else if converted && s.Part != nil {
		// FFmpeg 5.1 encodes a pause as an empty packet, which the filter that cuts would take for the end.
		path, err := s.convertSubtitles(ctx, from, encoder)
		if err != nil {
			return err
		}
		source, encoder = strconv.Itoa(t.addInput("-itsoffset", s.offset(), "-i", fileURL(path)))+":0", "copy"
	}
	track := strconv.Itoa(t.add(source, "s", from))
	t.outputs = append(t.outputs, "-c:s:"+track, encoder)
	t.defaultSubtitle = t.defaultSubtitle || from.Disposition["default"] != 0
	if s.Part != nil {
		t.outputs = append(t.outputs, "-bsf:s:"+track, s.cutPackets())
	}
	return nil
}

// convertSubtitles writes those around the part, with their own times, to a file that is never committed.
func (s *sink) convertSubtitles(ctx context.Context, from stream, encoder string) (path string, err error) {
	start, length := s.cut()
	return s.writeScratch(ctx, s.kind, slices.Concat([]string{"-copyts"}, s.cutInput(), []string{
		"-i", fileURL(s.Original.file.path), "-map", from.specifier(), "-map_chapters", "-1", "-c:s", encoder,
		"-to", fmt.Sprintf("%.6f", s.Original.start()+start+length),
	})...)
}
