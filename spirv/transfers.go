package spirv

import (
	_ "embed"
	"regexp"
	"strings"
	"sync"
)

var (
	//go:embed glsl/lib/pq.glsl
	pqText string
	//go:embed glsl/lib/powers.glsl
	powersText string
	//go:embed glsl/lib/encodings.glsl
	encodingsText string
)

// Transfers returns GLSL that defines vec3 vkfxdecoded(vec3) and vec3 vkfxencoded(vec3), between a
// picture's encoded values and linear light. All its names start with vkfx, and it takes the
// constants 0 and 1. Declare the push constant float vkfxnumber before it, and see
// compute.Node.Transfer.
func Transfers() string { return transfers() }

var transfers = sync.OnceValue(func() string {
	text, names := pqText+powersText+encodingsText, []string{"number"}
	declaration := regexp.MustCompile(`(?:\b(?:int|float|bool|vec3|T|#?define) |, )(\w\w+)(?: =|\()`)
	for _, declared := range declaration.FindAllStringSubmatch(text, -1) {
		if !strings.HasPrefix(declared[0], ",") || strings.HasSuffix(declared[0], "=") {
			names = append(names, declared[1])
		}
	}
	return regexp.MustCompile(`\b(?:`+strings.Join(names, "|")+`)\b`).ReplaceAllString(text, "vkfx$0")
})
