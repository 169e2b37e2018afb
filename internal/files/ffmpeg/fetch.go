package ffmpeg

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/vkfx/vkfx/internal/files/media"
)

// This file has the one ffmpeg that reads from the network. It only passes bytes on, over one connection, so a URL is
// read exactly as a pipe is.

// defaultTimeout is how long the other end of a connection may be silent.
const defaultTimeout = 20 * time.Second

// A fetch is the bytes at a URL.
type fetch struct {
	process *process
	bytes   *bufio.Reader

	timeout time.Duration
	waits   bool // whether it listens for a sender that has yet to begin, for which there is no limit
	stalled atomic.Bool
}

// Fetch starts to read a URL. It takes those of the user's input options that belong to the protocol, and returns
// the rest, which are the decoder's.
func Fetch(ctx context.Context, url string, args []string) (_ io.ReadCloser, rest []string, err error) {
	scheme := schemeOf(url)
	// These deliver packets, and not a file's bytes.
	demuxer := map[string]string{"rtsp": "rtsp", "rtsps": "rtsp", "rtp": "rtp"}[scheme]
	f, rest, err := startFetch(ctx, url, demuxer, args)
	if err != nil || demuxer != "" {
		return f, rest, err
	}
	if demuxer = f.playlistDemuxer(ctx); demuxer == "" {
		return f, rest, nil
	}
	_ = f.Close()
	return startFetch(ctx, url, demuxer, args)
}

func schemeOf(url string) string {
	scheme, _, _ := strings.Cut(url, "://")
	return strings.ToLower(scheme)
}

func startFetch(ctx context.Context, url, demuxer string, args []string) (_ *fetch, rest []string, err error) {
	f := &fetch{timeout: defaultTimeout}
	if microseconds, err := strconv.ParseInt(optionValue(args, "-rw_timeout"), 10, 64); err == nil && microseconds > 0 {
		f.timeout = time.Duration(microseconds) * time.Microsecond
	}
	own, rest, err := networkOptions(ctx, url, demuxer, without(args, "-rw_timeout"))
	if err != nil {
		return nil, nil, err
	}
	f.waits = slices.Contains([]string{"udp", "rtp"}, schemeOf(url)) || strings.Contains(url+strings.Join(own, " "), "listen")
	in := []string{"-f", "data", "-raw_packet_size", "65536", "-probesize", "32", "-i", url, "-map", "0"}
	out := copyTo("data")
	if demuxer != "" {
		in, out = []string{"-f", demuxer, "-i", url, "-sn", "-dn"}, copyTo("nut")
	}
	f.process = command(context.WithoutCancel(ctx), "ffmpeg", "error", slices.Concat([]string{"-nostdin"}, own, in, out)...)
	f.process.cmd.SysProcAttr, f.process.names = detached, strings.NewReplacer(url+": ", "", url, media.InputName(url))
	// A demuxer logs the damage that it goes on from, but a protocol only its failure.
	fetched, err := f.process.startReader(demuxer == "")
	if err != nil {
		f.process.stop()
		return nil, nil, err
	}
	f.bytes = bufio.NewReader(watched{f, fetched})
	return f, rest, nil
}

var optionName = regexp.MustCompile(`(?m)^  (-\w+) `)

// networkOptions splits input options into those that ffmpeg lists for a URL's protocols and demuxer, and the rest.
func networkOptions(ctx context.Context, url, demuxer string, args []string) (own, rest []string, err error) {
	names := []string{"-protocol_whitelist"}
	for _, topic := range []string{"protocol=" + schemeOf(url), "protocol=tcp", "protocol=tls", "demuxer=" + demuxer} {
		if len(args) == 0 {
			break
		}
		help, err := output(ctx, "ffmpeg", "-h", topic)
		if err != nil {
			return nil, nil, err
		}
		for _, found := range optionName.FindAllStringSubmatch(help, -1) {
			names = append(names, found[1])
		}
	}
	for i := 0; i+1 < len(args); i++ {
		if slices.Contains(names, args[i]) {
			own = append(own, args[i], args[i+1])
		}
	}
	return own, without(args, names...), nil
}

// playlistDemuxer returns the demuxer for bytes that only list other URLs, or else nothing.
func (f *fetch) playlistDemuxer(ctx context.Context) string {
	defer context.AfterFunc(ctx, f.process.kill)()
	head, _ := f.bytes.Peek(16) // a read meets any fault again
	switch head = bytes.TrimPrefix(head, []byte("\ufeff")); {
	case bytes.HasPrefix(head, []byte("#EXTM3U")):
		return "hls"
	case bytes.HasPrefix(head, []byte("<?xml")), bytes.HasPrefix(head, []byte("<MPD")):
		return "dash"
	}
	return ""
}

func (f *fetch) Read(p []byte) (int, error) { return f.bytes.Read(p) }

func (f *fetch) Close() error {
	f.process.stop()
	return nil
}

// watched ends a fetch whose source has stalled. Only some of ffmpeg's protocols would.
type watched struct {
	*fetch
	fetched io.Reader
}

func (w watched) Read(p []byte) (int, error) {
	if !w.waits {
		defer time.AfterFunc(w.timeout, func() {
			w.stalled.Store(true)
			w.process.kill()
		}).Stop()
	}
	w.waits = false
	n, err := w.fetched.Read(p)
	if err != nil && w.stalled.Load() {
		err = fmt.Errorf("nothing has arrived for %v", w.timeout)
	}
	return n, err
}
