package main

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/vkfx/vkfx/internal/command/apply"
)

// lastProgress demands that all of an output is JSON Lines, and that only the last says that the run is done.
func lastProgress(t *testing.T, output []byte) (last lastLine) {
	t.Helper()
	for line := range bytes.Lines(output) {
		if last.Done {
			t.Errorf("%s follows the last line", line)
		}
		check(t, json.Unmarshal(line, &last))
	}
	if !last.Done {
		t.Fatalf("%q does not end as done", output)
	}
	return last
}

func TestJSONEndsWithTheStats(t *testing.T) {
	withVideo(t, testPicture+"in.mp4")
	output := applyLine(t, "--json in.mp4 out.mp4").succeeds(t)
	wantText(t, "the output", output, `"done":true`, `"frames":15`, `"limit":"`, `"device_seconds":`, `"encoders":["libx264"]`)
	wantEqual(t, "the frames", lastProgress(t, output).Frames, 15)
	applyLine(t, "--json in.mp4 -").says(t, 2, "--json")

	failed := applyLine(t, "--json missing.mp4 out.mp4")
	failed.says(t, 1, "missing.mp4")
	wantEqual(t, "a failure's output", failed.stdout, "")
}

func TestJSONComesAtMostOnceASecond(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		lines := newProgressLines(&out)
		for frame := range 25 {
			time.Sleep(100 * time.Millisecond)
			lines.advance(frame+1, 25)
		}
		lines.finish(apply.Stats{Frames: 25})
		const during = `{"done":false,"frames":10,"total":25,"seconds":1,"fps":10}` + "\n" +
			`{"done":false,"frames":20,"total":25,"seconds":2,"fps":10}` + "\n"
		wantText(t, "the lines", out.String(), during+`{"done":true,"frames":25,"seconds":2.5,"fps":10,`)
	})
}
