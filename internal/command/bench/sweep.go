package bench

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// MaxVariants is how many a sweep may have.
const MaxVariants = 1024

var placeholder = regexp.MustCompile(`\{([A-Za-z_]\w*)\}`)

// Sweep returns a replacer for each combination of the values in texts such as NAME=a,b,c. The last name changes
// fastest. The names must be those that chain has in braces.
func Sweep(texts []string, chain string) ([]*strings.Replacer, error) {
	var names []string
	combinations := [][]string{nil}
	for _, text := range texts {
		name, values, err := parseAxis(text)
		switch {
		case err != nil:
		case slices.Contains(names, name):
			err = fmt.Errorf("%s is swept already", name)
		case !strings.Contains(chain, name):
			err = fmt.Errorf("the chain has no %s to replace", name)
		case len(combinations)*len(values) > MaxVariants:
			err = fmt.Errorf("it makes %d variants, past the limit of %d", len(combinations)*len(values), MaxVariants)
		}
		if err != nil {
			return nil, fmt.Errorf("--sweep %.40q: %w", text, err)
		}
		var longer [][]string
		for _, pairs := range combinations {
			for _, value := range values {
				longer = append(longer, append(slices.Clip(pairs), name, value))
			}
		}
		names, combinations = append(names, name), longer
	}
	for _, found := range placeholder.FindAllStringSubmatch(chain, -1) {
		if !slices.Contains(names, found[0]) {
			return nil, fmt.Errorf("nothing replaces the chain's %s: add --sweep %s=a,b,c", found[0], found[1])
		}
	}
	replacers := make([]*strings.Replacer, len(combinations))
	for i, pairs := range combinations {
		replacers[i] = strings.NewReplacer(pairs...)
	}
	return replacers, nil
}

// parseAxis returns the name in its braces.
func parseAxis(text string) (name string, values []string, err error) {
	name, list, hasValues := strings.Cut(text, "=")
	if name = "{" + strings.TrimSpace(name) + "}"; !hasValues || placeholder.FindString(name) != name {
		return "", nil, errAxis
	}
	for value := range strings.SplitSeq(list, ",") {
		values = append(values, strings.TrimSpace(value))
	}
	if at := slices.Index(values, ""); at >= 0 {
		return "", nil, fmt.Errorf("value %d is empty", at+1)
	}
	return name, values, nil
}

var errAxis = errors.New("write NAME=a,b,c, with a name of letters, digits and _")
