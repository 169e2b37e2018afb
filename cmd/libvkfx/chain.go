//go:build cgo

package main

// #include "support.h"
import "C"

import (
	"cmp"
	"io/fs"
	"math"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing/fstest"
	"unsafe"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/passes"
)

// A chainObject may change between frames, while programs on any thread build from it.
type chainObject struct {
	lock    sync.RWMutex
	whole   passes.Chain
	effects []*passes.Effect // flattened, with those in the passes of presets
	version atomic.Uint64    // counts changes

	prepared map[*programObject]*compute.Prepared
}

func chainOf(h *C.vkfx_chain) (*chainObject, error) { return find[*chainObject](handleOf(h), "chain") }

func (c *chainObject) close() error {
	c.lock.Lock()
	defer c.lock.Unlock()
	for _, p := range c.prepared {
		p.Close()
	}
	clear(c.prepared)
	return nil
}

func (c *chainObject) list(chain passes.Chain) {
	for i, e := range chain {
		if preset, ok := e.(*passes.Preset); ok {
			for _, pass := range preset.Passes {
				c.list(pass.Effects)
			}
		} else {
			c.effects = append(c.effects, &chain[i])
		}
	}
}

func createChain(into **C.vkfx_chain, text *C.char, read func(string) (passes.Chain, error)) C.vkfx_result {
	return create(into, 0, func() (object, error) {
		own, err := required(text, "the text or the name")
		if err != nil {
			return nil, err
		}
		c := &chainObject{prepared: map[*programObject]*compute.Prepared{}}
		if c.whole, err = read(own); err == nil {
			c.list(c.whole)
		}
		return c, err
	})
}

func asChain(p *passes.Preset, err error) (passes.Chain, error) { return passes.Chain{p}, err }

//export vkfx_chain_parse
func vkfx_chain_parse(text *C.const_char, into **C.vkfx_chain) C.vkfx_result {
	return createChain(into, text, passes.Parse)
}

//export vkfx_chain_read
func vkfx_chain_read(path *C.const_char, into **C.vkfx_chain) C.vkfx_result {
	return createChain(into, path, passes.ReadChain)
}

//export vkfx_preset_parse
func vkfx_preset_parse(text, folder *C.const_char, into **C.vkfx_chain) C.vkfx_result {
	return createChain(into, text, func(text string) (passes.Chain, error) {
		return asChain(passes.ParsePreset(text, copied(folder)))
	})
}

//export vkfx_chain_parse_with
func vkfx_chain_parse_with(text *C.const_char, first *C.const_file, count C.size_t, into **C.vkfx_chain) C.vkfx_result {
	return createChain(into, text, withFiles(first, count, passes.ParseFS))
}

//export vkfx_preset_parse_with
func vkfx_preset_parse_with(text *C.const_char, first *C.const_file, count C.size_t, into **C.vkfx_chain) C.vkfx_result {
	return createChain(into, text, withFiles(first, count, func(files fs.FS, text string) (passes.Chain, error) {
		return asChain(passes.ParsePresetFS(files, text))
	}))
}

// withFiles gives a parser copies of the host's files, since a shader is read again when its macros change.
func withFiles(first *C.vkfx_file, count C.size_t, parse func(fs.FS, string) (passes.Chain, error),
) func(string) (passes.Chain, error) {
	return func(text string) (passes.Chain, error) {
		files := fstest.MapFS{}
		for i := range int(count) {
			f, err := given(first, i)
			if err != nil {
				return nil, err
			}
			name := path.Clean(copied(f.name))
			if name == "." || !fs.ValidPath(name) || files[name] != nil || f.data == nil || f.bytes > math.MaxInt32 {
				return nil, wrongf("file %d needs a relative name of its own, and up to 2 GiB of data", i)
			}
			files[name] = &fstest.MapFile{Data: C.GoBytes(f.data, C.int(f.bytes))}
		}
		return parse(files, text)
	}
}

//export vkfx_preset_read
func vkfx_preset_read(name *C.const_char, into **C.vkfx_chain) C.vkfx_result {
	return createChain(into, name, func(name string) (passes.Chain, error) { return asChain(passes.ReadPreset(name)) })
}

