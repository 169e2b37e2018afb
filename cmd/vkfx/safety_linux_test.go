package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// onTerminal runs vkfx with a terminal as its standard input, on which the answer is typed.
func onTerminal(t *testing.T, answer, args string) result {
	t.Helper()
	return runShell(t, fmt.Sprintf(`echo '%s' | script -qec '"$VKFX" %s' /dev/null`, answer, args))
}

func TestOnATerminalNothingIsReplacedUnasked(t *testing.T) {
	inTempDir(t)
	savePNG(t, "in/1.png", plain(1, 2, 3))
	savePNG(t, "in/2.png", plain(4, 5, 6))
	runFFmpeg(t, "-i in/%d.png a.mov")
	for _, c := range []struct {
		args   string
		exists []string
	}{
		{"apply -e scale=8 *.mov", []string{"b.mov"}},
		{"apply in/1.png out.png", []string{"out.png"}},
		{"apply in out", []string{"out/1.png", "out/2.png"}},
		{"apply in/%d.png s%d.png", []string{"s1.png", "s2.png"}},
		{"apply a.mov v%d.png", []string{"v2.png"}},
		{"bench -e color=2 --size 16x16 --svg chart.svg", []string{"chart.svg"}},
	} {
		kept := func() bool {
			return !slices.ContainsFunc(c.exists, func(path string) bool { return string(readFile(t, path)) != "mine" })
		}
		for _, answer := range []string{"", "Y"} {
			for _, path := range c.exists {
				writeFile(t, path, "mine")
			}
			r, no := onTerminal(t, answer, c.args), answer == ""
			if strings.Count(r.stdout, "[y/N]") != 1 || !strings.Contains(r.stdout, c.exists[0]) ||
				kept() != no || r.status != map[bool]int{true: 1}[no] {
				t.Errorf("%s, answered %q: %+v", c.args, answer, r)
			}
		}
	}
	writeFile(t, "w3.png", "mine")
	for _, args := range []string{
		"-y in/1.png out.png", "in/1.png new.png", "--skip-existing in out", "in/1.png out.png </dev/null", "a.mov w%d.png",
	} {
		if r := onTerminal(t, "", "apply "+args); r.status != 0 || strings.Contains(r.stdout, "[y/N]") {
			t.Errorf("%s: %+v", args, r)
		}
	}
}

func greyFrames(count int) []byte {
	return y4mStream("W16 H16 F25:1", slices.Repeat([][]byte{bytes.Repeat([]byte{128}, 384)}, count)...)
}

// startRecording gives vkfx 200 frames and half of another, on a pipe that stays open.
func startRecording(t *testing.T, out string) *background {
	t.Helper()
	b := startApply(t, "- "+out)
	_, err := fmt.Fprintf(b.stdin, "%sFRAME\nhalf", greyFrames(200))
	check(t, err)
	waitUntil(t, "the encoder", func() bool {
		hidden, _ := filepath.Glob(".vkfx-*")
		processes, _ := filepath.Glob("/proc/[0-9]*/cmdline")
		return len(hidden) > 0 && slices.ContainsFunc(processes, func(path string) bool {
			args, _ := os.ReadFile(path) // it may have ended
			return bytes.Contains(args, []byte(hidden[0]))
		})
	})
	return b
}

func TestARecordingIsFinishedWhateverEndsIt(t *testing.T) {
	for _, out := range []string{"out.mkv", "out.mp4"} {
		inTempDir(t)
		b := startRecording(t, out)
		check(t, syscall.Kill(-b.cmd.Process.Pid, syscall.SIGINT)) // to the whole group, as a terminal does
		b.end(t).says(t, 1, "interrupted", out, "200 frames")
		probeClip(t, out).want(t, "v", "nb_read_frames=200")
		check(t, os.Remove(out))

		b = startRecording(t, out)
		check(t, b.stdin.Close())
		b.end(t).says(t, 1, "frame 201 is cut off", out, "200 frames")
		probeClip(t, out).want(t, "v", "nb_read_frames=200")
		wantFiles(t, ".", out)
	}
}

