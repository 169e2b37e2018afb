// Package feature names what a shader may use beyond what every Vulkan 1.1 device has.
package feature

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// A Set has a bit for each optional feature. The C header has the same bits.
type Set uint64

// The features that are enabled when a device is made, and then the subgroup operations, which need no enabling.
const (
	Float16 Set = 1 << iota
	Float64
	Int8
	Int16
	Int64
	GatherExtended
	Storage8
	Storage16
	Uniform8
	Uniform16
	SubgroupExtendedTypes
	WriteWithoutFormat

	SubgroupVote
	SubgroupArithmetic
	SubgroupBallot
	SubgroupShuffle
	SubgroupShuffleRelative
	SubgroupClustered
	SubgroupQuad

	// All has every feature.
	All Set = 1<<iota - 1
	// SubgroupOperations are those from SubgroupVote on.
	SubgroupOperations = All &^ (SubgroupVote - 1)
)

// names are Vulkan's, by bit.
var names = []string{
	"shaderFloat16", "shaderFloat64", "shaderInt8", "shaderInt16", "shaderInt64", "shaderImageGatherExtended",
	"storageBuffer8BitAccess", "storageBuffer16BitAccess", "uniformAndStorageBuffer8BitAccess",
	"uniformAndStorageBuffer16BitAccess", "shaderSubgroupExtendedTypes", "shaderStorageImageWriteWithoutFormat",
	"VK_SUBGROUP_FEATURE_VOTE_BIT", "VK_SUBGROUP_FEATURE_ARITHMETIC_BIT", "VK_SUBGROUP_FEATURE_BALLOT_BIT",
	"VK_SUBGROUP_FEATURE_SHUFFLE_BIT", "VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT", "VK_SUBGROUP_FEATURE_CLUSTERED_BIT",
	"VK_SUBGROUP_FEATURE_QUAD_BIT",
}

// Names returns Vulkan's name for each feature in the set.
func (s Set) Names() []string {
	own := []string{}
	for bit, name := range names {
		if s>>bit&1 != 0 {
			own = append(own, name)
		}
	}
	return own
}

func (s Set) String() string { return strings.Join(s.Names(), ", ") }

// MarshalJSON writes the list of names.
func (s Set) MarshalJSON() ([]byte, error) { return json.Marshal(s.Names()) }

// UnmarshalJSON reads a list of names. It skips those that only a later release knows.
func (s *Set) UnmarshalJSON(text []byte) error {
	var listed []string
	if err := json.Unmarshal(text, &listed); err != nil {
		return fmt.Errorf("features: %w", err)
	}
	*s = 0
	for bit, name := range names {
		if slices.Contains(listed, name) {
			*s |= 1 << bit
		}
	}
	return nil
}
