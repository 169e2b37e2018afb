package apply

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/convert"
	"github.com/vkfx/vkfx/internal/files/ffmpeg"
	"github.com/vkfx/vkfx/internal/files/heif"
	"github.com/vkfx/vkfx/internal/files/imagefile"
	"github.com/vkfx/vkfx/internal/files/media"
)

// A kind is what a name says of an input or output.
type kind uint8

const (
	unknown kind = iota // the content decides
	still
	sequence
	folder
	raw
	y4m
	video
	piped // standard output: PNG for a still, and else Y4M
)

// kindOf goes by the name alone. With --raw, whatever it does not know is raw.
func (r *runner) kindOf(path string) kind {
	_, numbered := media.ParsePattern(path)
	switch {
	case media.IsStillName(path) && numbered:
		return sequence
	case media.IsStillName(path):
		return still
	case strings.EqualFold(filepath.Ext(path), ".y4m"):
		return y4m
	case ffmpeg.IsVideoName(path):
		return video
	case r.Raw != nil:
		return raw
	}
	return unknown
}

func (r *runner) inputKind(path string) kind {
	info, err := os.Stat(path)
	switch k := r.kindOf(path); {
	case path == media.Stdio || err != nil:
		return k
	case info.IsDir():
		return folder
	case k == sequence:
		return still // a file really has that name
	default:
		return k
	}
}

func (r *runner) outputKind() kind {
	k := r.kindOf(r.Out)
	// Only ffmpeg writes these.
	format, _ := imagefile.FormatOf(r.Out)
	if format == imagefile.HEIC || format == imagefile.AVIF {
		k = unknown
	}
	info, err := os.Stat(r.Out)
	switch {
	case r.Out == media.Stdio && k == unknown:
		return piped
	case r.Out != media.Stdio && (err == nil && info.IsDir() || r.Out != "" && os.IsPathSeparator(r.Out[len(r.Out)-1])):
		return folder
	case err == nil && k == unknown && !info.Mode().IsRegular():
		return piped // a FIFO, or the null device
	}
	return k
}

// inName is what errors call the input.
func (j Job) inName() string {
	if j.In == media.Stdio {
		return "standard input"
	}
	return j.In
}

// maxPipedStill bounds a picture on standard input, which must be held whole.
const maxPipedStill = 1 << 30

// open opens an input that is one file. It returns a source or else a still.
func (r *runner) open(ctx context.Context, stills media.Stills, path string, data bool) (_ media.Source, _ media.Still, err error) {
	k := r.inputKind(path)
	if k == raw && r.Raw.Size == (image.Point{}) {
		return nil, media.Still{}, Usagef("--raw needs the frames' size: add --size WxH")
	}
	in, err := media.OpenInput(ctx, path, r.Stdin)
	if err != nil {
		return nil, media.Still{}, err
	}
	if k == raw {
		return media.NewRawSource(in, *r.Raw), media.Still{}, nil
	}
	if _, err := in.Peek(1); errors.Is(err, io.EOF) {
		in.Close()
		return nil, media.Still{}, fmt.Errorf("%s is empty", in.Name)
	}
	if k == y4m || in.IsY4M() {
		source, err := media.NewY4MSource(in)
		if err != nil {
			in.Close()
		}
		return source, media.Still{}, err
	}
	defer in.Close()
	if in.Length == 0 {
		picture, err := readPiped(stills, in, data)
		return nil, picture, err
	}
	if k != video && !r.isAnimation(in, path) {
		picture, err := stills.Read(path, data)
		if k == still || !errors.Is(err, media.ErrNoStill) {
			return nil, picture, err
		}
	}
	options := ffmpeg.SourceOptions{NewConverter: convert.On(r.device), Warn: r.Report}
	if path == r.In {
		options.Args, options.Matrix, options.FullRange = r.DecoderArgs, r.Matrix, r.FullRange
	}
	source, err := ffmpeg.Open(ctx, path, options)
	if err != nil && k == unknown {
		return nil, media.Still{}, fmt.Errorf("%w (it is no picture either, and raw frames need --raw)", err)
	} else if err != nil {
		return nil, media.Still{}, err
	}
	return source, media.Still{}, nil
}

// isAnimation reports whether path is an animated AVIF, or a GIF or an animated PNG that is to become
// frames in order. As a still it would give only its first.
func (r *runner) isAnimation(in *media.Input, path string) bool {
	if head, _ := in.Peek(heif.HeadSize); heif.IsSequence(head) {
		return true
	}
	format, _ := imagefile.FormatOf(path)
	out := r.outputKind()
	// An animated PNG says so in a chunk before its pixels.
	head, _ := in.Peek(in.Size())
	head, _, _ = bytes.Cut(head, []byte("IDAT"))
	animated := format == imagefile.GIF || format == imagefile.PNG && bytes.Contains(head, []byte("\x00\x00\x00\x08acTL"))
	return animated && path == r.In && (out == video || out == y4m || out == sequence)
}

func readPiped(stills media.Stills, in *media.Input, data bool) (media.Still, error) {
	start, _ := in.Peek(64)
	if _, err := (media.Stills{MaxSide: 1, Warn: func(string) {}}).Decode("", bytes.NewReader(start), false); errors.Is(err, media.ErrNoStill) {
		return media.Still{}, fmt.Errorf("%s is neither Y4M nor a picture: pipe video with ffmpeg's -f yuv4mpegpipe, or add --raw and --size", in.Name)
	}
	content, err := io.ReadAll(io.LimitReader(in, maxPipedStill+1))
	if err != nil {
		return media.Still{}, media.Named(in.Name, err)
	} else if len(content) > maxPipedStill {
		return media.Still{}, fmt.Errorf("%s: a piped picture is past the limit of 1 GiB", in.Name)
	}
	return stills.Decode(in.Name, bytes.NewReader(content), data)
}

// override applies the flags that say what the colour's samples mean.
func (r *runner) override(l compute.Layout) compute.Layout {
	if r.Alpha != nil && (l.Alpha != compute.Opaque || *r.Alpha == compute.DataAlpha) {
		l.Alpha = *r.Alpha
	}
	if r.FullRange != nil {
		l.YUV.FullRange = *r.FullRange
	}
	l.YUV.Matrix = cmp.Or(r.Matrix, l.YUV.Matrix)
	return r.Color.Apply(l)
}

func (r *runner) rate(info media.Info) media.Ratio {
	return cmp.Or(info.Rate, r.Rate, info.Origin.Rate, media.Ratio{Num: 25, Den: 1})
}

// clockAt is that of the frame at position n.
func (r *runner) clockAt(n int, stamp media.Stamp, info media.Info) compute.Clock {
	rate := r.rate(info)
	seconds := float64(n) * float64(rate.Den) / float64(rate.Num)
	if info.Tick.Known() {
		seconds = float64(stamp.Time-info.Start) * float64(info.Tick.Num) / float64(info.Tick.Den)
	}
	return compute.Clock{Frame: n, Seconds: seconds, Offset: stamp.Number - 1 - n, Rate: rate.Value()}
}
