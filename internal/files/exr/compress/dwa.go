package compress

import (
	"encoding/binary"
	"slices"
)

// dwaHeader starts a DWAA or DWAB chunk. The rules follow it from version 2 on,
// and then four streams: plain samples, AC and DC coefficients, and runs.
type dwaHeader struct {
	Version     uint64
	PlainBytes  uint64
	PlainStored uint64
	ACStored    uint64
	DCStored    uint64
	RunsStored  uint64
	RunsBytes   uint64 // once inflated
	RunsRaw     uint64 // once expanded
	ACCount     uint64
	DCCount     uint64
	ACMethod    uint64
}

const (
	dwaVersionWithRules = 2 // and the last

	acHuffman = 0
	acDeflate = 1
)

// dwaChunk is a chunk taken apart.
type dwaChunk struct {
	dwaHeader
	rules               []dwaRule
	plain, ac, dc, runs []byte
}

func splitDWA(stored []byte) (c dwaChunk, ok bool) {
	length, err := binary.Decode(stored, le, &c.dwaHeader)
	if err != nil || c.Version > dwaVersionWithRules {
		return c, false
	}
	c.rules, stored = firstDWARules, stored[length:]
	if c.Version == dwaVersionWithRules {
		if c.rules, stored, ok = readDWARules(stored); !ok {
			return c, false
		}
	}
	streams := [...]*[]byte{&c.plain, &c.ac, &c.dc, &c.runs}
	for i, length := range [...]uint64{c.PlainStored, c.ACStored, c.DCStored, c.RunsStored} {
		if length > uint64(len(stored)) {
			return c, false
		}
		*streams[i], stored = stored[:length], stored[length:]
	}
	return c, true
}

func (d *Decoder) decodeDWA(planes []Plane, stored []byte, b Block) bool {
	c, ok := splitDWA(stored)
	if !ok {
		return false
	}
	plan := planDWA(c.rules, b.Channels)
	wanted := func(i int) bool { return len(planes[i]) > 0 }
	// A stream without a wanted channel is left alone.
	return (!slices.ContainsFunc(plan.plain, wanted) || d.readPlain(planes, &c, b, plan.plain)) &&
		(!slices.ContainsFunc(plan.runs, wanted) || d.readRuns(planes, &c, b, plan.runs)) &&
		(!slices.ContainsFunc(slices.Concat(plan.lossy...), wanted) || d.readLossy(planes, &c, b, plan.lossy))
}

// readPlain reads channels that are deflated, one after another.
func (d *Decoder) readPlain(planes []Plane, c *dwaChunk, b Block, channels []int) bool {
	if !d.inflate(c.plain, b.bytesOf(channels...)) {
		return false
	}
	rest := d.deltas
	for _, i := range channels {
		planes[i].fill(rest)
		rest = rest[b.bytesOf(i):]
	}
	return true
}

// readRuns reads channels that are run-length coded and then deflated. Each has
// the lowest byte of all its samples, then the next byte of all, and so on.
func (d *Decoder) readRuns(planes []Plane, c *dwaChunk, b Block, channels []int) bool {
	total := b.bytesOf(channels...)
	if c.RunsBytes > 2*uint64(total) || !d.inflate(c.runs, int(c.RunsBytes)) || total > runRatio*len(d.deltas) {
		return false
	}
	d.raw = resized(d.raw, total)
	if !expandRuns(d.raw, d.deltas) {
		return false
	}
	rest := d.raw
	for _, i := range channels {
		size, step := b.size(i), b.Channels[i].Type.Bytes()
		for place := range step {
			for y, row := range planes[i] {
				for x, v := range rest[y*size.X:][:size.X] {
					row[x*step+place] = v
				}
			}
			rest = rest[size.X*size.Y:]
		}
	}
	return true
}

// readLossy reads groups of channels that are coded by cosine transform.
func (d *Decoder) readLossy(planes []Plane, c *dwaChunk, b Block, groups [][]int) bool {
	var cells uint64
	for _, group := range groups {
		cells += uint64(len(group) * cellCount(b.size(group[0])))
	}
	if c.DCCount != cells || c.ACCount > cells*(cellArea-1) || !d.readAC(c) || !d.inflate(c.dc, 2*int(cells)) {
		return false
	}
	d.raw = resized(d.raw, len(d.deltas))
	fromDeltas(d.raw, d.deltas)
	in := coefficients{ac: d.words, dc: d.raw}
	for _, group := range groups {
		if !in.readGroup(planes, b, group) {
			return false
		}
	}
	return true
}

// readAC leaves the AC coefficients in d.words.
func (d *Decoder) readAC(c *dwaChunk) bool {
	if c.ACMethod == acHuffman {
		return 2*c.ACCount <= huffmanRatio*uint64(len(c.ac)) && d.decodeWords(c.ac, int(c.ACCount))
	}
	if c.ACMethod != acDeflate || !d.inflate(c.ac, 2*int(c.ACCount)) {
		return false
	}
	d.words = resized(d.words, int(c.ACCount))
	for i := range d.words {
		d.words[i] = le.Uint16(d.deltas[2*i:])
	}
	return true
}
