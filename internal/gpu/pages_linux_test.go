package gpu

import (
	"os"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

func TestBothWaysToTellOrdinaryMemory(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	const readWrite = unix.PROT_READ | unix.PROT_WRITE
	page := os.Getpagesize()
	memory, err := unix.Mmap(-1, 0, 7*page, readWrite, unix.MAP_PRIVATE|unix.MAP_ANON)
	check(err)
	defer func() { check(unix.Munmap(memory)) }()
	file, err := os.Open(os.Args[0])
	check(err)
	defer func() { check(file.Close()) }()
	at := func(i int) unsafe.Pointer { return unsafe.Pointer(&memory[i*page]) }
	replace := func(i, descriptor, flags int) {
		_, err := unix.MmapPtr(descriptor, 0, at(i), uintptr(page), readWrite, flags|unix.MAP_FIXED)
		check(err)
	}
	check(unix.Madvise(memory[page:2*page], unix.MADV_DONTDUMP)) // which makes the first three pages three mappings
	check(unix.Mprotect(memory[3*page:4*page], unix.PROT_READ))
	replace(4, -1, unix.MAP_SHARED|unix.MAP_ANON)
	replace(5, int(file.Fd()), unix.MAP_PRIVATE)
	for name, c := range map[string]struct {
		start uintptr
		pages int
		want  bool
	}{
		"three mappings": {uintptr(at(0)), 3, true}, "a read-only end": {uintptr(at(0)), 4, false},
		"shared": {uintptr(at(4)), 1, false}, "a file": {uintptr(at(5)), 1, false},
		"after those": {uintptr(at(6)), 1, true}, "unmapped": {0, 1, false},
	} {
		maps, err := os.Open("/proc/self/maps")
		check(err)
		end := c.start + uintptr(c.pages*page)
		if got, answered := queryMappings(maps.Fd(), c.start, end); answered && got != c.want {
			t.Errorf("%s: the query gives %v", name, got)
		}
		if got := scanMappings(maps, c.start, end); got != c.want {
			t.Errorf("%s: the list gives %v", name, got)
		}
		check(maps.Close())
	}
}
