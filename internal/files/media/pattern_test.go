package media

import "testing"

func TestParsePattern(t *testing.T) {
	// What frame 7 is called, or nothing if the name is not a pattern.
	for name, want := range map[string]string{
		"a_%d.png": "a_7.png", "a/%04d.png": "a/0007.png", "%3d.png": "007.png", "100%/%d%.png": "100%/7%.png",
		"a.png": "", "%d/a.png": "", "%d_%d.png": "", "my%20dog.png": "",
	} {
		if p, ok := ParsePattern(name); ok != (want != "") || ok && p.Path(7) != want {
			t.Errorf("%s gives %q, %v; want %q", name, p.Path(7), ok, want)
		}
	}
}
