package gpu

import (
	"bufio"
	"os"
	"strconv"
	"strings"
)

// isOrdinaryMemory reports whether the addresses from start to end are all private, writable and backed by no file.
func isOrdinaryMemory(start, end uintptr) bool {
	maps, err := os.Open("/proc/self/maps")
	if err != nil {
		return false
	}
	defer func() { _ = maps.Close() }() // it was only read

	// Each line is "from-to permissions offset device inode name", in the order of the addresses.
	for lines := bufio.NewScanner(maps); start < end && lines.Scan(); {
		addresses, rest, _ := strings.Cut(lines.Text(), " ")
		fromText, toText, _ := strings.Cut(addresses, "-")
		from, fromErr := strconv.ParseUint(fromText, 16, 64)
		to, toErr := strconv.ParseUint(toText, 16, 64)
		if fromErr != nil || toErr != nil || uintptr(from) > start {
			return false
		}
		if uintptr(to) <= start {
			continue
		}
		if fields := strings.Fields(rest); len(fields) < 4 || fields[0] != "rw-p" || fields[3] != "0" {
			return false
		}
		start = uintptr(to)
	}
	return start >= end
}
