package ffmpeg

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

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
	if converted && s.Part != nil {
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
	if path, err = s.scratch(s.kind); err != nil {
		return "", err
	}
	start, length := s.cut()
	_, err = output(ctx, "ffmpeg", slices.Concat([]string{"-nostdin", "-y", "-copyts"}, s.cutInput(), []string{
		"-i", fileURL(s.Original.path), "-map", from.specifier(), "-map_chapters", "-1", "-c:s", encoder,
		"-to", fmt.Sprintf("%.6f", s.Original.start()+start+length), fileURL(path),
	})...)
	return path, err
}
