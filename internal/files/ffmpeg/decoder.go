package ffmpeg

import (
	"bufio"
	"context"
	"fmt"
	"image"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/pixel"
)

// A decoder is an ffmpeg that sends raw frames on a pipe, and describes each in its log. The
// two cannot disagree, as a separate probe can.
type decoder struct {
	*process
	frames     *bufio.Reader
	frameInfos chan frameInfo

	pending *frameInfo // the frame whose log lines are being read
}

// A frameInfo is what showinfo says of a frame as it is stored.
type frameInfo struct {
	time             int64
	pixelFormat      string
	size             image.Point
	aspect           media.Ratio
	fields           pixel.Fields
	hasDisplayMatrix bool // in its side data
	data             frameData
	errors           int // how many were logged before it
	colorTags
}

func startDecoder(p *process) (*decoder, error) {
	d := &decoder{process: p, frameInfos: make(chan frameInfo, 1024)}
	frames, err := p.cmd.StdoutPipe()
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
func (d *decoder) parseLogLine(line []byte) {
	if found := frameLine.FindSubmatch(line); found != nil {
		width, _ := strconv.Atoi(string(found[4]))
		height, _ := strconv.Atoi(string(found[5]))
		d.pending = &frameInfo{
			time: parseTime(string(found[1])), pixelFormat: string(found[2]), aspect: media.ParseRatio(string(found[3])),
			size: image.Pt(width, height), fields: pixel.Fields(strings.IndexByte("PTB", found[6][0])),
		}
	}
	f := d.pending
	if f == nil {
		return
	}
	f.hasDisplayMatrix = f.hasDisplayMatrix || strings.Contains(string(line), "displaymatrix")
	f.data |= frameDataIn(line)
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

// next describes the frame that is next on the pipe, if there is one.
func (d *decoder) next() (frameInfo, bool) {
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

func (d *decoder) close() {
	d.kill()
	for {
		// The log's reader may be waiting to send one.
		if _, more := d.next(); !more {
			d.stop()
			return
		}
	}
}

// A decoderInput is the input options and filters with which ffmpeg reads a file's frames. Some formats keep alpha where
// its default decoders do not look.
type decoderInput struct {
	pixelFormat string
	options     []string // for the input
	from        *int64   // the time of the first frame that is wanted, unless all are
	graph       string   // the start of a filter graph
}

func (s *Source) findDecoderInput(ctx context.Context) decoderInput {
	in := decoderInput{pixelFormat: s.video.PixelFormat, graph: "[" + s.video.specifier() + "]"}
	lost := func(why string) decoderInput {
		s.warnf("its alpha is lost, since %s", why)
		return in
	}
	// WebM stores alpha as side data of each packet (BlockAdditional).
	name := map[string]string{"vp8": "libvpx", "vp9": "libvpx-vp9"}[s.video.Codec]
	if name != "" && s.video.Metadata.get("alpha_mode") == "1" {
		if known, err := output(ctx, "ffmpeg", "-decoders"); err == nil && !strings.Contains(known, " "+name+" ") {
			return lost("this ffmpeg has no " + name)
		}
		in.pixelFormat, in.options = "yuva420p", []string{"-c:v", name}
	}
	// AVIF stores alpha in a track of its own.
	at := slices.IndexFunc(s.probe.Streams, func(a stream) bool {
		return a.Index > s.video.Index && a.Frames == s.video.Frames && strings.HasPrefix(a.PixelFormat, "gray")
	})
	if at >= 0 && s.probe.isAVIF() {
		merged := strings.NewReplacer("yuv", "yuva", "gbrp", "gbrap").Replace(in.pixelFormat)
		if _, ok := s.probe.PixelFormats.find(merged); !ok || merged == in.pixelFormat {
			return lost("ffmpeg can't add it to " + in.pixelFormat)
		}
		// Left to itself, ffmpeg would take the alpha to limited range on the way.
		const untag = "setparams=colorspace=unknown:range=unknown"
		alpha := fmt.Sprintf("[%s]scale=in_range=pc:out_range=pc,format=%s,", s.probe.Streams[at].specifier(), in.pixelFormat)
		in.graph += untag + "[c];" + alpha + untag + "[a];[c][a]mergeplanes=0x00010210:" + merged + ","
		in.pixelFormat = merged
	}
	return in
}
