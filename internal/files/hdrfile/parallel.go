package hdrfile

import (
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

const (
	maxWorkers = 16
	// Each worker holds a few copies of its chunk, so large chunks get fewer workers.
	maxBytesInWork = 256 << 20
)

// forEachChunk runs a job for every index below count and stops at an error.
// newWorker is called once per goroutine, so that its jobs can share buffers.
func forEachChunk(count, chunkBytes int, newWorker func() func(index int) error) error {
	var (
		group errgroup.Group
		next  atomic.Int64
	)
	for range min(count, runtime.GOMAXPROCS(0), maxWorkers, 1+maxBytesInWork/max(chunkBytes, 1)) {
		group.Go(func() error {
			job := newWorker()
			for i := next.Add(1) - 1; i < int64(count); i = next.Add(1) - 1 {
				if err := job(int(i)); err != nil {
					next.Store(int64(count))
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// resized returns a slice of length n with unspecified content, reusing buffer.
func resized[T byte | uint16](buffer []T, n int) []T {
	if n <= cap(buffer) {
		return buffer[:n]
	}
	return make([]T, n, n+n/8)
}
