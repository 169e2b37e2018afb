package main

import "testing"

func TestJPEGHeedsWhatAlphaMeans(t *testing.T) {
	inTempDir(t)
	for alpha, want := range map[string]byte{"straight": 177, "premultiplied": 227, "data": 100} {
		r := vkfxApply(t, []byte{100, 100, 100, 128}, "--alpha", alpha, "--raw", "rgba", "--size", "1x1", "-", "out.jpg")
		if r.status != 0 || (r.stderr == "") != (alpha == "data") {
			t.Errorf("%s: %+v", alpha, r)
		}
		wantNear(t, alpha, stillAt(t, "out.jpg").Planes[0].Pix, []byte{want, want, want, 255}, 1)
	}
}
