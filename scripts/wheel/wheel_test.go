package main

import (
	"debug/macho"
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestPythonVersion(t *testing.T) {
	for release, want := range map[string]string{
		"v1.2.3": "1.2.3", "1.2": "1.2", "v2": "2", "v1.2.3-dirty": "1.2.3+dirty",
		"v1.2.3-4-g0abc123": "1.2.3.post4+g0abc123", "v1.2.3-4-g0abc123-dirty": "1.2.3.post4+g0abc123.dirty",
		"v1.0.0-rc.1": "1.0.0rc1", "v1.0.0-beta2-3-gabc": "1.0.0b2.post3+gabc",
		"0138962": "0.0.0+g0138962", "413a962-dirty": "0.0.0+g413a962.dirty", "Night/ly-2-gabc": "0.0.0+gnight.ly.2.gabc",
	} {
		if got := pythonVersion(release); got != want {
			t.Errorf("%s: got %s, want %s", release, got, want)
		}
	}
}

func TestLinuxFamily(t *testing.T) {
	for _, c := range []struct{ libraries, versions, want string }{
		{"libc.so.6", "GLIBC_2.2.5 GLIBC_2.34 GLIBC_2.4", "manylinux_2_34"},
		{"libc.so.6 libdl.so.2", "GLIBC_2.3.2", "manylinux_2_17"},
		{"libc.so.6", "GLIBC_2.34 GLIBC_ABI_DT_RELR", "linux"},
		{"libc.so.6 libasan.so.8", "GLIBC_2.34", "linux"},
		{"libc.musl-x86_64.so.1", "", "linux"},
	} {
		if got := linuxFamily(strings.Fields(c.libraries), strings.Fields(c.versions)); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestMacTag(t *testing.T) {
	for oldest, want := range map[uint32]string{
		0x0b0000: "macosx_12_0_arm64", 0x0e0000: "macosx_14_0_arm64", 0x0e0200: "macosx_15_0_arm64",
	} {
		header := []uint32{macho.Magic64, uint32(macho.CpuArm64), 0, uint32(macho.TypeDylib), 1, 24, 0, 0}
		data, _ := binary.Append(nil, binary.LittleEndian, append(header, 0x32, 24, 1, oldest, 0x100000, 0))
		path := filepath.Join(t.TempDir(), "libvkfx.dylib")
		if err := os.WriteFile(path, data, 0o666); err != nil {
			t.Fatal(err)
		}
		if got, err := platformTag(path); got != want {
			t.Errorf("%x: got %q and %v, want %s", oldest, got, err, want)
		}
	}
}
