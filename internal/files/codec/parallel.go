package codec

import (
	"runtime"
	"sync/atomic"

	parallel "github.com/kovidgoyal/go-parallel"
	"golang.org/x/sync/errgroup"
)

// ForEach runs a job for every index below count, on at most so many goroutines, and stops at an error.
func ForEach(count, workers int, job func(index int) error) error {
	var group errgroup.Group
	var next atomic.Int64
	for range min(count, workers, runtime.GOMAXPROCS(0)) {
		group.Go(func() error {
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

// InBands shares rows 0 to height among the processors. A panic in work is
// raised again on the caller's goroutine, where it can be recovered.
func InBands(height int, work func(top, bottom int)) {
	if err := parallel.Run_in_parallel_over_range(0, work, 0, height); err != nil {
		panic(err)
	}
}

// EachRow is InBands a row at a time.
func EachRow(height int, work func(y int)) {
	InBands(height, func(top, bottom int) {
		for y := top; y < bottom; y++ {
			work(y)
		}
	})
}
