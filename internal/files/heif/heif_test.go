package heif

import (
	"errors"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/internal/files/dynlib"
)

func TestAMissingLibrarySaysWhatToInstall(t *testing.T) {
	_, err := loadFrom(dynlib.Names{Unix: "libabsent.so.0", MacOS: "libabsent.0.dylib"})
	if !errors.Is(err, ErrNoLibheif) || !strings.Contains(err.Error(), installHint()) {
		t.Errorf("got %v", err)
	}
}

// FuzzBoxes covers what is parsed here, before libheif gets a file.
func FuzzBoxes(f *testing.F) {
	f.Add([]byte("\x00\x00\x00\x14ftypmif1\x00\x00\x00\x00avis\x00\x00\x00\x08meta\x00\x00\x00\x01mdat\x00\x00\x00\x00\x00\x00\x00\x10"))
	f.Fuzz(func(t *testing.T, file []byte) {
		if kind, _ := Sniff(file); IsSequence(file) && kind != AVIF || checkWhole(file) == nil && len(file) < 8 || len(bareEXIF(file)) > len(file) {
			t.Errorf("%q is misread", file)
		}
	})
}
