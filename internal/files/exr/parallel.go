package exr

import (
	"sync"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/files/exr/compress"
)

const (
	maxWorkers = 16
	// Each worker holds a few copies of its chunk, so large chunks get fewer workers.
	maxBytesInWork = 256 << 20
)

// worker is one goroutine's buffers.
type worker struct {
	stored  []byte
	planes  compress.Planes
	decoder compress.Decoder
	encoder compress.Encoder
}

// workers saves each frame of a sequence from making its buffers anew.
var workers = sync.Pool{New: func() any { return new(worker) }}

// forEachChunk runs a job for every index below count and stops at an error.
func forEachChunk(count, chunkBytes int, job func(w *worker, index int) error) error {
	return codec.ForEach(count, min(maxWorkers, 1+maxBytesInWork/max(chunkBytes, 1)), func(i int) error {
		w := workers.Get().(*worker)
		defer workers.Put(w)
		return job(w, i)
	})
}
