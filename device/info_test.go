package device

import (
	"errors"
	"testing"
)

func TestChoose(t *testing.T) {
	all := []*physical{
		{info: Info{Index: 0, Name: "llvmpipe (LLVM 15, 256 bits)", Type: Software}},
		{info: Info{Index: 1, Name: "Virtio-GPU Venus", Type: Virtual}},
		{info: Info{Index: 2, Name: "AMD Radeon 780M", Type: Integrated}},
		{info: Info{Index: 3, Name: "AMD Radeon RX 7900", Type: Discrete}},
		{info: Info{Index: 4, Name: "NVIDIA RTX 4090", Type: Discrete}},
	}
	const none = -1
	for _, c := range []struct {
		among  int
		wanted string
		want   int
	}{
		{5, "", 3}, {3, "", 2}, {2, "", 1}, {1, "", 0},
		{5, "0", 0}, {5, " 4 ", 4}, {5, "5", none}, {5, "15", none}, {5, "-1", none},
		{5, "LLVMPIPE", 0}, {5, "radeon", 3}, {5, "4090", 4}, {5, "intel", none},
	} {
		matches, err := choose(all[:c.among], c.wanted)
		if c.want == none && !errors.Is(err, ErrNoDevice) || c.want != none && matches[0] != all[c.want] {
			t.Errorf("%q among %d: want device %d, got another (error: %v)", c.wanted, c.among, c.want, err)
		}
	}
}
