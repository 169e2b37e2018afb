package exr

import (
	"fmt"
	"strings"

	"github.com/vkfx/vkfx/internal/files/hdrfile/exr/codec"
)

// Compression is a lossless way to write a file. The zero value is ZIP.
type Compression uint8

// The compressions that Encode writes.
const (
	ZIP Compression = iota
	None
	RLE
	ZIPS
	PIZ
)

// Compressions lists every Compression.
var Compressions = []Compression{None, RLE, ZIPS, ZIP, PIZ}

var methodOf = [...]codec.Method{None: codec.None, RLE: codec.RLE, ZIPS: codec.ZIPS, ZIP: codec.ZIP, PIZ: codec.PIZ}

// String returns the name in lower case.
func (c Compression) String() string {
	if int(c) >= len(methodOf) {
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
