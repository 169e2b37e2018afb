package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// patience is the timeout after which a run counts as hung.
const patience = 30 * time.Second

// A background is vkfx in a process group of its own, which its children share.
// Its standard output is a pipe whose reader has gone.
type background struct {
	cmd    *exec.Cmd
	stdin  io.WriteCloser
	stderr strings.Builder
}

func startApply(t *testing.T, args string) *background {
	t.Helper()
	b := &background{cmd: shell(t, `exec "$VKFX" apply --validate `+args)}
	b.cmd.SysProcAttr, b.cmd.Stderr = &syscall.SysProcAttr{Setpgid: true}, &b.stderr
	var err error
	b.stdin, err = b.cmd.StdinPipe()
	check(t, err)
	stdout, err := b.cmd.StdoutPipe()
	check(t, err)
	check(t, stdout.Close())
	check(t, b.cmd.Start())
	return b
}

func waitUntil(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for start := time.Now(); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Since(start) > patience {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func waitForBytes(t *testing.T, glob string, least int) {
	t.Helper()
	waitUntil(t, glob, func() bool {
		paths, _ := filepath.Glob(glob)
		return len(paths) > 0 && len(readFile(t, paths[0])) >= least
	})
}

// end waits for vkfx, and demands that no child outlives it.
func (b *background) end(t *testing.T) result {
	t.Helper()
	group := -b.cmd.Process.Pid
	hung := time.AfterFunc(patience, func() { _ = syscall.Kill(group, syscall.SIGKILL) })
	defer hung.Stop()
	_ = b.cmd.Wait() // the status says it
	if syscall.Kill(group, syscall.SIGKILL) == nil {
		t.Error("a child process was left")
	}
	return result{status: b.cmd.ProcessState.ExitCode(), stderr: b.stderr.String()}
}

// interrupt signals vkfx alone, so that stopping its children is up to it.
func (b *background) interrupt(t *testing.T) {
	t.Helper()
	check(t, b.cmd.Process.Signal(os.Interrupt))
	b.end(t).says(t, 1, "interrupted")
}

func TestInterruptKeepsAStreamsWholeFrames(t *testing.T) {
	inTempDir(t)
	whole := y4mStream("W16 H16 F25:1 Cmono", bytes.Repeat([]byte{90}, 256), bytes.Repeat([]byte{91}, 256))
	b := startApply(t, "- out.y4m")
	_, err := fmt.Fprintf(b.stdin, "%sFRAME\nhalf", whole)
	check(t, err)
	waitForBytes(t, "out.y4m", len(whole))
	b.interrupt(t)
	wantNear(t, "the output", readFile(t, "out.y4m"), whole, 0)
}

func TestInterruptLeavesNoVideo(t *testing.T) {
	withVideo(t, "-f lavfi -i testsrc2=64x48:d=1 short.mp4")
	runFFmpeg(t, "-stream_loop 2000 -i short.mp4 -c copy long.mp4")
	b := startApply(t, "long.mp4 out.mp4")
	waitForBytes(t, ".vkfx-*.mp4", 1)
	b.interrupt(t)
	wantFiles(t, ".", "short.mp4", "long.mp4")
}

func TestInterruptEndsTheWaitForAFIFO(t *testing.T) {
	for _, readerComes := range []bool{false, true} {
		inTempDir(t)
		check(t, syscall.Mkfifo("out.raw", 0o666))
		if readerComes {
			idle, err := os.OpenFile("out.raw", os.O_RDWR, 0)
			check(t, err)
			defer idle.Close()
		}
		b := startApply(t, "--raw rgba --size 512x512 - out.raw")
		// Once three frames have been taken, the first is on its way out.
		_, err := b.stdin.Write(make([]byte, 3*512*512*4))
		check(t, err)
		time.Sleep(200 * time.Millisecond)
		b.interrupt(t)
	}
}

func TestClosedPipeEndsTheRun(t *testing.T) {
	withVideo(t, "-f lavfi -i testsrc2=64x48:d=1 short.mp4")
	runFFmpeg(t, "-stream_loop 200 -i short.mp4 -c copy long.mp4")
	startApply(t, "long.mp4 -").end(t).says(t, 1, "standard output", "broken pipe")
}

func TestDyingFFmpegIsReported(t *testing.T) {
	withVideo(t, "-f lavfi -i testsrc2=64x48:d=2 in.mp4")
	for name, c := range map[string]struct{ script, says string }{
		"decoder": {`*pipe:1) head -c 10000 /dev/zero; echo "[fatal] out of luck" >&2; exit 1`, "in.mp4: ffmpeg failed: out of luck"},
		"encoder": {`*pipe:0*) head -c 10000 >/dev/null; kill -9 $$`, "out.mp4: ffmpeg failed: signal: killed"},
		"quitter": {`*pipe:0*) exit 0`, "out.mp4: ffmpeg failed: it stopped reading"},
	} {
		t.Run(name, func(t *testing.T) {
			withFFmpegScript(t, `case "$*" in `+c.script+";; esac")
			startApply(t, "in.mp4 out.mp4").end(t).says(t, 1, c.says)
			wantFiles(t, ".", "in.mp4")
		})
	}
}

func TestFullDisk(t *testing.T) {
	inTempDir(t)
	writeFile(t, "in.raw", randomBytes(1, 40*64*64*4))
	savePNG(t, "in/1.png", speckled(1, 200, 200))
	const raw = "--raw rgba --size 64x64 in.raw "

	check(t, os.Symlink("/dev/full", "full.png"))
	check(t, os.Symlink("/dev/full", "full.mkv"))
	for _, args := range []string{
		raw + "/dev/full", raw + "- >/dev/full", raw + "full.mkv", "in/1.png full.png", "in/1.png - >/dev/full",
	} {
		runShell(t, `"$VKFX" apply `+args).says(t, 1, "o space left")
	}
	wantFiles(t, ".", "in", "in.raw", "full.png", "full.mkv")
}

// onSmallDisk runs a script in a folder that holds 40 KiB, and copies what it
// leaves there to the parent. A limit on file size would not do: Mesa 26 keeps
// device memory in a file.
func onSmallDisk(t *testing.T, script string) result {
	t.Helper()
	t.Setenv("SCRIPT", script)
	return runShell(t, `mkdir -p small && unshare -rm bash -c 'mount -t tmpfs -o size=40k none small && cd small &&
		{ eval "$SCRIPT"; status=$?; cp -r . ..; exit $status; }'`)
}

func TestDiskFillsUp(t *testing.T) {
	inTempDir(t)
	if r := onSmallDisk(t, "true"); r.status != 0 {
		t.Skipf("this system lets no user mount a small disk: %s", r.stderr)
	}
	const frame = 64 * 64 * 4 // the disk holds two and a half
	frames := randomBytes(1, 40*frame)
	writeFile(t, "in.raw", frames)
	savePNG(t, "in.png", speckled(1, 200, 200))
	const apply, full = `"$VKFX" apply `, "o space left"
	const small, large = apply + "--raw rgba --size 64x64 ../in.raw ", apply + "--raw rgba --size 128x128 ../in.raw "

	onSmallDisk(t, small+"out.raw").says(t, 1, "out.raw", full)
	wantNear(t, "the file", readFile(t, "out.raw"), frames[:2*frame], 0)
	onSmallDisk(t, "printf before >out.raw; "+small+"- >>out.raw").says(t, 1, "standard output", full)
	wantNear(t, "standard output", readFile(t, "out.raw"), append([]byte("before"), frames[:2*frame]...), 0)

	onSmallDisk(t, large+"none.raw").says(t, 1, "none.raw", full)
	onSmallDisk(t, large+"none_%d.png").says(t, 1, "none_", full)
	onSmallDisk(t, apply+"../in.png none.png").says(t, 1, "none.png", full)
	onSmallDisk(t, small+"none.mp4 --encoder-args '-qp 0'").says(t, 1, "none.mp4")
	wantFiles(t, ".", "small", "in.png", "in.raw", "out.raw")
}

func TestApplyOnATerminal(t *testing.T) {
	inTempDir(t)
	writeFile(t, "in.raw", make([]byte, 5*4))
	for args, want := range map[string]string{
		"1x1 in.raw out.raw": `(?s)\(1/5, .*frames/s\) \[\w+:\w+\].*100% .*\(5/5, .*\n$`,
		"1x1 - out.raw":      `(?s)\(1/-, .*\(5/5, .*\n$`,
		"2x1 in.raw out.raw": `\rvkfx: in.raw: frame 3 is cut off[^\n]*\n$`,
		"1x1 in.raw -":       `^vkfx: standard output is a terminal[^\n]*\n$`,
	} {
		r := runShell(t, `script -qc '"$VKFX" apply --raw rgba --size `+args+` <in.raw' /dev/null`)
		if !regexp.MustCompile(want).MatchString(r.stdout) {
			t.Errorf("%s shows %q, %q; want %s", args, r.stdout, r.stderr, want)
		}
	}
}

func TestASignalDoesNotWaitForTheFrame(t *testing.T) {
	inTempDir(t)
	writeFile(t, "slow.comp", []byte(`#version 450
#include "vkfx.glsl"
vec4 effect(ivec2 p) {
    vec4 c = vec4(p, 0, 1);
    for (int i = 0; i < 60000; i++) c = sin(c * 1.7 + cos(c.yzwx));
    return c;
}`))
	savePNG(t, "in.png", plain(1, 2, 3))
	b := startApply(t, "-e scale=2048,shader=slow.comp in.png out.png")
	// Only the frame takes that much processor time.
	waitUntil(t, "the frame", func() bool {
		ticks, _ := strconv.Atoi(strings.Fields(string(readFile(t, fmt.Sprintf("/proc/%d/stat", b.cmd.Process.Pid))))[13])
		return ticks > 250
	})
	check(t, b.cmd.Process.Signal(syscall.SIGTERM))
	b.end(t).says(t, 1, "interrupted")
	wantFiles(t, ".", "slow.comp", "in.png")
}

func TestTheNextRunClearsUpAfterAKill(t *testing.T) {
	inTempDir(t)
	stream := y4mStream("W16 H16 F25:1 Cmono", bytes.Repeat([]byte{90}, 256))
	start := func(out string, hidden int) *background {
		b := startApply(t, "- "+out)
		_, err := b.stdin.Write(stream)
		check(t, err)
		waitUntil(t, out, func() bool { paths, _ := filepath.Glob(".vkfx-*"); return len(paths) == hidden })
		return b
	}
	living, killed := start("living.mkv", 1), start("killed.mkv", 2)
	check(t, syscall.Kill(-killed.cmd.Process.Pid, syscall.SIGKILL))
	_ = killed.cmd.Wait() // it was killed
	writeFile(t, ".vkfx-notes.txt", "")

	vkfxApply(t, stream, "-", "killed.mkv").succeeds(t)
	check(t, living.stdin.Close())
	living.end(t).succeeds(t)
	wantFiles(t, ".", ".vkfx-notes.txt", "killed.mkv", "living.mkv")
}
