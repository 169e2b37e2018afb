package printable

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestLine(t *testing.T) {
	for text, want := range map[string]string{
		"\x1b[2J\a\x7f":           `\x1b[2J\a\x7f`,
		"a\tb\r\nc":               `a\tb\r\nc`,
		"\u009b31m \x9b31m":       `\u009b31m \x9b31m`,
		"\u202egnp.exe\u2028":     `\u202egnp.exe\u2028`,
		`C:\été\"画像" ` + "\ufffd": `C:\été\"画像" ` + "\ufffd",
	} {
		if got := Line(text); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestJSONKeepsItsValue(t *testing.T) {
	const text = "é\x1b\x7f\u009b\u202e"
	var encoded strings.Builder
	if err := json.NewEncoder(JSON(&encoded)).Encode(text); err != nil {
		t.Fatal(err)
	}
	if want := `"é\u001b\u007f\u009b\u202e"` + "\n"; encoded.String() != want {
		t.Errorf("got %q, want %q", &encoded, want)
	}
}