//export vkfx_preset_name
func vkfx_preset_name(index C.size_t) *C.const_char {
	if all := passes.Presets(); index < C.size_t(len(all)) {
		return internText(all[index])
	}
	return nil
}

//export vkfx_chain_destroy
func vkfx_chain_destroy(h *C.vkfx_chain) C.vkfx_result {
	return use(handleOf(h), "chain", func(*chainObject) error { return destroy(handleOf(h)) })
}

//export vkfx_chain_count
func vkfx_chain_count(h *C.vkfx_chain, into *C.size_t) C.vkfx_result {
	return use(handleOf(h), "chain", func(c *chainObject) error { return put(into, C.size_t(len(c.effects))) })
}

//export vkfx_chain_find
func vkfx_chain_find(h *C.vkfx_chain, name *C.const_char, into *C.size_t) C.vkfx_result {
	return use(handleOf(h), "chain", func(c *chainObject) error {
		for i := range C.size_t(len(c.effects)) {
			if info, _ := c.describe(i); strings.EqualFold(info.Name, borrowed(name)) {
				return put(into, i)
			}
		}
		return wrongf("the chain has no effect %q", copied(name))
	})
}

func (c *chainObject) effect(i C.size_t) (*passes.Effect, error) {
	if i >= C.size_t(len(c.effects)) {
		return nil, wrongf("the chain has %d effects, and so no effect %d", len(c.effects), i)
	}
	return c.effects[i], nil
}

func (c *chainObject) describe(i C.size_t) (info passes.Info, err error) {
	c.lock.RLock()
	defer c.lock.RUnlock()
	e, err := c.effect(i)
	if err == nil {
		info, _ = passes.Describe(*e) // every effect from text has a description
	}
	return info, err
}

// change guards a change to a parameter of one effect.
func change(h *C.vkfx_chain, i C.size_t, parameter *C.char, work func(*passes.Effect) error) C.vkfx_result {
	return use(handleOf(h), "chain", func(c *chainObject) error {
		c.lock.Lock()
		defer c.lock.Unlock()
		e, err := c.effect(i)
		if err != nil {
			return err
		} else if borrowed(parameter) == "" {
			return wrongf("the parameter needs a name")
		}
		c.version.Add(1)
		return work(e)
	})
}

//export vkfx_chain_set
func vkfx_chain_set(h *C.vkfx_chain, effect C.size_t, parameter *C.const_char,
	values *C.const_double, count C.size_t,
) C.vkfx_result {
	return change(h, effect, parameter, func(e *passes.Effect) error {
		if values == nil || count > maxStructSize {
			return wrongf("the values are null, or far too many")
		}
		return passes.Adjust(*e, borrowed(parameter), unsafe.Slice((*float64)(unsafe.Pointer(values)), count)...)
	})
}

//export vkfx_chain_set_text
func vkfx_chain_set_text(h *C.vkfx_chain, effect C.size_t, parameter, text *C.const_char) C.vkfx_result {
	return change(h, effect, parameter, func(e *passes.Effect) error {
		own, err := required(text, "the text")
		if err != nil {
			return err
		}
		changed, err := passes.With(*e, copied(parameter), strings.TrimSpace(own))
		if err == nil {
			*e = changed
		}
		return err
	})
}

// mixing is held by the one call that may hold several chains' locks, so that their order does not matter.
var mixing sync.Mutex

//export vkfx_chain_mix
func vkfx_chain_mix(h, from, to *C.vkfx_chain, weight C.double) C.vkfx_result {
	return use(handleOf(h), "chain", func(c *chainObject) error {
		a, fromErr := chainOf(from)
		b, toErr := chainOf(to)
		if err := cmp.Or(fromErr, toErr); err != nil {
			return err
		}
		mixing.Lock()
		defer mixing.Unlock()
		all := [...]*chainObject{c, a, b}
		for i, chain := range all {
			if !slices.Contains(all[:i], chain) {
				chain.lock.Lock()
			}
		}
		defer func() {
			for i, chain := range all {
				if !slices.Contains(all[:i], chain) {
					chain.lock.Unlock()
				}
			}
		}()
		c.version.Add(1)
		return c.whole.Mix(a.whole, b.whole, float64(weight))
	})
}
