package spirv

import (
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"sync"
)

//go:embed compiled/*.spv compiled/*/*.spv
var compiled embed.FS

//go:embed compiled/SOURCES
var sources []byte

// BuiltinVersion changes whenever a built-in module does.
func BuiltinVersion() string {
	sum := sha256.Sum256(sources)
	return hex.EncodeToString(sum[:8])
}

var builtins = struct {
	sync.Mutex
	parsed map[string]*Module
}{parsed: map[string]*Module{}}

// Builtin returns the module compiled from glsl/NAME.comp, or nil if there is none:
// a kernel such as "edge", or an operation such as "ops/color". Which exist, and the
// numbers they take, are vkfx's own affair and may change in any release.
func Builtin(name string) *Module {
	builtins.Lock()
	defer builtins.Unlock()
	if m := builtins.parsed[name]; m != nil {
		return m
	}
	code, err := compiled.ReadFile("compiled/" + name + ".spv")
	if err != nil {
		return nil
	}
	m, err := Parse(name, code)
	if err != nil {
		return nil
	}
	m.inner().Builtin = true
	builtins.parsed[name] = m
	return m
}
