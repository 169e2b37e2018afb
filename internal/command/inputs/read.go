package inputs

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/files/imagefile"
	"github.com/vkfx/vkfx/internal/files/media"
)

// maxPipedStill bounds a picture on a pipe, which must be held in memory.
const maxPipedStill = 1 << 30

func (in *Input) readPipedStill(pipe *media.Input) error {
	start, _ := pipe.Peek(64)
	sniffer := media.Stills{MaxSide: 1, Warn: func(string) {}}
	if _, err := sniffer.Decode("", bytes.NewReader(start)); errors.Is(err, imagefile.ErrUnknownFormat) {
		return fmt.Errorf("%s is neither Y4M nor a picture: pipe video with ffmpeg's -f yuv4mpegpipe, "+
			"or add --raw and --size", pipe.Name)
	}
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
