package compute

import (
	"context"

	"github.com/vkfx/vkfx/internal/exec"
)

// Record adds one frame to a host's command buffer, outside any render pass. It
// never waits for the device, and once warm allocates nothing. If it fails, it has
// added nothing. It compiles a new graph's pipelines, unless [Program.Prepare] has, or
// [Options.Background] is set.
//
// slot counts from 0, below [Options.Slots]. Recording a slot promises that its
// last recording has finished or was discarded. Each recording must be submitted
// once, in order and to one queue, or else be given to [Program.Discard].
//
// It overwrites the bound compute pipeline and compute descriptor set 0.
// docs/embedding.md has the whole contract.
func (p *Program) Record(commandBuffer uintptr, slot int, dst, src HostImages) error {
	return p.runtime.Record(commandBuffer, slot, func(ports *exec.Ports) error { return setHostPorts(ports, dst, src) })
}

// Discard says that a slot's recording will never be submitted. History, the
// clock and pending uploads go back to how they were before it. Later recordings
// build on earlier ones, so discard the newest first.
func (p *Program) Discard(slot int) error { return p.runtime.Discard(slot) }

// ErrNotReady says that under [Options.Background] nothing was recorded, since the
// graph's pipelines are still being built and no earlier graph can run in its place.
var ErrNotReady = exec.ErrNotReady

// Waiting reports whether the last [Program.Record] found its graph's pipelines
// still being built in the background.
func (p *Program) Waiting() bool { return p.runtime.Waiting() }

// Prepared is pipelines that a program keeps for a graph that it may yet run.
type Prepared struct{ release func() }

// Close lets the program free the pipelines when it does not use them.
func (r *Prepared) Close() {
	if r != nil && r.release != nil {
		r.release()
	}
}

// Prepare builds, in parallel, every pipeline that the program would need to record
// another builder's graph on images like these. Once its own builder declares that
// graph, [Program.Record] compiles nothing. Prepare runs build on the calling goroutine
// and keeps no other call waiting, so it can run beside the render loop, and beside itself.
func (p *Program) Prepare(ctx context.Context, build func(*Graph), dst, src HostImages) (*Prepared, error) {
	if build == nil {
		return nil, errNoBuilder
	}
	var ports exec.Ports
	if err := setHostPorts(&ports, dst, src); err != nil {
		return nil, err
	}
	release, err := p.runtime.Prepare(ctx, p.environment.builder(build), ports)
	if err != nil {
		return nil, err
	}
	return &Prepared{release}, nil
}
