package main

import (
	"strings"
	"testing"
)

func TestMotionComesFromARenderOrAFile(t *testing.T) {
	withRender(t)
	size := strings.TrimSpace(sh(t, "identify -format %wx%h alpha.png"))
	sh(t, "oiiotool --pattern constant:color=9,-5 "+size+" 2 -d float --chnames X,Y -o xy.exr --ch R=X,G=Y,B=0 -o rg.exr -o rg.tif;"+
		"oiiotool f.exr --chnames L.Combined.R,L.Combined.G,L.Combined.B,L.Combined.A --pattern constant:color=9,5,70,70 "+size+
		" 4 --chnames L.Vector.X,L.Vector.Y,L.Vector.Z,L.Vector.W --chappend -o render.exr")
	applyLine(t, "-e vectorblur=2 render.exr want.exr").succeeds(t)
	for _, motion := range []string{"xy.exr", "rg.exr", "rg.tif", "render.exr"} {
		applyLine(t, "-e vectorblur=2 --input motion="+motion+" f.exr got.exr").succeeds(t)
		wantValues(t, motion, "got.exr", "want.exr", 0, 0)
	}
	if meanDifference(applyToRGBA(t, "want.exr"), applyToRGBA(t, "f.exr")) < 1 {
		t.Error("nothing was blurred")
	}
	applyLine(t, "-e taa f.exr got.exr").says(t, 2, "motion")
	applyLine(t, "-e ao render.exr got.exr").says(t, 2, "depth")
}

func TestARangeOfTheEngineStackMatchesTheWholeRun(t *testing.T) {
	inTempDir(t)
	const size = 4 * 64 * 48
	runFFmpeg(t, "-f lavfi -i testsrc2=64x48:d=6,fade=in:0:140 %d.png")
	sh(t, "oiiotool --pattern constant:color=0.4,0.2,0 64x48 3 -d float -o motion.exr")
	run := func(args string) []byte {
		return applyToRGBA(t, strings.Fields("-e taa,autoexposure=rise=0.2:fall=0.3 --input motion=motion.exr %d.png "+args)...)
	}
	wantNear(t, "the last second", run("--frames 126-"), run("")[125*size:], 1)
}
