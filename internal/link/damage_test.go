package link

import (
	"encoding/binary"
	"slices"
	"testing"

	"github.com/vkfx/vkfx/internal/spv"
	"github.com/vkfx/vkfx/internal/testkit/glsltest"
)

// linkDamaged uses code as a kernel and as an operation, and returns how many of those
// linked. Nothing may panic or hang.
func linkDamaged(code []byte, kernel, operation *spv.Module) (linked int) {
	m, err := spv.Parse(code)
	if err != nil {
		return 0
	}
	set := []spv.Constant{{ID: 1, Value: 3}, {ID: 2, Value: 1}, {ID: 3, Value: 1 << 31}}
	m.ParameterWords(set)
	m.Features()
	for _, f := range m.Parameters.Fields {
		_, _ = m.Parameters.Set(nil, f.Name, make([]float64, f.Count+1))
		_, _ = m.Parameters.Set(nil, f.Name, make([]float64, f.Count))
	}
	for _, all := range [][]Part{parts(m, operation), parts(m, operation, set...), parts(kernel, m)} {
		if words, err := Link(all); err == nil {
			_, _ = spv.Parse(spv.Bytes(words))
			linked++
		}
	}
	return linked
}

func TestEveryWordDamaged(t *testing.T) {
	codes := [][]byte{glsltest.Compile(t, kernelSource), glsltest.Compile(t, operationSource), glsltest.Compile(t, typesSource)}
	kernel, operation := parse(t, codes[0]), parse(t, codes[1])
	outcomes := map[bool]int{}
	for _, good := range codes {
		for at := 0; at < len(good); at += 4 {
			word := binary.LittleEndian.Uint32(good[at:])
			for _, damaged := range []uint32{0, 1<<32 - 1, word + 1, word - 1, word - 1<<16} {
				code := slices.Clone(good)
				binary.LittleEndian.PutUint32(code[at:], damaged)
				outcomes[linkDamaged(code, kernel, operation) > 0]++
			}
			if linkDamaged(good[:at], kernel, operation) > 0 {
				t.Errorf("the first %d of %d bytes link", at, len(good))
			}
		}
	}
	if outcomes[true] < 100 || outcomes[false] < 100 {
		t.Errorf("%d damaged modules linked and %d were refused, so the linker was hardly tried", outcomes[true], outcomes[false])
	}
}

func FuzzLink(f *testing.F) {
	codes := [][]byte{glsltest.Compile(f, kernelSource), glsltest.Compile(f, operationSource), glsltest.Compile(f, typesSource)}
	kernel, operation := parse(f, codes[0]), parse(f, codes[1])
	for _, code := range codes {
		f.Add(code)
	}
	f.Fuzz(func(_ *testing.T, code []byte) { linkDamaged(code, kernel, operation) })
}
