package feature

import (
	"encoding/json"
	"math/bits"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

func TestASetIsAListOfNamesInJSON(t *testing.T) {
	text, err := json.Marshal(Int16 | SubgroupQuad)
	if want := `["shaderInt16","VK_SUBGROUP_FEATURE_QUAD_BIT"]`; err != nil || string(text) != want {
		t.Errorf("got %s and %v, want %s", text, err, want)
	}
	var read Set
	if err := json.Unmarshal(text, &read); err != nil || read != Int16|SubgroupQuad {
		t.Errorf("read %v and %v", read, err)
	}
}

func TestTheCHeaderHasTheSameBits(t *testing.T) {
	header, err := os.ReadFile("../../include/vkfx.h")
	if err != nil {
		t.Fatal(err)
	}
	var all Set
	for _, found := range regexp.MustCompile(`VKFX_FEATURE_(\w+) = (\d+)`).FindAllStringSubmatch(string(header), -1) {
		bit, _ := strconv.Atoi(found[2])
		if all |= Set(bit); !strings.EqualFold(strings.ReplaceAll(found[1], "_", ""), Set(bit).String()) {
			t.Errorf("%s is the bit of %v", found[1], Set(bit))
		}
	}
	if all != All&^SubgroupOperations || len(names) != bits.OnesCount64(uint64(All)) {
		t.Errorf("the header has %v, and there are %d names", all, len(names))
	}
}
