package ffmpeg

import (
	"bufio"
	"context"
	"fmt"
	"image"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/internal/surface"
)

// A pipeDecoder is an ffmpeg that sends raw frames on a pipe, and describes each in its log. The
// two cannot disagree, as a separate probe can.
type pipeDecoder struct {
	*process
	frames     *bufio.Reader
	frameInfos chan frameInfo
	format     pipeFormat

	pending *frameInfo // the frame whose log lines are being read
}

// selectFilters returns the filters that select an input's frames.
func (s *Source) selectFilters(in decoderInput) []string {
	filters := []string{"settb=" + s.clock.source.String()}
	if in.from != nil {
		filters = append(filters, fmt.Sprintf("trim=start_pts=%d", *in.from))
	}
	return filters
}

func (s *Source) startPipeDecoder(ctx context.Context, in decoderInput) (decoder, error) {
	filters := slices.Concat(s.selectFilters(in), []string{"showinfo=checksum=0"}, s.pipeFormat.filters(s.orientation))
	// The log's level is repeated, so that the user's options cannot lower it. Once logged,
	// times are replaced by a count: the muxer takes equal ones for an error.
	p := s.reader(ctx, "info", slices.Concat(in.options, s.options.Args, logging("info"), []string{"-nostats"}), []string{
		"-filter_complex", in.graph + strings.Join(filters, ",") + "[v]", "-map", "[v]",
		"-noautoscale", "-fps_mode", "passthrough", "-enc_time_base", s.clock.source.String(),
		"-bsf:v", "setts=ts=N", "-avioflags", "direct", "-f", "rawvideo", "pipe:1",
	})
	d := &pipeDecoder{process: p, frameInfos: make(chan frameInfo, 1024), format: s.pipeFormat}
	frames, err := p.stdout()
	if err == nil {
		err = p.start(d.parseLogLine)
	}
	if err != nil {
		p.stop()
		return nil, err
	}
	d.frames = bufio.NewReaderSize(frames, 64<<10)
	return d, nil
}

// Another of ffmpeg's threads may write between the parts of a line, so these are looked
// for anywhere. What it writes starts with a space or a capital.
var (
	frameLine = regexp.MustCompile(`n: *\d+ pts: *(\S+) pts_time:.* fmt:(\S+) .*sar:(\S+) s:(\d+)x(\d+) i:([PTB])`)
	colorTag  = regexp.MustCompile(`color_(range|space|primaries|trc):([a-z0-9_-]+)`)
)

// parseLogLine reads a line of the log. A frame's last tag is its transfer.
func (d *pipeDecoder) parseLogLine(line []byte) {
	if found := frameLine.FindSubmatch(line); found != nil {
		width, _ := strconv.Atoi(string(found[4]))
		height, _ := strconv.Atoi(string(found[5]))
		d.pending = &frameInfo{
			time: parseTime(string(found[1])), pixelFormat: string(found[2]), aspect: media.ParseRatio(string(found[3])),
			size: image.Pt(width, height), fields: pixel.Fields(strings.IndexByte("PTB", found[6][0])), piped: d.format,
		}
	}
	f := d.pending
	if f == nil {
		return
	}
	f.noteSideData(line)
	for _, found := range colorTag.FindAllSubmatch(line, -1) {
		switch value := knownTag(string(found[2])); string(found[1]) {
		case "range":
			f.Range = value
		case "space":
			f.Matrix = value
		case "primaries":
			f.Primaries = value
		default:
			f.Transfer, f.errors, d.pending = value, len(d.errors), nil
			d.frameInfos <- *f
		}
	}
}

func (d *pipeDecoder) next() (frameInfo, bool) {
	select {
	case f := <-d.frameInfos:
		return f, true
	case <-d.logged:
		if len(d.frameInfos) > 0 {
			return <-d.frameInfos, true
		}
		return frameInfo{}, false
	}
}

func (d *pipeDecoder) surface() surface.Surface { return nil }
func (d *pipeDecoder) samples() io.Reader       { return d.frames }
func (d *pipeDecoder) interrupt()               { d.kill() }

func (d *pipeDecoder) end() (logged []string, failure error) {
	failure = d.wait()
	return d.errors, failure
}

func (d *pipeDecoder) close() {
	d.kill()
	for {
		// The log's reader may be waiting to send one.
		if _, more := d.next(); !more {
			d.stop()
			return
		}
	}
}
