//go:build cgo

package main

// #include "support.h"
import "C"

import (
	"context"

	"github.com/vkfx/vkfx/compute"
)

// A jobObject is a frame that was started. Closing it waits, so that no output is written after its handle has gone.
type jobObject struct{ started *compute.Started }

func (j *jobObject) close() error { return j.started.Wait() }

//export vkfx_program_start
func vkfx_program_start(h *C.vkfx_program, output, first *C.const_frame, count C.size_t, into **C.vkfx_job) C.vkfx_result {
	return create(into, handleOf(h), func() (object, error) {
		p, err := find[*programObject](handleOf(h), "program")
		if err != nil {
			return nil, err
		}
		defer p.take().Unlock()
		frames := [2]compute.Frames{{}, {}}
		if err := gatherFrames(frames, p.names, output, first, count); err != nil {
			return nil, err
		}
		started, err := p.Start(context.Background(), frames[outputs], frames[inputs])
		return &jobObject{started}, err
	})
}

//export vkfx_job_wait
func vkfx_job_wait(h *C.vkfx_job) C.vkfx_result {
	return use(handleOf(h), "job", func(*jobObject) error { return destroy(handleOf(h)) })
}
