package mpv

import (
	"image"
	"regexp"
	"strings"
	"testing"
)

const sound = "//!HOOK MAIN\nvec4 hook() { return vec4(0); }\n"

var refusals = map[string]string{
	"//!HOOK MIAN":                                         "1: MIAN is not a stage",
	"//!HOOK SIGMOID":                                      "1: the stage SIGMOID is not supported",
	"//!HOOK MAIN\r\n//!BLIND x":                           `2: "BLIND" is not a directive`,
	sound + "//!BUFFER b":                                  "3: BUFFER is not supported",
	"//!TEXTURE t\n//!STORAGE":                             "2: STORAGE is not supported",
	"//!TEXTURE t\n//!SIZE 4":                              "2: SIZE: a 1D texture",
	"//!TEXTURE t\n//!SIZE 4 4 4":                          "2: SIZE: a 3D texture",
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

func TestARefusalNamesItsLineAndItsWord(t *testing.T) {
	for text, want := range refusals {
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
	for text := range refusals {
		f.Add(text[:min(len(text), 300)] + "\n" + sound)
	}
	f.Add("//!TEXTURE t\n//!SIZE 1 1\n//!FORMAT rg16hf\n0034003a\n" +
		"//!PARAM p\n//!TYPE CONSTANT int\n1\n//!BIND t\n//!BIND HOOKED\n//!WHEN p t.w <\n" + sound)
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
			if k := file.translate(p, p.stages[0], nil); (k.Text == "") == (k.Err == nil) {
				t.Errorf("the pass has the text %q and the error %v", k.Text, k.Err)
			}
		}
	})
}
