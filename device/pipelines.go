package device

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"sync"

	"github.com/vkfx/vkfx/internal/spv"
	"github.com/vkfx/vkfx/spirv"
)

// A pipelineSet shares each pipeline among all who ask for the same code.
type pipelineSet struct {
	building sync.RWMutex // read-locked by each build, so that closing can wait for them

	measuring bool // from [Options.Statistics]
	alone     sync.Mutex

	lock  sync.Mutex
	made  map[pipelineKey]*Pipeline
	built bool
}

type pipelineKey struct {
	digest  [sha256.Size]byte
	variant string
}

func (s *pipelineSet) count() int {
	s.lock.Lock()
	defer s.lock.Unlock()
	return len(s.made)
}

// Pipeline returns the pipeline for a module with the given specialization
// constants, and with its storage images in the given formats, in the order of
// their bindings. Equal code is compiled once, and different code in parallel. It is
// kept until it has been released as often as it was returned, or the device is closed.
// A module that does not fit the device's limits is refused.
func (d *Device) Pipeline(m *spirv.Module, constants []spirv.Constant, storage []Format) (*Pipeline, error) {
	if d != nil {
		d.pipelines.building.RLock()
		defer d.pipelines.building.RUnlock()
	}
	if err := d.usable(); err != nil {
		return nil, err
	}
	if m == nil || spv.Of(m) == nil {
		return nil, errors.New("a pipeline needs a module, made by package spirv")
	}
	p, first := d.share(m, pipelineKey{spv.Of(m).Digest, fmt.Sprint(constants, storage)})
	if first {
		p.err = p.build(constants, storage)
		close(p.ready)
	}
	<-p.ready
	if p.err != nil {
		p.Release()
		return nil, fmt.Errorf("shader %s: %w", m.Name, p.err)
	}
	return p, nil
}

// share counts one more user of a pipeline, and reports whether it is the first.
func (d *Device) share(m *spirv.Module, key pipelineKey) (p *Pipeline, first bool) {
	s := &d.pipelines
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.made == nil {
		s.made, s.built = map[pipelineKey]*Pipeline{}, true
	}
	if p = s.made[key]; p == nil {
		p = &Pipeline{dev: d, module: m, key: key, ready: make(chan struct{})}
		s.made[key] = p
	}
	p.users++
	return p, p.users == 1
}

// hold counts one more user, unless there is none left.
func (p *Pipeline) hold() bool {
	s := &p.dev.pipelines
	s.lock.Lock()
	defer s.lock.Unlock()
	if p.users > 0 {
		p.users++
	}
	return p.users > 0
}

// Release gives back one result of [Device.Pipeline]. After the last, the pipeline is
// freed as soon as its bindings are closed.
func (p *Pipeline) Release() {
	if p == nil || p.dev == nil {
		return
	}
	s := &p.dev.pipelines
	s.lock.Lock()
	defer s.lock.Unlock()
	if p.users == 1 {
		p.destroy()
		delete(s.made, p.key)
	}
	p.users = max(p.users-1, 0)
}

// closePipelines waits for the builds that a program has left running.
func (d *Device) closePipelines() {
	s := &d.pipelines
	s.building.Lock()
	defer s.building.Unlock()
	s.lock.Lock()
	defer s.lock.Unlock()
	for _, p := range s.made {
		p.destroy()
		p.users = 0
	}
	clear(s.made)
}
