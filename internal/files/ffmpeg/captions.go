package ffmpeg

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"image"
	"io"
	"os"
	"slices"
	"strings"
)

// CEA-608 and CEA-708 captions are side data of each frame, which a pipe of raw frames drops. So they travel in a
// carrier: a second decoding of the original, encoded as tiny MPEG-2 pictures. Each goes to the encoding ffmpeg with
// the same time as its frame, where a filter gives it that frame's pixels. Frames and captions are paired by their
// position, so splices, cuts and variable rates cannot separate them, and the pixels never depend on the pairing.

// hasCaptions reports whether the first frame has captions, or samples from all over the file show their signature.
func (s *Source) hasCaptions() bool {
	if s.first.data&hasCaptions != 0 {
		return true
	}
	if !slices.Contains([]string{"mpeg2video", "h264", "hevc"}, s.video.Codec) {
		return false
	}
	file, err := os.Open(s.file.path) // a live source has none
	if err != nil {
		return false
	}
	defer file.Close()
	size, _ := file.Seek(0, io.SeekEnd) // captions that are missed here get a warning when they are decoded
	const samples = 32
	sample := make([]byte, 1<<20)
	for at := int64(0); at < size; at += max(size/samples, int64(len(sample))) {
		n, _ := file.ReadAt(sample, at)
		// ATSC A/53 data, in MPEG-2's user data or in an SEI message.
		if bytes.Contains(sample[:n], []byte(userDataStart+"GA94\x03")) ||
			bytes.Contains(sample[:n], []byte("\xb5\x00\x31GA94\x03")) {
			return true
		}
	}
	return false
}

// chooseCaptions has the original's captions carried if the encoder can write them.
func (s *sink) chooseCaptions(ctx context.Context) error {
	if s.Original == nil || s.Retimed || s.declinesCaptions() || !s.Original.hasCaptions() {
		return nil
	}
	help, err := helpFor(ctx, s.encoder)
	switch {
	case strings.Contains(help, " -a53cc "):
		s.defaults = append(s.defaults, "-a53cc:v", "1")
	case strings.Contains(help, " a53_cc "): // among the SEI messages that it writes by default
	default:
		return err
	}
	s.captions = &captionCarrier{}
	if s.Original.IsLive() { // which is at its start only now
		return s.captions.start(s.ctx, s.Original)
	}
	return nil
}

func (s *sink) declinesCaptions() bool {
	return slices.Contains([]string{"0", "false"}, s.usersOption(forVideo("-a53cc")...))
}

// warnOfCaptions reports captions that were not carried. It is called last, when every frame has been seen.
func (s *sink) warnOfCaptions() {
	switch o := s.Original; {
	case o == nil || o.seen&hasCaptions == 0 || s.captions != nil || s.declinesCaptions():
	case s.Retimed:
		s.warnf("the closed captions of %s are lost, since they need every frame once", o.path)
	default:
		s.warnf("the closed captions of %s are lost, since %s was not given them or cannot write them",
			o.path, cmp.Or(s.encoder, "the encoder"))
	}
}

// MPEG-2's start codes.
const (
	startCode     = "\x00\x00\x01"
	sequenceStart = startCode + "\xb3"
	userDataStart = startCode + "\xb2"
)

const carrierSide = 16

// A captionCarrier reads the carrier's pictures.
type captionCarrier struct {
	process  *process
	pictures *bufio.Scanner
	number   int // of the frame that the last picture belongs to
	picture  []byte
}

// start decodes the same frames as the source does.
func (c *captionCarrier) start(ctx context.Context, s *Source) error {
	filters := append(s.selectFilters(s.running),
		fmt.Sprintf("scale=%d:%[1]d:flags=neighbor", carrierSide), "format=yuv420p", "settb=1/25", "setpts=N")
	before := slices.Concat(s.running.options, s.options.Args, []string{"-skip_loop_filter", "all", "-reinit_filter", "0"})
	c.process = s.reader(ctx, "error", before, []string{
		"-filter_complex", s.running.graph + strings.Join(filters, ",") + "[v]", "-map", "[v]",
		"-fps_mode", "passthrough", "-enc_time_base", "1/25",
		"-c:v", "mpeg2video", "-g", "1", "-flags", "+low_delay", "-strict", "experimental", "-f", "mpeg2video", "pipe:1",
	})
	pipe, err := c.process.stdout()
	if err != nil {
		return err
	}
	c.number, c.pictures = s.skipped, bufio.NewScanner(pipe)
	c.pictures.Split(splitPictures)
	return c.process.start(nil)
}

// splitPictures cuts a stream of intra pictures, each of which has a sequence header.
func splitPictures(data []byte, atEOF bool) (advance int, picture []byte, err error) {
	if len(data) == 0 {
		return 0, nil, nil
	}
	if next := bytes.Index(data[1:], []byte(sequenceStart)); next >= 0 {
		return next + 1, data[:next+1], nil
	}
	if atEOF {
		return len(data), data, nil
	}
	return 0, nil, nil
}

// pictureFor returns the picture of the frame with a number. A frame that is shown again gets no captions again.
func (c *captionCarrier) pictureFor(number int) ([]byte, error) {
	if number <= c.number {
		return withoutUserData(c.picture), nil
	}
	for ; c.number < number; c.number++ {
		if !c.pictures.Scan() {
			c.process.stop()
			return nil, fmt.Errorf("reading the closed captions of frame %d: %w", number, c.process.failure("it stopped early"))
		}
	}
	c.picture = append(c.picture[:0], c.pictures.Bytes()...)
	return c.picture, nil
}

func withoutUserData(picture []byte) []byte {
	before, data, found := bytes.Cut(picture, []byte(userDataStart))
	if end := bytes.Index(data, []byte(startCode)); found && end >= 0 {
		return slices.Concat(before, data[end:])
	}
	return picture
}

// captionGraph returns the start of a filter graph that gives each frame its carrier's side data. At opacity 0, blend
// copies its second input's pixels and its first's properties. Both must be tagged alike, or ffmpeg would convert. Both
// use AVTB, the filter's own time base, since it does not rescale a frame's duration.
func captionGraph(size image.Point, format, convert, tagFilter string) string {
	return fmt.Sprintf("[0:1]settb=AVTB,scale=%d:%d:flags=neighbor,format=%s,%s[carrier];"+
		"[0:0]settb=AVTB,%s[frame];[carrier][frame]blend=all_opacity=0",
		size.X, size.Y, format, tagFilter, chainFilters(convert, tagFilter))
}
