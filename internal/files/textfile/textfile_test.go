package textfile

import (
	"strings"
	"testing"
)

func TestOnlyALoneCRBecomesLF(t *testing.T) {
	// With an odd length, some repeat has its CRLF across the end of a buffer.
	const repeats = 5000
	got := Decode([]byte("\ufeff" + strings.Repeat("ab\r\nc\r\r", repeats)))
	if want := strings.Repeat("ab\r\nc\n\n", repeats); got != want {
		t.Errorf("got %.30q in %d bytes, want %.30q in %d", got, len(got), want, len(want))
	}
}
