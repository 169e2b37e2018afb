package mpv

import (
	"image"
	"maps"
	"regexp"
	"strings"
	"testing"
)

const sound = "//!HOOK MAIN\nvec4 hook() { return vec4(0); }\n"

var refusals = map[string]string{
	"//!HOOK MIAN":                                         "1: MIAN is not a stage",
	"//!HOOK SIGMOID":                                      "1: the stage SIGMOID is not supported",
	"//!HOOK MAIN\r\n//!BLIND x":                           `2: "BLIND" is not a directive`,
	"//!TEXTURE t\n//!STORAGE":                             "1: TEXTURE t needs a SIZE",
	"//!TEXTURE t\n//!SIZE 4":                              "2: SIZE: a 1D texture",
	"//!TEXTURE t\n//!SIZE 4 4 257":                        "2: SIZE takes a width, a height and perhaps a depth, from 1 to 256",
	"//!TEXTURE t\n//!FORMAT rgb10a2":                      `2: FORMAT takes`,
	"//!TEXTURE t\n00":                                     "1: TEXTURE t needs a SIZE",
	"//!TEXTURE t\n//!SIZE 2 1\n//!FORMAT rgba16f\n00":     "1: TEXTURE t needs 32 bytes, and has 1",
	"//!TEXTURE t\n//!SIZE 1 1\n//!FORMAT r8\nzz":          "1: TEXTURE t is not in hex",
	"//!TEXTURE t\n//!SIZE 9999 9999\n//!FORMAT r8\n00":    "1: TEXTURE t is past the limit",
	"//!BIND a;b":                                          "1: BIND takes one name",
	"//!WHEN 1 +":                                          "1: WHEN: + has too few values",
	"//!WIDTH 1 2":                                         "1: WIDTH must leave one value",
	"//!HEIGHT MAIN.x":                                     `1: HEIGHT: "MAIN.x" is not a number`,
	"//!WIDTH 1,5":                                         `1: WIDTH: "1,5" is not a number`,
	"//!WHEN 1" + strings.Repeat(" !", 64):                 "1: WHEN is past the limit of 64",
	"//!OFFSET 1":                                          "1: OFFSET takes two numbers",
	"//!COMPONENTS 5":                                      "1: COMPONENTS takes a count, from 1 to 4",
	"//!COMPUTE 8 8 8":                                     "1: COMPUTE takes",
	"//!PARAM p\n1":                                        "1: PARAM p has no TYPE",
	"//!PARAM p\n//!TYPE double\n1":                        "2: TYPE takes",
	"//!PARAM p\n//!TYPE int\n1.5":                         `3: PARAM p: the default "1.5" is not a valid int`,
	"//!PARAM p\n//!TYPE int\n//!MAXIMUM 1\n2":             "4: PARAM p: the default 2 is not from",
	"//!PARAM p\n//!TYPE int\n1//!PARAM P\n//!TYPE int\n1": "3: PARAM P differs from that at line 1",
	strings.Repeat(sound, maxPasses+1):                     "1025: the file is past the limit of 512 passes",
	"//!BIND " + strings.Join(strings.Split("abcdefghijklmnopq", ""), "\n//!BIND "): "17: BIND q is past the limit of 16",
}

const counter = "//!BUFFER b\n//!VAR uint n\n//!STORAGE\n"

var storageRefusals = map[string]string{
	sound + "//!BUFFER b":                                       "3: BUFFER b needs a VAR",
	"//!BUFFER MAIN":                                            "1: BUFFER takes a name that no stage has",
	"//!BUFFER b\n//!BUFFER c":                                  "2: BUFFER must be the first",
	"//!BUFFER b\n//!SIZE 1 1":                                  `2: "SIZE" is not a directive of a BUFFER`,
	"//!BUFFER b\n//!STORAGE yes":                               "2: STORAGE takes nothing",
	"//!HOOK MAIN\n//!STORAGE":                                  `2: "STORAGE" is not a directive of a pass`,
	"//!BUFFER b\n//!VAR float":                                 "2: VAR takes a type and a name",
	"//!BUFFER b\n//!VAR float a[]":                             "2: VAR takes",
	"//!BUFFER b\n//!VAR float a; } x":                          "2: VAR takes",
	"//!BUFFER b\n//!VAR double a":                              `2: VAR a: "double" is not`,
	"//!BUFFER b\n//!VAR int a[0]":                              "2: VAR a: an array needs a length",
	counter + "//!VAR int n":                                    "4: VAR n is in its BUFFER twice",
	"//!BUFFER b\n//!VAR int a":                                 "1: BUFFER b needs 4 bytes, and has 0",
	counter + "00":                                              "1: BUFFER b needs 4 bytes, and has 1",
	counter + "0000000g":                                        "1: BUFFER b is not in hex",
	counter + "//!VAR mat4 a[999999999]":                        "1: BUFFER b is past the limit",
	counter + counter + "//!VAR int m":                          "4: BUFFER b differs",
	counter + "//!SAVE b\n" + sound:                             "4: SAVE takes a name that no buffer",
	counter + "//!TEXTURE b\n//!SIZE 1 1\n//!FORMAT r8\n00":     "4: TEXTURE b differs",
	"//!TEXTURE t\n//!SIZE 9999 9999\n//!FORMAT r8\n//!STORAGE": "1: TEXTURE t is past the limit",
	"//!TEXTURE t\n//!SIZE 2 1\n//!FORMAT r8\n//!STORAGE\n00":   "1: TEXTURE t needs 2 bytes",
	"//!PARAM p\n//!TYPE int\n1//!PARAM p\n//!TYPE int\n2":      "3: PARAM p differs from that at line 1",
}

