package apply

import (
	"cmp"
	"context"
	"fmt"

	"github.com/vkfx/vkfx/internal/files/media"
)

// A RecordingError says that a run from a pipe ended early, and that its video file was finished with the frames
// that had come, since they cannot be read again.
type RecordingError struct {
	Cause  error // which is context.Canceled after a signal
	Out    string
	Frames int
}

func (e *RecordingError) Error() string { return fmt.Sprintf("%v; %s", e.Cause, e.Kept()) }

func (e *RecordingError) Unwrap() error { return e.Cause }

// Kept says what is left of the recording.
func (e *RecordingError) Kept() string {
	return fmt.Sprintf("%s is finished with the %d frames before that", e.Out, e.Frames)
}

// finishRecording commits what a run has written, whether or not it failed. ctx is the job's, which may be done.
func (r *runner) finishRecording(ctx context.Context, sink media.Sink, cause error) error {
	if r.stats.Frames < 1 {
		return cause
	}
	if err := timed(&r.stats.Encode, func() error { return sink.Commit(context.WithoutCancel(ctx)) }); err != nil {
		return err
	}
	// Ctrl-C also reaches the writer, which may close the pipe as if all were well.
	if cause = cmp.Or(ctx.Err(), cause); cause == nil {
		return nil
	}
	return &RecordingError{Cause: cause, Out: r.Out, Frames: r.stats.Frames}
}
