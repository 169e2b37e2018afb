package inputs

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"io"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/command/convert"
	"github.com/vkfx/vkfx/internal/command/kind"
	"github.com/vkfx/vkfx/internal/command/planview"
	"github.com/vkfx/vkfx/internal/command/usage"
	"github.com/vkfx/vkfx/internal/files/ffmpeg"
	"github.com/vkfx/vkfx/internal/files/heif"
	"github.com/vkfx/vkfx/internal/files/imagefile"
	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/passes"
)

// An Opener opens the inputs of a spec.
type Opener struct {
	Spec
	Device *device.Device // converts some video frames, so it cannot be an imported one
	Stills media.Stills
	Vulkan ffmpeg.Vulkan // for the main input

	// ChainReads has the inputs that the chain would read from an EXR that has them all. See [Opener.ReadOnlyFor].
	ChainReads compute.Layouts
}

// On returns an opener for frames that will run on a device.
func (s Spec) On(dev *device.Device) *Opener {
	return &Opener{Spec: s, Device: dev, Stills: media.Stills{
		MaxSide: dev.Info().Limits.ImageSide, Layer: s.Layer, KeepAlpha: s.Alpha != nil, Override: s.Color, Warn: s.Report,
	}}
}

// InEXR lists the auxiliary inputs that an EXR may bring with its colour.
func InEXR() (names []string) {
	for _, in := range passes.AuxInputs() {
		if in.InEXR {
			names = append(names, in.Name)
		}
	}
	return names
}

// ReadOnlyFor skips the passes of an EXR that a chain does not read, or that an auxiliary input replaces.
func (o *Opener) ReadOnlyFor(build func(*compute.Graph)) {
	options := compute.Options{NoOptimize: true, AnySize: true}
	if plan, err := planview.Suppose(build, compute.Layout{Size: image.Pt(64, 64)}, options, InEXR()...); err == nil {
		o.ChainReads = plan.Layouts(compute.Input)
	}
	skips := func(name string) bool { return o.ChainReads[name] == compute.Layout{} || o.Aux[name] != "" }
	o.Stills.Skip = media.Passes{Depth: skips(passes.DepthInput), Motion: skips(passes.MotionInput)}
}

// An Input is an open input. It is a stream if Stream is set, a sequence if Sequence has numbers, and else a still.
type Input struct {
	Name, Path string
	Stream     media.Source
	Sequence   media.Listing
	Still      media.Still

	Stills media.Stills // reads its image files
}

// Open opens the auxiliary input of that name, or the main one for [compute.Color].
func (o *Opener) Open(ctx context.Context, name string) (in *Input, err error) {
	in = &Input{Name: name, Path: o.In, Stills: o.Stills}
	if name != compute.Color {
		in.Stills, in.Path = o.Stills.Auxiliary(name, passes.AuxInputNamed(name).Content, o.Aux[name])
	}
	switch k := o.KindOf(in.Path); k {
	case kind.Folder:
		err = usage.Errorf("%s is a folder: name a picture, a video or a sequence such as %s_%%04d.png", in.Path, name)
	case kind.Sequence:
		err = o.list(in)
	default:
		err = o.openFile(ctx, in, k)
	}
	return in, err
}

// list finds a sequence's frames. A gap does not end it, but gets a warning.
func (o *Opener) list(in *Input) error {
	found, err := media.ListSequence(in.Path)
	switch skipped := found.SkippedFiles(); {
	case err != nil:
		return err
	case len(found.Numbers) == 0 && skipped != "":
		return fmt.Errorf("no file matches %s; %s", in.Path, skipped)
	case len(found.Numbers) == 0:
		return fmt.Errorf("no file matches %s, as %s would", in.Path, found.Path(1))
	case skipped != "":
		o.Report("warning: " + skipped)
	}
	for i, number := range found.Numbers {
		if expected := found.Numbers[0] + i; number != expected {
			o.Report(fmt.Sprintf("warning: %s is missing; going on with the frames that exist", found.Path(expected)))
			break
		}
	}
	in.Sequence = found
	return nil
}

// openFile opens one file or pipe, whose content may decide between a still and a stream.
func (o *Opener) openFile(ctx context.Context, in *Input, k kind.Kind) error {
	if k == kind.Raw && o.Raw.Size == (image.Point{}) {
		return usage.Errorf("--raw needs the frames' size: add --size WxH")
	}
	options := o.videoOptions(in)
	file, err := o.openBytes(ctx, in.Path, &options)
	if err != nil {
		return err
	}
	defer func() {
		if in.Stream == nil {
			file.Close()
		}
	}()
	if k == kind.Raw {
		in.Stream = media.NewRawSource(file, *o.Raw)
		return nil
	}
	_, err = file.Peek(1)
	switch {
	case errors.Is(err, io.EOF):
		return fmt.Errorf("%s is empty", file.Name)
	case err != nil && media.IsURL(in.Path):
		return media.Named(file.Name, err)
	case k == kind.Y4M || file.IsY4M():
		in.Stream, err = media.NewY4MSource(file)
		return err
	case file.Length == 0 && isPicture(file):
		return in.readPipedStill(file)
	case file.Length == 0:
		err = in.setVideo(ffmpeg.OpenPipe(ctx, file, options))
		if err != nil && !media.IsURL(in.Path) && ctx.Err() == nil {
			return fmt.Errorf("%w (it is neither Y4M nor a picture, and raw frames need --raw and --size)", err)
		}
		return err
	case k != kind.Video && !o.isAnimation(file, in.Path):
		in.Still, err = in.Stills.Read(in.Path)
		if k == kind.Still || !errors.Is(err, imagefile.ErrUnknownFormat) {
			return err
		}
	}
	file.Close()
	err = in.setVideo(ffmpeg.Open(ctx, in.Path, options))
	if err != nil && k == kind.Unknown {
		return fmt.Errorf("%w (it is not a picture either, and raw frames need --raw)", err)
	}
	return err
}