func allRefusals() map[string]string {
	all := maps.Clone(refusals)
	maps.Copy(all, storageRefusals)
	return all
}

func TestVariablesAreLaidOutByTheRulesOfTheirBuffer(t *testing.T) {
	const variables = "//!BUFFER b\n//!VAR float a\n//!VAR vec3 b\n//!VAR int c\n//!VAR uint d [3];\n" +
		"//!VAR mat2 e\n//!VAR mat2x3 f[2]\n//!VAR ivec2 g\n"
	for text, want := range map[string][]int{
		variables + "//!STORAGE":              {0, 16, 28, 32, 48, 64, 128},
		variables + strings.Repeat("00", 184): {0, 16, 28, 32, 80, 112, 176},
	} {
		f, err := Parse("f", text)
		if err != nil {
			t.Fatal(err)
		}
		for i, v := range f.regions[0].variables {
			if v.offset != want[i] {
				t.Errorf("%s is at %d, want %d", v.name, v.offset, want[i])
			}
		}
	}
}

func TestARepeatedParameterTakesWhatSuitsBoth(t *testing.T) {
	f, err := Parse("f", "//!PARAM p\n//!TYPE float\n//!MINIMUM 0\n//!MAXIMUM 5\n2\n"+
		"//!PARAM p\n//!DESC gain\n//!TYPE float\n//!MINIMUM 1\n2.0")
	if err != nil {
		t.Fatal(err)
	}
	if p := f.params[0]; len(f.params) != 1 || p.Min != 1 || p.Max != 5 || p.Help != "gain" {
		t.Errorf("the parameters are %+v", f.params)
	}
}

func TestARefusalNamesItsLineAndItsWord(t *testing.T) {
	for text, want := range allRefusals() {
		if _, err := Parse("f", text); err == nil || !strings.HasPrefix(err.Error(), "f:"+want) {
			t.Errorf("%.40q: got %v, want f:%s", text, err, want)
		}
	}
}

type fixedScope struct{}

func (fixedScope) sizeOf(name) image.Point { return image.Pt(1920, 1080) }
func (fixedScope) valueOf(int) float64     { return 3 }

func TestExpressions(t *testing.T) {
	for text, want := range map[string]float32{
		"7 2 -": 5, "MAIN.w LUMA.height /": 1920. / 1080, "7 p %": 1, "-1 0 <": 1, "2 1 > !": 0,
		"1 1.0000005 =": 1, "1 1.00001 =": 0, "second 2 * 1 +": 3,
	} {
		f, err := Parse("f", "//!WHEN "+text+"\n"+sound+"//!PARAM p\n//!TYPE ENUM DEFINE\nfirst\nsecond")
		if err != nil {
			t.Fatal(err)
		}
		if got, _, _ := f.passes[0].when.evaluate(fixedScope{}); got != want {
			t.Errorf("%s is %v, want %v", text, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for text := range allRefusals() {
		f.Add(text[:min(len(text), 300)] + "\n" + sound)
	}
	f.Add("//!TEXTURE t\n//!SIZE 1 1\n//!FORMAT rg16hf\n0034003a\n" +
		"//!PARAM p\n//!TYPE CONSTANT int\n1\n//!BIND t\n//!BIND HOOKED\n//!WHEN p t.w <\n" + sound)
	f.Add(counter + "01000000\n//!BUFFER u\n//!VAR vec2 v[1]\n" + strings.Repeat("00", 16) +
		"\n//!TEXTURE t\n//!SIZE 1 1\n//!FORMAT rgb16f\n//!STORAGE\n" + strings.Repeat("00", 12) +
		"\n//!HOOK MAIN\n//!BIND b\n//!BIND u\n//!BIND t\nvec4 hook() { n++; return imageLoad(t, ivec2(v[0])); }")
	withLine := regexp.MustCompile(`^f:\d+: [^\n]+$`)
	f.Fuzz(func(t *testing.T, text string) {
		file, err := Parse("f", text)
		if err != nil {
			if !withLine.MatchString(err.Error()) {
				t.Errorf("the error is %q", err)
			}
			return
		}
		for _, p := range file.passes {
			if p.when.terms != nil {
				p.when.evaluate(fixedScope{})
			}
			if k := file.translate(p, p.stages[0], file.defaults(), 0); (k.Text == "") == (k.Err == nil) {
				t.Errorf("the pass has the text %q and the error %v", k.Text, k.Err)
			}
		}
	})
}
