package compress

import (
	"image"
	"testing"
)

// FuzzDecode gives any bytes to each codec, past the header's checks.
func FuzzDecode(f *testing.F) {
	block := Block{Rect: image.Rect(1, 0, 12, 9)}
	for _, name := range []string{"A", "B", "G", "R", "Z"} {
		block.Channels = append(block.Channels, Channel{Name: name, Type: Half, Sampling: image.Pt(1, 1)})
	}
	block.Channels[4].Type = Float
	all := []bool{true, true, true, true, true}
	for _, method := range []Method{RLE, ZIP, PIZ} {
		stored := new(Encoder).Encode(method, block, new(Planes).For(block, all))
		for as := range DWAB + 1 {
			f.Add(byte(as), stored)
		}
	}
	f.Fuzz(func(t *testing.T, method byte, stored []byte) {
		planes, ok := new(Decoder).Decode(Method(method%10), stored, block, all)
		if ok && (len(planes) != 5 || len(planes[4]) != 9 || len(planes[4][8]) != 44) {
			t.Errorf("got planes of the wrong shape: %v", planes)
		}
	})
}
