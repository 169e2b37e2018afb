package gpu

import (
	"bufio"
	"io"
	"os"
	"strconv"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// isOrdinaryMemory reports whether the addresses from start to end are all private, writable and backed by no file.
func isOrdinaryMemory(start, end uintptr) bool {
	maps, err := os.Open("/proc/self/maps")
	if err != nil {
		return false
	}
	defer func() { _ = maps.Close() }() // it was only read
	if ordinary, answered := queryMappings(maps.Fd(), start, end); answered {
		return ordinary
	}
	return scanMappings(maps, start, end)
}

// A mappingQuery is the start of Linux's struct procmap_query. The kernel takes the rest to be zero.
type mappingQuery struct {
	size, queryFlags, address                  uint64
	start, end, flags, pageSize, offset, inode uint64
}

// queryMappings asks about just these addresses, which Linux can answer from version 6.11.
func queryMappings(maps, start, end uintptr) (ordinary, answered bool) {
	const (
		procmapQuery       = 0xc0686611
		readable, writable = 1, 2
	)
	for start < end {
		q := mappingQuery{size: uint64(unsafe.Sizeof(mappingQuery{})), address: uint64(start)}
		if _, _, errno := unix.Syscall(unix.SYS_IOCTL, maps, procmapQuery, uintptr(unsafe.Pointer(&q))); errno != 0 {
			return false, errno == unix.ENOENT
		}
		if q.flags != readable|writable || q.inode != 0 {
			return false, true
		}
		start = uintptr(q.end)
	}
	return true, true
}

// scanMappings reads the whole list as far as these addresses, which takes a few tenths of a millisecond.
// Each line is "from-to permissions offset device inode name", in the order of the addresses.
func scanMappings(maps io.Reader, start, end uintptr) bool {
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
