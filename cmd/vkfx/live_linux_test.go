package main

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
)

const twoSeconds = "-f lavfi -i testsrc2=64x48:r=25:d=2 -f lavfi -i sine=r=48000:d=2 "

// serve starts a server on the loopback address, and returns its URL.
func serve(t *testing.T, handler http.HandlerFunc) string {
	t.Helper()
	t.Setenv("no_proxy", "*")
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// wantCopy demands that a lossless output has a file's frames, and its sound in step with them.
func wantCopy(t *testing.T, out, in string) {
	t.Helper()
	const frames = " -fps_mode passthrough -f rawvideo -"
	wantNear(t, out+" from "+in, runFFmpeg(t, "-i "+out+frames), runFFmpeg(t, "-i "+in+frames), 0)
	lag := func(path string) float64 { return soundOnset(t, path) - probeClip(t, path).times[0] }
	applyLine(t, lossless+in+" as-file.mkv").succeeds(t)
	if got, want := lag(out), lag("as-file.mkv"); !near(got, want, 0.025) {
		t.Errorf("%s from %s: the sound starts %.3f s after the picture, want %.3f", out, in, got, want)
	}
}

func TestContainersArriveOnAPipeOrFromAURL(t *testing.T) {
	withVideo(t, twoSeconds+"-af adelay=500 in.mp4")
	runFFmpeg(t, "-i in.mp4 -c copy in.ts -c copy in.mkv -c copy -movflags frag_keyframe+empty_moov fragments.mp4")
	url := serve(t, http.FileServer(http.Dir(".")).ServeHTTP)
	for _, name := range []string{"in.mp4", "in.ts", "in.mkv", "fragments.mp4"} {
		vkfxApply(t, readFile(t, name), "--encoder-args", "-c:v ffv1", "-", "piped.mkv").succeeds(t)
		wantCopy(t, "piped.mkv", name)
		applyLine(t, lossless+url+"/"+name+" fetched.mkv").succeeds(t)
		wantNear(t, "the fetched "+name, rawFrames(t, "fetched.mkv"), rawFrames(t, "piped.mkv"), 0)
	}
	runFFmpeg(t, "-i in.mp4 -c copy -hls_time 1 -hls_playlist_type vod list.m3u8")
	applyLine(t, lossless+url+"/list.m3u8 fetched.mkv").succeeds(t)
	wantCopy(t, "fetched.mkv", "in.ts")
}

func TestASourceThatFailsLeavesNothing(t *testing.T) {
	withVideo(t, twoSeconds+"-c:v ffv1 in.mkv")
	file := readFile(t, "in.mkv")
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/missing":
			http.NotFound(w, r)
		case "/text":
			_, _ = io.WriteString(w, "no video here") // the run's message shows whether it arrived
		case "/silent":
			<-r.Context().Done()
		default:
			w.Header().Set("Content-Length", strconv.Itoa(len(file)))
			_, _ = w.Write(file[:len(file)*3/4]) // as above
			w.(http.Flusher).Flush()
			if r.URL.Path == "/stalls" {
				<-r.Context().Done()
			}
		}
	})
	for path, says := range map[string]string{
		"/missing": "404", "/text": "/text", "/silent": "nothing has arrived", "/stalls": "nothing has arrived", "/drops": "/drops",
	} {
		withSecrets := strings.Replace(url, "//", "//user:secret@", 1) + path + "?token=secret"
		r := startApply(t, "--decoder-args '-rw_timeout 1000000' '"+withSecrets+"' out.mp4").end(t)
		r.says(t, 1, says)
		if strings.Contains(r.stderr, "secret") {
			t.Errorf("%q shows the URL's secrets", r.stderr)
		}
		wantFiles(t, ".", "in.mkv")
	}
}

