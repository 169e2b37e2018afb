package exr

import (
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/vkfx/vkfx/internal/files/hdrfile/exr/codec"
)

const (
	maxWorkers = 16
	// Each worker holds a few copies of its chunk, so large chunks get fewer workers.
	maxBytesInWork = 256 << 20
)

// worker is one goroutine's buffers.
type worker struct {
	stored  []byte
	planes  codec.Planes
	decoder codec.Decoder
	encoder codec.Encoder
}

// workers saves each frame of a sequence from making its buffers anew.
var workers = sync.Pool{New: func() any { return new(worker) }}

// forEachChunk runs a job for every index below count and stops at an error.
func forEachChunk(count, chunkBytes int, job func(w *worker, index int) error) error {
	var (
		group errgroup.Group
		next  atomic.Int64
	)
	for range min(count, runtime.GOMAXPROCS(0), maxWorkers, 1+maxBytesInWork/max(chunkBytes, 1)) {
		group.Go(func() error {
			w := workers.Get().(*worker)
			defer workers.Put(w)
			for i := next.Add(1) - 1; i < int64(count); i = next.Add(1) - 1 {
				if err := job(w, int(i)); err != nil {
					next.Store(int64(count))
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}
