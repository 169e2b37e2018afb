package metadata

import (
	"bytes"
	"encoding/binary"
	"image"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/internal/files/ifd"
)

const packet = `<x:xmpmeta xmlns:x="adobe:ns:meta/"><r:RDF xmlns:r="rdf">
<r:Description xmlns:t="http://ns.adobe.com/tiff/1.0/"
 xmlns:g="http://ns.adobe.com/hdr-gain-map/1.0/" xmlns:d="dc"
 t:Orientation="6" g:Version="1.0"><t:ImageWidth>9</t:ImageWidth>
<d:title>Fish &amp; chips</d:title><d:preview>/9j/4AAQ</d:preview></r:Description></r:RDF></x:xmpmeta>`

var small = Output{Size: image.Pt(4, 3)}

func TestXMPDescribesTheNewPixels(t *testing.T) {
	got, warnings := Blocks{XMP: []byte(packet)}.Rewrite(small)
	for text, kept := range map[string]bool{
		`t:Orientation="1"`: true, "<t:ImageWidth>4<": true, "Fish &amp; chips": true,
		"gain-map": false, "g:Version": false, "/9j/": false,
	} {
		if strings.Contains(string(got.XMP), text) != kept || warnings != nil {
			t.Errorf("%q should be kept: %v; got %s and %q", text, kept, got.XMP, warnings)
		}
	}
	got, warnings = Blocks{XMP: []byte(packet[:99]), EXIF: []byte("junk")}.Rewrite(small)
	if got.XMP != nil || got.EXIF != nil || len(warnings) != 2 {
		t.Errorf("damaged blocks give %q and %q", got, warnings)
	}
}

func FuzzBlocks(f *testing.F) {
	for _, order := range []ifd.Order{binary.LittleEndian, binary.BigEndian} {
		table := ifd.NewTable(order)
		table.SetUints(ifd.Orientation, ifd.Short, 6)
		table.SetUints(ifd.ExifIFD, ifd.Long, 8)
		Resolution{300, 300, Inch}.Set(table)
		f.Add(ifd.Tree{Root: table}.Head(), []byte(packet))
	}
	f.Fuzz(func(t *testing.T, exif, xmp []byte) {
		once, _ := Blocks{EXIF: exif, XMP: xmp}.Rewrite(small)
		rotated := FirstDirectory(once.EXIF).Int(ifd.Orientation, 1) != 1
		if rotated || len(once.EXIF) > 6*len(exif)+100 || bytes.Contains(once.XMP, []byte("<d:preview>/9j/")) {
			t.Errorf("got %q", once)
		}
	})
}