func TestARecordingIsInterruptedThoughItsWriterEndsCleanly(t *testing.T) {
	inTempDir(t)
	b := startRecording(t, "out.mkv")
	_, err := b.stdin.Write(make([]byte, 384-len("half")))
	check(t, err)
	check(t, b.cmd.Process.Signal(os.Interrupt))
	check(t, b.stdin.Close())
	b.end(t).says(t, 1, "interrupted", "201 frames")
}

func TestASecondSignalDoesNotWaitForTheRecording(t *testing.T) {
	inTempDir(t)
	// This encoder writes a little, and then never finishes.
	withFFmpegScript(t, `case "$*" in *pipe:0*) for out; do :; done; echo $$ >"${out#file:}"
		cat >/dev/null; touch finishing; exec sleep 1000;; esac`)
	b := startRecording(t, "out.mkv")
	check(t, b.cmd.Process.Signal(os.Interrupt))
	waitForBytes(t, "finishing", 0)
	time.Sleep(grace + time.Second/2)
	if _, err := os.Stat("out.mkv"); err == nil {
		t.Error("the end of the grace period cut the recording short")
	}
	check(t, b.cmd.Process.Signal(os.Interrupt))
	b.end(t).says(t, 1, "interrupted")
	wantFiles(t, ".", "finishing", "out.mkv")
	if _, err := os.Stat("/proc/" + strings.TrimSpace(string(readFile(t, "out.mkv")))); err == nil {
		t.Error("the encoder was left running")
	}
}

func TestResumingMakesUnfinishedOutputsAgain(t *testing.T) {
	inTempDir(t)
	savePNG(t, "in/1.png", plain(1, 2, 3))
	whole := greyFrames(3)
	writeFile(t, "in.y4m", whole)
	for args, out := range map[string]string{
		"in out": "out/1.png", "in/%d.png s%d.png": "s1.png", "in.y4m v%d.png": "v2.png",
		"in/1.png one.png": "one.png", "in.y4m out.mp4": "out.mp4",
	} {
		writeFile(t, out, "")
		applyLine(t, "--skip-existing "+args).succeeds(t)
		if len(readFile(t, out)) == 0 {
			t.Errorf("%s left %s empty", args, out)
		}
	}

	// A stream is counted against a file.
	runFFmpeg(t, "-i in.y4m -c:v ffv1 in.mkv")
	for _, args := range []string{"in.y4m out.y4m", "in.mkv out.y4m", "--raw yuv420p in.y4m out.raw"} {
		out := lastWord(args)
		applyLine(t, args).succeeds(t)
		want := readFile(t, out)
		writeFile(t, out, want[:len(want)-384-len("FRAME\n")])
		applyLine(t, "--skip-existing "+args).succeeds(t)
		wantNear(t, args, readFile(t, out), want, 0)
		applyLine(t, "--skip-existing -e color=0 "+args).succeeds(t)
		wantNear(t, args+", when finished", readFile(t, out), want, 0)
	}
}

func TestAnInterruptedStreamFromAPipeIsMadeAgain(t *testing.T) {
	inTempDir(t)
	if syscall.Setxattr(".", "user.test", nil, 0) != nil {
		t.Skip("this file system has no extended attributes")
	}
	b := startApply(t, "- out.y4m")
	_, err := b.stdin.Write(greyFrames(2))
	check(t, err)
	waitForBytes(t, "out.y4m", len(greyFrames(2)))
	b.interrupt(t)
	vkfxApply(t, greyFrames(3), "--skip-existing", "-", "out.y4m").succeeds(t)
	vkfxApply(t, greyFrames(4), "--skip-existing", "-", "out.y4m").succeeds(t)
	wantNear(t, "the output", readFile(t, "out.y4m"), greyFrames(3), 0)
}
