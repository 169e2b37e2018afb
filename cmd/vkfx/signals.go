package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/vkfx/vkfx/internal/files/outfile"
)

const (
	// grace is how long a signal waits for the run to unwind. Work that the device has begun can't be called
	// back, and may take minutes.
	grace = 3 * time.Second

	// echo is the time within which a second signal is a duplicate of the first, as when timeout(1) signals both the
	// process and its group.
	echo = 50 * time.Millisecond
)

// untilSignal returns a context that the first signal cancels. A second one ends the process at once. So does the
// end of the grace, unless a live recording is being finished.
func untilSignal() context.Context {
	// A closed pipe becomes an error, so that the clean-up runs.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		<-signals
		cancel()
		waitToQuit(signals)
		outfile.Abandon()
		fmt.Fprintln(os.Stderr, "vkfx: interrupted")
		os.Exit(1)
	}()
	return ctx
}

func waitToQuit(signals <-chan os.Signal) {
	first := time.Now()
	timeout, told := time.NewTicker(grace), false
	for {
		select {
		case s := <-signals:
			// A terminal that is closed may say so more than once.
			if time.Since(first) > echo && s != syscall.SIGHUP {
				return
			}
		case <-timeout.C:
			if !outfile.Recording() {
				return
			}
			if !told && isTerminal(os.Stderr) {
				fmt.Fprintln(os.Stderr, "vkfx: finishing the recording; press Ctrl-C again to stop at once")
			}
			told = true
		}
	}
}