func TestALocalFileOpensNoConnection(t *testing.T) {
	inTempDir(t)
	var requests atomic.Int32
	url := serve(t, func(http.ResponseWriter, *http.Request) { requests.Add(1) })
	playlist := "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXT-X-MEDIA-SEQUENCE:0\n#EXTINF:2,\n" + url + "/0.ts\n#EXT-X-ENDLIST\n"
	for _, name := range []string{"list.m3u8", "disguised.mp4"} {
		writeFile(t, name, playlist)
		applyLine(t, name+" out.mp4").says(t, 1, name)
	}
	vkfxApply(t, []byte(playlist), "-", "out.mp4").says(t, 1, "standard input")
	wantEqual(t, "the requests", requests.Load(), 0)
}

func TestAContainerGoesToStandardOutputOrAURL(t *testing.T) {
	withVideo(t, twoSeconds+"-af adelay=500 in.mp4")
	writeFile(t, "piped.ts", applyLine(t, "--encoder-args '-f mpegts -qp 0' in.mp4 -").succeeds(t))
	wantCopy(t, "piped.ts", "in.mp4")

	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	check(t, err)
	received := make(chan []byte)
	go func() {
		defer close(received)
		if connection, err := listener.Accept(); err == nil {
			all, _ := io.ReadAll(connection) // a part would not pass for the copy
			_ = connection.Close()
			received <- all
		}
	}()
	line := fmt.Sprintf("--encoder-args '-qp 0' in.mp4 tcp://%s", listener.Addr())
	applyLine(t, line).succeeds(t)
	writeFile(t, "sent.ts", <-received)
	wantCopy(t, "sent.ts", "in.mp4")

	check(t, listener.Close())
	startApply(t, line).end(t).says(t, 1, "refused")
}

func TestPartsHaveTheNamesThatTheUserGave(t *testing.T) {
	withVideo(t, twoSeconds+"in.mp4")
	applyLine(t, "in.mp4 --encoder-args '-hls_time 1 -qp 0' hls/list.m3u8 "+
		"--also --encoder-args '-hls_time 1 -hls_segment_filename named/part_%02d.ts' named/list.m3u8 "+
		"--also --encoder-args '-f segment -segment_time 1 -segment_list cut/list.txt' cut/%d.mp4").succeeds(t)
	wantFiles(t, "hls", "list.m3u8", "list0.ts", "list1.ts")
	wantText(t, "the playlist", readFile(t, "hls/list.m3u8"), "\nlist0.ts\n", "\nlist1.ts\n", "#EXT-X-ENDLIST")
	wantNear(t, "the frames", rawFrames(t, "hls/list.m3u8"), rawFrames(t, "in.mp4"), 0)
	wantFiles(t, "named", "list.m3u8", "part_00.ts", "part_01.ts")
	wantText(t, "the playlist", readFile(t, "named/list.m3u8"), "\npart_00.ts\n")
	wantFiles(t, "cut", "0.mp4", "1.mp4", "list.txt")
	wantEqual(t, "the list", string(readFile(t, "cut/list.txt")), "0.mp4\n1.mp4\n")
}

func TestIfOneOutputFailsNoneAppears(t *testing.T) {
	withVideo(t, twoSeconds+"in.mp4")
	writeFile(t, "old.mp4", "yesterday's")
	const others = "in.mp4 old.mp4 --also a.y4m --also b/%d.png --also c/list.m3u8 --also -e scale=32 bad.webm"
	for name, script := range map[string]string{
		"early": `head -c 1000 >/dev/null; exit 1`, "at the very end": `cat >/dev/null; sleep 0.5; exit 1`,
	} {
		t.Run(name, func(t *testing.T) {
			withFFmpegScript(t, `case "$*" in *pipe:0*.webm) `+script+";; esac")
			startApply(t, others).end(t).says(t, 1, "bad.webm")
			wantFiles(t, ".", "in.mp4", "old.mp4")
			wantEqual(t, "the old file", string(readFile(t, "old.mp4")), "yesterday's")
		})
	}
}
