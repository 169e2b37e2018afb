package ffmpeg

import (
	"bytes"
	"errors"
	"io"
	"os"
	"slices"
	"sync"
)

// A spool lets several programs each read a source that can be read only once. It holds what lies between the
// slowest reader and the fastest. At first it holds everything, so that a new reader can start from the beginning.
type spool struct {
	lock    sync.Mutex
	changed sync.Cond

	chunks   [][]byte // from the one numbered first
	first    int
	held     int      // their bytes
	head     [][]byte // the first chunks, once they are no longer held
	headOnly bool
	furthest int // the next chunk that no reader has had
	unread   int // the bytes from there on
	readers  []*spoolReader
	err      error // why there will be no more
}

const (
	// readAhead keeps a live source flowing while the pipelines are built.
	readAhead = 8 << 20
	maxHeld   = 1 << 30
)

var errFarApart = errors.New("its sound and its picture lie over 1 GiB apart: save it as a file first")

func newSpool(source io.Reader) *spool {
	s := &spool{}
	s.changed.L = &s.lock
	go func() {
		buffer := make([]byte, 256<<10)
		for more := true; more; {
			n, err := source.Read(buffer)
			more = s.add(slices.Clone(buffer[:n]), err)
		}
	}()
	return s
}

// add appends a chunk, waits until another is wanted, and reports whether one is.
func (s *spool) add(chunk []byte, err error) bool {
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.err == nil {
		s.chunks, s.held, s.unread, s.err = append(s.chunks, chunk), s.held+len(chunk), s.unread+len(chunk), err
	}
	if s.err == nil && s.held > maxHeld {
		s.err = errFarApart
	}
	s.changed.Broadcast()
	for s.err == nil && s.unread >= readAhead {
		s.changed.Wait()
	}
	return s.err == nil
}

// keepOnlyHead lets go of what every reader has had. Later readers get only what has arrived by now.
func (s *spool) keepOnlyHead() {
	s.lock.Lock()
	defer s.lock.Unlock()
	if !s.headOnly {
		s.head, s.headOnly = slices.Clone(s.chunks), true
	}
}

func (s *spool) trim() {
	slowest := s.furthest
	for _, r := range s.readers {
		slowest = min(slowest, r.next)
	}
	for ; s.headOnly && s.first < slowest; s.first++ {
		s.held -= len(s.chunks[0])
		s.chunks[0], s.chunks = nil, s.chunks[1:]
	}
}

// failure returns why the source ended early, or nil.
func (s *spool) failure() error {
	s.lock.Lock()
	defer s.lock.Unlock()
	if errors.Is(s.err, io.EOF) {
		return nil
	}
	return s.err
}

func (s *spool) close() { s.add(nil, io.EOF) }

// all returns a reader of the whole source. It must come before [spool.keepOnlyHead].
func (s *spool) all() io.ReadCloser {
	s.lock.Lock()
	defer s.lock.Unlock()
	r := &spoolReader{spool: s}
	s.readers = append(s.readers, r)
	return r
}

// soFar returns a reader of the source's head, which never waits.
func (s *spool) soFar() io.ReadCloser {
	s.lock.Lock()
	defer s.lock.Unlock()
	head := s.chunks
	if s.headOnly {
		head = s.head
	}
	return io.NopCloser(bytes.NewReader(slices.Concat(head...)))
}

type spoolReader struct {
	*spool
	next   int    // the chunk's number
	rest   []byte // of the one before
	closed bool
}

func (r *spoolReader) Read(p []byte) (int, error) {
	r.lock.Lock()
	defer r.lock.Unlock()
	for len(r.rest) == 0 {
		switch {
		case r.closed:
			return 0, os.ErrClosed
		case r.next < r.first+len(r.chunks):
			r.take()
		case r.err != nil:
			return 0, r.err
		default:
			r.changed.Wait()
		}
	}
	n := copy(p, r.rest)
	r.rest = r.rest[n:]
	return n, nil
}

func (r *spoolReader) take() {
	r.rest = r.chunks[r.next-r.first]
	if r.next == r.furthest {
		r.furthest++
		r.unread -= len(r.rest)
		r.changed.Broadcast()
	}
	r.next++
	r.trim()
}

// Close ends a read that is waiting. It may be called again.
func (r *spoolReader) Close() error {
	r.lock.Lock()
	defer r.lock.Unlock()
	r.closed, r.rest = true, nil
	r.readers = slices.DeleteFunc(r.readers, func(other *spoolReader) bool { return other == r })
	r.changed.Broadcast()
	return nil
}
