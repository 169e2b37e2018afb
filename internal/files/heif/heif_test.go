package heif

import (
	"encoding/binary"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/internal/files/dynlib"
	"github.com/vkfx/vkfx/internal/files/metadata"
	"github.com/vkfx/vkfx/internal/pixel"
)

func TestAMissingLibrarySaysWhatToInstall(t *testing.T) {
	_, err := loadFrom(dynlib.Names{Unix: "libabsent.so.0", MacOS: "libabsent.0.dylib"})
	if !errors.Is(err, ErrNoLibheif) || !strings.Contains(err.Error(), installHint()) {
		t.Errorf("got %v", err)
	}
}

func box(name string, parts ...string) string {
	content := strings.Join(parts, "")
	return string(binary.BigEndian.AppendUint32(nil, uint32(8+len(content)))) + name + content
}

const version0 = "\x00\x00\x00\x00"

const p3Display = "\x33\xc2\x86\xc4\x1d\x4c\x0b\xb8\x84\xd0\x3e\x80\x3d\x13\x40\x42"

// tiledPQ is a grid, item 1, whose tile, item 2, is an AV1 sequence header of BT.2020 and PQ. Item 3 is a tone map.
var tiledPQ = box("meta", version0,
	box("pitm", version0, "\x00\x01"),
	box("iinf", version0, "\x00\x01", box("infe", "\x02\x00\x00\x00", "\x00\x03\x00\x00tmap")),
	box("iref", version0, box("dimg", "\x00\x01\x00\x01\x00\x02")),
	box("iprp",
		box("ipco", box("clli", "\x0f\xa0\x01\x90"), box("av1C", "\x81"),
			box("mdcv", p3Display, "\x00\x98\x96\x80\x00\x00\x00\x32")),
		box("ipma", version0, "\x00\x00\x00\x02", "\x00\x01\x02\x01\x03", "\x00\x02\x01\x82")),
	box("iloc", "\x01\x00\x00\x00", "\x40\x00\x00\x01", "\x00\x02\x00\x01\x00\x00\x00\x01\x00\x00\x00\x03"),
	box("idat", "pad", "\x0a\x0d\x00\x00\x00\x02\xaf\xff\x9b\x5f\x2a\x12\x20\x12\x08"))

func TestItems(t *testing.T) {
	described := itemsOf([]byte(tiledPQ))
	if got, err := described.bitstreamTags(); got != cicp(9, 16) || err != nil {
		t.Errorf("a grid lacks the colours of its tiles: %v, %v", got, err)
	}
	want := metadata.Mastering{Display: pixel.DisplayP3, MinNits: 0.005, MaxNits: 1000, MaxCLL: 4000, MaxFALL: 400}
	if got := described.mastering(); got != want {
		t.Errorf("the mastering metadata is %+v", got)
	}
	if got := described.attachments(); !slices.Equal(got, []metadata.Attachment{metadata.GainMap}) {
		t.Errorf("a tone map is taken for %q", got)
	}
}

// FuzzBoxes covers what is parsed here, before libheif gets a file.
func FuzzBoxes(f *testing.F) {
	const largeBox = "\x00\x00\x00\x01mdat\x00\x00\x00\x00\x00\x00\x00\x10"
	f.Add([]byte(box("ftyp", "mif1", version0, "avis") + box("meta") + largeBox))
	f.Add([]byte(tiledPQ))
	f.Fuzz(func(t *testing.T, file []byte) {
		wrongBrand := IsSequence(file) && (!IsAVIF(file) || IsHEIC(file))
		if wrongBrand || checkWhole(file) == nil && len(file) < 8 || len(bareEXIF(file)) > len(file) {
			t.Errorf("%q is misread", file)
		}
		described := itemsOf(file)
		colours, _ := described.bitstreamTags()
		if described.meta == nil && (colours != metadata.Color{} || described.hasToneMap()) {
			t.Errorf("%q has no items, but describes some", file)
		}
	})
}
