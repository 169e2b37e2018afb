package main

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

// hostile would clear a terminal twice, ring its bell, and reverse the rest of the line.
const hostile = "a\x1b[2J\u009b2J\a\x7f\u202ez"

func wantPrintable(t *testing.T, what, text string) {
	t.Helper()
	isControl := func(r rune) bool { return r != '\n' && r != '\t' && unicode.IsControl(r) || r == '\u202e' }
	if !utf8.ValidString(text) || strings.ContainsFunc(text, isControl) {
		t.Errorf("%s holds a control code: %q", what, text)
	}
}

func TestNoControlCodeOfAUsersIsPrinted(t *testing.T) {
	inTempDir(t)
	writeFile(t, "hook.glsl", "//!DESC "+hostile+"\x9b\n//!HOOK MAIN\n//!BIND HOOKED\n"+
		"vec4 hook() { return HOOKED_texOff(1); }")
	writeFile(t, hostile+".comp", "#include \"vkfx.glsl\"\nvec4 effect(ivec2 p) { return pixel(p + 1); }")
	writeFile(t, "wrong.comp", "#error \"\x1b[2J\"\n")
	writeFile(t, "named.toml", `inputs = ["a\u001b[2J\u009bz"]`+"\n[[pass]]\n"+
		`from = "a\u001b[2J\u009bz"`+"\neffects = 'sharpen'")
	chain := "shader=hook.glsl,shader=" + hostile + ".comp"
	graph := []string{"graph", "-e", chain}
	bench := []string{"bench", "-e", chain, "--size", "8x8", "--against", "no-optimize"}
	for _, c := range []struct {
		args   []string
		status int
	}{
		{graph, 0},
		{append(graph, "--json"), 0},
		{append(graph, "--dot"), 0},
		{[]string{"graph", "-p", "named.toml"}, 0},
		{[]string{"graph", "-p", "named.toml", "--dot"}, 0},
		{append(bench, "--svg", "chart.svg", "--trace", "trace.json"), 0},
		{append(bench, "--json"), 0},
		{append(bench, "--go"), 0},
		{[]string{"graph", "-e", "shader=wrong.comp"}, 1},
		{[]string{"graph", "-e", "gaussian=" + hostile + "=1"}, 2},
		{[]string{"apply", "-e", "copy", hostile + ".png", "out.png"}, 1},
		{[]string{"graph", "--" + hostile}, 2},
	} {
		r := vkfx(t, nil, c.args...)
		if r.status != c.status || !strings.Contains(r.stdout+r.stderr, "[2") {
			t.Errorf("%q: status %d, want %d and the text shown in %q", c.args, r.status, c.status, r.stdout+r.stderr)
		}
		wantPrintable(t, strings.Join(c.args, " "), r.stdout+r.stderr)
	}
	for _, path := range []string{"chart.svg", "trace.json"} {
		wantPrintable(t, path, string(readFile(t, path)))
	}
}

func TestAnErrorNamesTheWholeCharacter(t *testing.T) {
	inTempDir(t)
	for text, want := range map[string]string{
		"[[pass]]\n\u00a0effects = 'copy'":       "p.toml:2: invalid character at start of key: U+00A0\n",
		"[[pass]]\neffects\u00a0= 'copy'":        "p.toml:2: expected '=' after key, at U+00A0\n",
		"[[pass]]\neffects = “copy”":             "character U+201C '“' at",
		"[[pass]]\r\neffects = 'é'\u200b\r\n":    "but got U+200B\n",
		"[[pass]]\neffects = \"shader=C:\\été\"": "U+00E9 'é'",
		"[[pass]]\neffects =\xa0'copy'":          "the byte 0xA0",
	} {
		writeFile(t, "p.toml", text)
		vkfx(t, nil, "graph", "-p", "p.toml").says(t, 2, want)
	}
	for text, want := range map[string]string{
		"#define UNUSED é\nvoid mainImage(out vec4 c, vec2 p) {\n\u00a0c = vec4(1); }": "s.glsl:3: the character U+00A0 cannot",
		"//!HOOK MAIN\nvec4 hook() { return vec4(1 − 1); }":                            "s.glsl:2: the character U+2212 '−' cannot",
		"#version 450\nfloat\xa0x;":                                                    "s.glsl:2: the byte 0xA0 cannot",
	} {
		writeFile(t, "s.glsl", text)
		vkfx(t, nil, "graph", "-e", "shader=s.glsl").says(t, 1, want)
	}
}