func (o *Opener) videoOptions(in *Input) ffmpeg.SourceOptions {
	options := ffmpeg.SourceOptions{NewConverter: convert.On(o.Device), Warn: o.Report}
	if in.Name == compute.Color {
		options.Args, options.Matrix, options.FullRange, options.Vulkan = o.DecoderArgs, o.Matrix, o.FullRange, o.Vulkan
	}
	return options
}

// openBytes opens a file, a pipe or a URL. It takes the options that are the connection's out of the decoder's.
func (o *Opener) openBytes(ctx context.Context, path string, options *ffmpeg.SourceOptions) (*media.Input, error) {
	if !media.IsURL(path) {
		return media.OpenInput(ctx, path, o.Stdin)
	}
	bytes, rest, err := ffmpeg.Fetch(ctx, path, options.Args)
	if err != nil {
		return nil, media.Named(media.InputName(path), err)
	}
	options.Args = rest
	return media.NewInput(ctx, media.InputName(path), bytes), nil
}

func (in *Input) setVideo(source *ffmpeg.Source, err error) error {
	if err == nil {
		in.Stream = source
	}
	return err
}

// isAnimation reports whether an image file is to be read as a stream. As a still it would give only its first frame.
func (o *Opener) isAnimation(file *media.Input, path string) bool {
	if head, _ := file.Peek(heif.HeadSize); heif.IsSequence(head) {
		return true
	}
	if !o.Animate || path != o.In {
		return false
	}
	format, _ := imagefile.FormatOf(path)
	// An animated PNG says so in a chunk before its pixels.
	head, _ := file.Peek(file.Size())
	head, _, _ = bytes.Cut(head, []byte("IDAT"))
	isAPNG := format == imagefile.PNG && bytes.Contains(head, []byte("\x00\x00\x00\x08acTL"))
	return isAPNG || format == imagefile.GIF
}

// maxPipedStill bounds a picture on a pipe, which must be held in memory.
const maxPipedStill = 1 << 30

func isPicture(pipe *media.Input) bool {
	start, _ := pipe.Peek(64)
	sniffer := media.Stills{MaxSide: 1, Warn: func(string) {}}
	_, err := sniffer.Decode("", bytes.NewReader(start))
	return !errors.Is(err, imagefile.ErrUnknownFormat)
}

func (in *Input) readPipedStill(pipe *media.Input) error {
	content, err := io.ReadAll(io.LimitReader(pipe, maxPipedStill+1))
	if err != nil {
		return media.Named(pipe.Name, err)
	} else if len(content) > maxPipedStill {
		return fmt.Errorf("%s: a piped picture is past the limit of 1 GiB", pipe.Name)
	}
	in.Still, err = in.Stills.Decode(pipe.Name, bytes.NewReader(content))
	return err
}

// IsSequence reports whether the input is a numbered sequence.
func (in *Input) IsSequence() bool { return len(in.Sequence.Numbers) > 0 }

// ReadAt reads the frame of a sequence at a position, from 0.
func (in *Input) ReadAt(position int) (media.Still, error) {
	return in.Stills.Read(in.Sequence.Path(in.Sequence.Numbers[position]))
}

// ReadAhead starts to decode the frames of a sequence that have those numbers.
func (in *Input) ReadAhead(ctx context.Context, numbers []int) (*media.Sequence, error) {
	return in.Stills.OpenSequence(ctx, in.Sequence.Pattern, numbers)
}

// Close closes the input's stream, if it has one.
func (in *Input) Close() {
	if in.Stream != nil {
		in.Stream.Close()
	}
}

// FirstFrames reads the first frame of each input, for a chain.
func (s Spec) FirstFrames(ctx context.Context, dev *device.Device, build func(*compute.Graph)) (compute.Frames, error) {
	o, frames := s.On(dev), compute.Frames{}
	o.ReadOnlyFor(build)
	if s.In != "" {
		picture, err := o.firstFrame(ctx, compute.Color)
		if err != nil {
			return nil, err
		}
		frames = picture.Frames()
	}
	for _, name := range s.AuxNames() {
		picture, err := o.firstFrame(ctx, name)
		if err != nil {
			return nil, err
		}
		frames[name] = picture.Frame
	}
	return s.Adjust(frames), nil
}

func (o *Opener) firstFrame(ctx context.Context, name string) (media.Still, error) {
	in, err := o.Open(ctx, name)
	switch {
	case err != nil:
		return media.Still{}, err
	case in.IsSequence():
		return in.ReadAt(0)
	case in.Stream == nil:
		return in.Still, nil
	}
	defer in.Close()
	frame := compute.NewFrame(in.Stream.Info().Layout)
	if _, err = in.Stream.Read(ctx, &frame); errors.Is(err, io.EOF) {
		err = fmt.Errorf("%s has no frames", in.Path)
	}
	return media.Still{Frame: frame}, err
}
