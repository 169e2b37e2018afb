package exr

import (
	"fmt"
	"strings"

	"github.com/vkfx/vkfx/internal/files/hdrfile/exr/codec"
)

// Compression is a lossless way to write a file. The zero value is that of the part
// that was read, if that is one of these, and else ZIP.
type Compression uint8

// The compressions that Encode writes.
const (
	AsInput Compression = iota
	ZIP
	None
	RLE
	ZIPS
	PIZ
)

// Compressions lists those that have a name.
var Compressions = []Compression{None, RLE, ZIPS, ZIP, PIZ}

var methodOf = [...]codec.Method{None: codec.None, RLE: codec.RLE, ZIPS: codec.ZIPS, ZIP: codec.ZIP, PIZ: codec.PIZ}

// method is how to write a part that was read with another. A lossy one is never
// used again, since it would change the bits of every channel.
func (c Compression) method(read codec.Method) codec.Method {
	switch {
	case c != AsInput:
		return methodOf[c]
	case read <= codec.PIZ:
		return read
	}
	return codec.ZIP
}

// String returns the name in lower case.
func (c Compression) String() string {
	if c == AsInput || int(c) >= len(methodOf) {
		return fmt.Sprintf("Compression(%d)", uint8(c))
	}
	return strings.ToLower(methodOf[c].String())
}

// ParseCompression returns the Compression whose String is name, in any letter case.
func ParseCompression(name string) (Compression, error) {
	var names []string
	for _, c := range Compressions {
		if strings.EqualFold(name, c.String()) {
			return c, nil
		}
		names = append(names, c.String())
	}
	return 0, fmt.Errorf("EXR is not written with the compression %q; choose one of %s", name, strings.Join(names, ", "))
}
