package compress

// decodePXR24 inflates rows of differences from the sample on the left. A row
// has the top byte of each difference, then the next byte of each, and so on.
func (d *Decoder) decodePXR24(planes []Plane, stored []byte, b Block) bool {
	// A float has lost its lowest byte.
	storedBytes := [...]int{Uint: 4, Half: 2, Float: 3}
	total := 0
	for i, c := range b.Channels {
		size := b.size(i)
		total += size.X * size.Y * storedBytes[c.Type]
	}
	if !d.inflate(stored, total) {
		return false
	}
	rest := d.deltas
	for i, y := range b.rows() {
		kind, width := b.Channels[i].Type, b.size(i).X
		if planes[i] != nil {
			sumRow(planes[i][y], rest, kind, width)
		}
		rest = rest[width*storedBytes[kind]:]
	}
	return true
}

func sumRow(row, differences []byte, kind Type, width int) {
	var sample uint32
	for x := range width {
		sample += uint32(differences[x])<<24 | uint32(differences[width+x])<<16
		if kind == Half {
			le.PutUint16(row[2*x:], uint16(sample>>16))
			continue
		}
		sample += uint32(differences[2*width+x]) << 8
		if kind == Uint {
			sample += uint32(differences[3*width+x])
		}
		le.PutUint32(row[4*x:], sample)
	}
}
