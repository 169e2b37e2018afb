package imagefile

import (
	"slices"
	"testing"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/files/ifd"
)

// multiPictureIndex lists a main picture and one of some type.
func multiPictureIndex(kind uint32) []byte {
	entries := make([]byte, 32)
	be.PutUint32(entries, 0x030000)
	be.PutUint32(entries[16:], kind)
	table := ifd.NewTable(be)
	table.Set(ifd.Field{Tag: 0xb002, Type: ifd.Undefined, Data: entries})
	return append([]byte(multiPicturePrefix), ifd.Tree{Root: table}.Head()...)
}

func TestWhatFollowsAJPEGIsOneWarning(t *testing.T) {
	plain := encoded(t, JPEG, flat(red))
	withXMP := func(text string) []byte { return withSegment(plain, app1, []byte(xmpPrefix+text)) }
	indexed := func(kind uint32) []byte { return withSegment(plain, app2, multiPictureIndex(kind)) }
	ultraHDR, apple := withXMP("http://ns.adobe.com/hdr-gain-map/1.0/"), withXMP("http://ns.apple.com/HDRGainMap/1.0/")
	iso := withSegment(plain, app2, []byte("urn:iso:std:iso:ts:21496:-1\x00\x00\x00\x00\x00"))
	depth, clip := withXMP("http://ns.apple.com/depthData/1.0/"), []byte("\x00\x00\x00\x18ftypmp42")
	for name, c := range map[string]struct {
		parts [][]byte
		want  string
	}{
		"Ultra HDR":   {[][]byte{ultraHDR, plain}, "its HDR gain map is dropped"},
		"ISO 21496-1": {[][]byte{iso, iso}, "its HDR gain map is dropped"},
		"Apple":       {[][]byte{indexed(0), apple}, "its HDR gain map is dropped"},
		"index alone": {[][]byte{indexed(0x050000), plain}, "its HDR gain map is dropped"},
		"portrait":    {[][]byte{indexed(0), apple, depth, clip}, "its HDR gain map, depth map and video clip are dropped"},
		"stereo":      {[][]byte{indexed(0x020002), plain}, "its second picture is dropped"},
		"preview":     {[][]byte{indexed(0x010002), plain}, ""},
		"stale XMP":   {[][]byte{ultraHDR}, ""},
	} {
		file := slices.Concat(c.parts...)
		got := decoded(t, file).Warnings
		if c.want == "" && got != nil || c.want != "" && !slices.Equal(got, []string{c.want}) {
			t.Errorf("%s warns %q, want %q", name, got, c.want)
		}
		wantWarning(t, decodedWith(t, file, codec.Request{Data: true}).Warnings, "")
	}
}
