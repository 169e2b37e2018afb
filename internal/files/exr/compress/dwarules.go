package compress

import (
	"bytes"
	"maps"
	"slices"
	"strings"
)

// dwaScheme is how DWA codes a channel, by its number in a rule.
type dwaScheme uint8

const (
	schemePlain dwaScheme = iota
	schemeLossy
	schemeRuns
)

// dwaRule gives a scheme to the channels of one type whose names end alike.
type dwaRule struct {
	suffix  string // what follows the last dot
	anyCase bool
	kind    Type
	scheme  dwaScheme
	color   int // 1, 2 or 3 for red, green or blue, else 0
}

// maxDWARules bounds the work of matching. Writers use no more than firstDWARules has.
const maxDWARules = 128

// firstDWARules hold for chunks from before version 2, which list none.
var firstDWARules = func() (rules []dwaRule) {
	for color, suffixes := range []string{"y by ry", "r red", "g grn green", "b blu blue"} {
		for suffix := range strings.FieldsSeq(suffixes) {
			rules = append(rules, dwaRule{suffix, true, Half, schemeLossy, color})
			rules = append(rules, dwaRule{suffix, true, Float, schemeLossy, color})
		}
	}
	for kind := range Float + 1 {
		rules = append(rules, dwaRule{"a", true, kind, schemeRuns, 0})
	}
	return rules
}()

// readDWARules reads a length that counts itself, and then for each rule its
// suffix, a zero, a byte of fields and the type.
func readDWARules(stored []byte) (rules []dwaRule, rest []byte, ok bool) {
	if len(stored) < 2 || le.Uint16(stored) < 2 || int(le.Uint16(stored)) > len(stored) {
		return nil, nil, false
	}
	list, rest := stored[2:le.Uint16(stored)], stored[le.Uint16(stored):]
	for len(list) > 0 {
		suffix, fields, _ := bytes.Cut(list, []byte{0})
		if len(fields) < 2 || len(rules) == maxDWARules {
			return nil, nil, false
		}
		r := dwaRule{string(suffix), fields[0]&1 != 0, Type(fields[1]), dwaScheme(fields[0] >> 2 & 3), int(fields[0] >> 4)}
		if r.kind > Float || r.scheme > schemeRuns || r.color > 3 || r.scheme == schemeLossy && r.kind == Uint {
			return nil, nil, false
		}
		rules, list = append(rules, r), fields[2:]
	}
	return rules, rest, true
}

// dwaPlan is the channels of each scheme, in the order in which they are stored.
type dwaPlan struct {
	plain, runs []int
	lossy       [][]int // the red, green and blue of each layer, and then single channels
}

func planDWA(rules []dwaRule, channels []Channel) (plan dwaPlan) {
	var lossy []int
	layers := map[string][]int{}
	for i, c := range channels {
		dot := strings.LastIndexByte(c.Name, '.')
		switch rule := ruleFor(rules, c.Name[dot+1:], c.Type); rule.scheme {
		case schemePlain:
			plan.plain = append(plan.plain, i)
		case schemeRuns:
			plan.runs = append(plan.runs, i)
		case schemeLossy:
			lossy = append(lossy, i)
			if rule.color == 0 {
				continue
			}
			layer := c.Name[:max(dot, 0)]
			if layers[layer] == nil {
				layers[layer] = []int{-1, -1, -1}
			}
			layers[layer][rule.color-1] = i
		}
	}
	grouped := make([]bool, len(channels))
	for _, layer := range slices.Sorted(maps.Keys(layers)) {
		rgb := layers[layer]
		unusable := func(i int) bool { return i < 0 || channels[i].Sampling != channels[rgb[0]].Sampling }
		if !slices.ContainsFunc(rgb, unusable) {
			plan.lossy = append(plan.lossy, rgb)
			grouped[rgb[0]], grouped[rgb[1]], grouped[rgb[2]] = true, true, true
		}
	}
	for at, i := range lossy {
		if !grouped[i] {
			plan.lossy = append(plan.lossy, lossy[at:at+1])
		}
	}
	return plan
}

// ruleFor returns the last rule that matches, or else one for schemePlain.
func ruleFor(rules []dwaRule, suffix string, kind Type) dwaRule {
	for _, r := range slices.Backward(rules) {
		if r.kind == kind && (r.suffix == suffix || r.anyCase && strings.EqualFold(r.suffix, suffix)) {
			return r
		}
	}
	return dwaRule{}
}
