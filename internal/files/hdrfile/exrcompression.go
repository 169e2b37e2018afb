package hdrfile

import (
	"bytes"
	"compress/zlib"
	"errors"
	"fmt"
	"io"
)

type compression uint8

const (
	compressNone compression = iota
	compressRLE
	compressZIPS
	compressZIP
	compressPIZ
)

// compressions is indexed by the header's number. Those after PIZ are refused.
var compressions = [...]struct {
	name      string
	lines     int   // scanlines in a block
	bestRatio int64 // no valid data expands by more
}{
	{"NONE", 1, 1},
	{"RLE", 1, 64},    // 128 bytes from 2
	{"ZIPS", 1, 1032}, // 258 bytes from 2 bits
	{"ZIP", 16, 1032},
	{"PIZ", 32, 454}, // 510 bytes from 9 bits
	{name: "PXR24"}, {name: "B44"}, {name: "B44A"}, {name: "DWAA"}, {name: "DWAB"},
	{name: "HTJ2K256"}, {name: "HTJ2K32"},
}

func parseCompression(number byte) (compression, error) {
	if compression(number) <= compressPIZ {
		return compression(number), nil
	}
	name := fmt.Sprintf("unknown (number %d)", number)
	if int(number) < len(compressions) {
		name = compressions[number].name
	}
	return 0, fmt.Errorf("the EXR file has %s compression, which can't be read, so save it with ZIP, ZIPS, PIZ, RLE or NONE", name)
}

// decompressor keeps one goroutine's buffers from chunk to chunk.
type decompressor struct {
	method compression
	wanted []*exrChannel

	deltas, raw []byte
	inflater    io.Reader
	piz         *pizDecoder
}

// decompress returns the chunk's lines, valid until the next call. Channels
// that are not wanted may hold anything.
func (d *decompressor) decompress(stored []byte, c chunk) (raw []byte, ok bool) {
	// A chunk that compression would not shrink is stored as it is.
	if len(stored) == c.raw {
		return stored, true
	}
	d.raw = resized(d.raw, c.raw)
	if d.method == compressPIZ {
		if d.piz == nil {
			d.piz = new(pizDecoder)
		}
		return d.raw, d.piz.decode(d.raw, stored, c.rect.Size(), d.wanted)
	}
	d.deltas = resized(d.deltas, c.raw)
	if d.method == compressRLE {
		ok = expandRuns(d.deltas, stored)
	} else {
		ok = d.inflate(d.deltas, stored)
	}
	if ok {
		fromDeltas(d.raw, d.deltas)
	}
	return d.raw, ok
}

func (d *decompressor) inflate(out, stored []byte) bool {
	var err error
	if reusable, ok := d.inflater.(zlib.Resetter); ok {
		err = reusable.Reset(bytes.NewReader(stored), nil)
	} else {
		d.inflater, err = zlib.NewReader(bytes.NewReader(stored))
	}
	if err != nil {
		return false
	}
	if _, err := io.ReadFull(d.inflater, out); err != nil {
		return false
	}
	// The checksum is verified only on reaching the end.
	_, err = io.ReadFull(d.inflater, make([]byte, 1))
	return errors.Is(err, io.EOF)
}

// expandRuns reads signed counts: -n is n literals, and n is a byte n+1 times.
func expandRuns(out, stored []byte) bool {
	for len(stored) >= 2 {
		count := int(int8(stored[0]))
		if count < 0 {
			if count = -count; count >= len(stored) || count > len(out) {
				return false
			}
			copy(out, stored[1:1+count])
			out, stored = out[count:], stored[1+count:]
			continue
		}
		if count++; count > len(out) {
			return false
		}
		for i := range count {
			out[i] = stored[1]
		}
		out, stored = out[count:], stored[2:]
	}
	return len(out) == 0 && len(stored) == 0
}

// RLE and ZIP code the even bytes and then the odd ones, each but the first as
// its difference from the one before plus deltaBias. Lengths are always even.
const deltaBias = 128

func fromDeltas(raw, deltas []byte) {
	half, value := len(raw)/2, byte(deltaBias)
	for parity := range 2 {
		for i, delta := range deltas[parity*half:][:half] {
			value += delta - deltaBias
			raw[2*i+parity] = value
		}
	}
}

func toDeltas(deltas, raw []byte) {
	half, previous := len(raw)/2, byte(deltaBias)
	for parity := range 2 {
		part := deltas[parity*half:][:half]
		for i := range part {
			value := raw[2*i+parity]
			part[i], previous = value-previous+deltaBias, value
		}
	}
}
