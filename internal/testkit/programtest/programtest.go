// Package programtest runs other programs for tests.
package programtest

import (
	"bufio"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"
)

// Run runs a command to its end. Only a failure to start it fails the test.
func Run(tb testing.TB, cmd *exec.Cmd) (status int, stdout, stderr string) {
	tb.Helper()
	var out, said strings.Builder
	cmd.Stdout, cmd.Stderr = &out, &said
	err := cmd.Run()
	if cmd.ProcessState == nil {
		tb.Fatal(err)
	}
	return cmd.ProcessState.ExitCode(), out.String(), said.String()
}

// Xvfb starts an X server that lasts as long as the test, and returns the name of its display.
func Xvfb(tb testing.TB, flags ...string) string {
	tb.Helper()
	// Without -noreset, it may refuse a client that comes as the last one leaves.
	server := exec.CommandContext(tb.Context(), "Xvfb", append(flags, "-displayfd", "1", "-nolisten", "tcp", "-noreset")...)
	server.Cancel = func() error { return server.Process.Signal(syscall.SIGTERM) }
	server.WaitDelay = 5 * time.Second
	out, _ := server.StdoutPipe() // if this fails, so does Start
	if err := server.Start(); err != nil {
		tb.Fatalf("the test needs Xvfb (Debian, Ubuntu: xvfb): %v", err)
	}
	tb.Cleanup(func() { _ = server.Wait() }) // its status says only that it was stopped
	number, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		tb.Fatalf("Xvfb named no display: %v", err)
	}
	return ":" + strings.TrimSpace(number)
}
