package ffmpeg

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/files/outfile"
)

// This file reads a container from a pipe or a URL. Its bytes arrive once, and a spool gives them to ffprobe, to the
// decoder, and to each encoder for the sound. So a live source has the rules of a file, except that it has no index.

// A liveInput is the bytes of a container that is read as it arrives. A nil one is a file's.
type liveInput struct {
	pipe  *media.Input
	spool *spool

	// An MPEG stream passes through a relay on its way to the spool.
	arrived *spool
	relay   *process
}

func (l *liveInput) input() input { return input{bytes: l.spool.all} }

// failure returns why the bytes ended early, or nil.
func (l *liveInput) failure() error {
	if l == nil {
		return nil
	}
	return cmp.Or(l.arrived.failure(), l.spool.failure())
}

func (l *liveInput) close() {
	if l != nil {
		l.relay.stop()
		l.spool.close()
		l.arrived.close()
		l.pipe.Close()
	}
}

// OpenPipe is [Open] for a container that can be read only once. It takes the pipe over.
func OpenPipe(ctx context.Context, pipe *media.Input, o SourceOptions) (*Source, error) {
	s := newSource(pipe.Name, o)
	arrived := newSpool(pipe)
	s.live = &liveInput{pipe: pipe, spool: arrived, arrived: arrived}
	if needsSeeking(arrived.all()) {
		return s.opened(s.openDownloaded(ctx))
	}
	return s.opened(s.openLive(ctx))
}

// IsLive reports whether the frames are read as they arrive, so that they can be neither listed nor sought.
func (s *Source) IsLive() bool { return s.live != nil }

// Record is [media.Input.Record]. What a server sends with a known length is a file, which can be fetched again.
func (s *Source) Record(ctx context.Context) bool {
	return s.IsLive() && (!media.IsURL(s.path) || s.probe.Format.Duration == 0) && s.live.pipe.Record(ctx)
}

func (s *Source) openLive(ctx context.Context) (err error) {
	s.probe, s.video, err = probeFile(ctx, s.live.input())
	if err == nil && s.probe.isMPEGStream() {
		if err = s.live.startRelay(ctx, s.probe, s.video); err == nil {
			s.probe, s.video, err = probeFile(ctx, s.live.input())
		}
	}
	if err != nil {
		return media.Named(s.path, cmp.Or(s.live.failure(), err))
	}
	s.file = input{bytes: s.live.spool.soFar}
	return s.begin(ctx)
}

// startRelay copies an MPEG stream through an ffmpeg, which closes up the jumps in its timestamps for all of its tracks
// alike. A file's are found by scanning it. The copy also starts on a key frame, and drops a packet that is cut off.
func (l *liveInput) startRelay(ctx context.Context, p probe, video stream) error {
	in, muxer := l.input(), "nut"
	if p.Format.Name == "mpegts" {
		muxer = "mpegts"
	}
	args := slices.Concat([]string{"-nostdin", "-fflags", "+discardcorrupt"}, in.args(), []string{"-map", video.specifier()})
	for _, other := range p.Streams {
		if other.Type == "audio" && other.SampleRate > 0 || other.Type == "subtitle" {
			args = append(args, "-map", other.specifier())
		}
	}
	l.relay = in.feeding(command(context.WithoutCancel(ctx), "ffmpeg", "error", append(args, copyTo(muxer)...)...))
	l.relay.cmd.SysProcAttr = detached
	l.arrived.keepOnlyHead()
	copied, err := l.relay.startReader(false)
	if err == nil {
		l.spool = newSpool(copied)
	}
	return err
}

// copyTo returns the options that copy streams to standard output as they come.
func copyTo(muxer string) []string {
	return []string{"-c", "copy", "-flush_packets", "1", "-max_interleave_delta", "1000000", "-f", muxer, "pipe:1"}
}

// A processReader is a program's standard output, whose end is an error if the program failed.
type processReader struct {
	process *process
	stdout  io.Reader
	strict  bool // whether a logged error counts as a failure
}

func (p *process) startReader(strict bool) (io.Reader, error) {
	stdout, err := p.stdout()
	if err == nil {
		err = p.start(nil)
	}
	return processReader{p, stdout, strict}, err
}

func (r processReader) Read(p []byte) (int, error) {
	n, err := r.stdout.Read(p)
	if !errors.Is(err, io.EOF) {
		return n, err
	}
	if failure := r.process.wait(); failure != nil {
		return n, failure
	}
	if r.strict && len(r.process.errors) > 0 {
		return n, r.process.failure("")
	}
	return n, err
}

// needsSeeking reports whether bytes start an MP4 or a QuickTime file that is not fragmented. Its index may come last,
// and its tracks may lie in any order.
func needsSeeking(bytes io.ReadCloser) bool {
	defer func() { _ = bytes.Close() }()
	for isFirst := true; ; isFirst = false {
		var head [8]byte
		if _, err := io.ReadFull(bytes, head[:]); err != nil {
			return false
		}
		kind, length := string(head[4:]), int64(binary.BigEndian.Uint32(head[:]))-int64(len(head))
		switch {
		case isFirst && !slices.Contains([]string{"ftyp", "moov", "mdat", "free", "wide"}, kind), kind == "mvex", kind == "moof":
			return false
		case kind == "mdat" || length < 0 || length > 64<<20:
			return true
		case kind != "moov": // whose own boxes follow
			_, _ = io.CopyN(io.Discard, bytes, length) // the next read meets any fault again
		}
	}
}

// openDownloaded saves all the bytes to a temporary file, and opens that.
func (s *Source) openDownloaded(ctx context.Context) (err error) {
	bytes := s.live.spool.all()
	s.live.spool.keepOnlyHead()
	beside := filepath.Join(os.TempDir(), "download")
	outfile.Sweep([]string{beside}, nil)
	file, err := outfile.Scratch(beside, ".mp4")
	if err != nil {
		return err
	}
	s.download = file
	if _, err := io.Copy(file, bytes); err != nil {
		return media.Named(s.path, err)
	}
	s.live.close()
	s.live = nil
	return s.openFile(ctx, file.TempName())
}
