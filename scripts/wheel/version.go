package main

import (
	"regexp"
	"strings"
)

// described matches what git describe prints after a version's tag. A bare hash may be all digits, and is no version.
var described = regexp.MustCompile(
	`^(v\d+(?:\.\d+)*|\d+(?:\.\d+)+)(?:-?(a|b|rc)(?:lpha|eta)?\.?(\d+))?(?:-(\d+)-(g[0-9a-f]+))?(-dirty)?$`)

// pythonVersion turns what git describe prints into a version by PEP 440, which sorts after its tag and before the next.
func pythonVersion(release string) string {
	parts := described.FindStringSubmatch(release)
	if parts == nil {
		// The letter keeps a hash of digits from being read as a number, which would lose its leading zeroes.
		return "0.0.0+g" + strings.Join(regexp.MustCompile(`[a-z0-9]+`).FindAllString(strings.ToLower(release), -1), ".")
	}
	number, stage, stageNumber, commits, hash, dirty := parts[1], parts[2], parts[3], parts[4], parts[5], parts[6]
	version := strings.TrimPrefix(number, "v") + stage + stageNumber
	var local []string
	if commits != "" {
		version += ".post" + commits
		local = append(local, hash)
	}
	if dirty != "" {
		local = append(local, "dirty")
	}
	if local != nil {
		version += "+" + strings.Join(local, ".")
	}
	return version
}
