package main

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"testing"
)

// join puts files end to end in in.ts, as cat does.
func join(t *testing.T, parts ...string) {
	t.Helper()
	var all []byte
	for _, part := range parts {
		all = append(all, readFile(t, part)...)
	}
	writeFile(t, "in.ts", all)
}

// beeps is onsets with the packets played back to back, from the first one's timestamp.
func beeps(t *testing.T, path string) []float64 { return onsets(t, path, "min_hard_comp=1000") }

// onsets returns the seconds at which a file's audio gets loud after a silence. Timing is aresample's options.
func onsets(t *testing.T, path, timing string) (seconds []float64) {
	t.Helper()
	pcm := runFFmpeg(t, "-copyts -i "+path+" -vn -ac 1 -af aresample=48000:first_pts=0:"+timing+" -f s16le -")
	quiet := 4800
	for i := 0; i < len(pcm); i += 2 {
		quiet++
		if int16(binary.LittleEndian.Uint16(pcm[i:])) > 1000 {
			if quiet > 4800 {
				seconds = append(seconds, float64(i/2)/48000)
			}
			quiet = 0
		}
	}
	return seconds
}

func (c clip) wantEven(t *testing.T, frames int, period float64) {
	t.Helper()
	if len(c.times) != frames {
		t.Fatalf("%s has %d frames, want %d", c.name, len(c.times), frames)
	}
	for i, time := range c.times {
		if !(math.Abs(time-c.times[0]-float64(i)*period) < 0.002) {
			t.Fatalf("%s: frame %d is at %g s after the first, want %g", c.name, i, time-c.times[0], float64(i)*period)
		}
	}
}

func TestJoinedRecordingsPlayStraightThrough(t *testing.T) {
	inTempDir(t)
	// Each part lasts a second, and beeps at its 11th frame.
	const part = "-f lavfi -i testsrc2=64x48:d=1 -f lavfi -i sine=r=48000:d=0.1,adelay=400,apad=whole_dur=1 "
	for name, offset := range map[string]int{"a": 0, "late": 7200, "wraps": 95442} {
		runFFmpeg(t, fmt.Sprintf("%s -c:v libx264 -c:a aac -output_ts_offset %d %s.ts", part, offset, name))
	}
	runFFmpeg(t, part+"-c:v mpeg2video -bf 2 -c:a mp2 a.mpg")
	for _, c := range []struct {
		out   string
		parts []string
	}{
		{"back.mp4", []string{"a.ts", "a.ts"}}, {"ahead.mp4", []string{"a.ts", "late.ts"}},
		{"recoded.webm", []string{"late.ts", "a.ts"}},
		{"many.mkv", slices.Repeat([]string{"a.ts", "a.ts", "late.ts"}, 4)},
		{"wraps.mp4", []string{"wraps.ts"}}, {"program.mp4", []string{"a.mpg", "a.mpg"}},
	} {
		join(t, c.parts...)
		out := applyToClip(t, "in.ts "+c.out)
		heard := beeps(t, c.out)
		out.wantEven(t, 25*len(c.parts), 0.04)
		if out.duration > float64(len(c.parts))+0.08 || len(heard) != len(c.parts) {
			t.Fatalf("%s lasts %g s and beeps at %g, want %d of each", c.out, out.duration, heard, len(c.parts))
		}
		// The sound's encoder delays it by up to a packet, and a join moves it by half of one.
		for i, onset := range heard {
			if late := onset - out.times[25*i+10]; math.Abs(late) > 0.035 {
				t.Errorf("%s: beep %d is %.3f s late", c.out, i+1, late)
			}
		}
	}
	runFFmpeg(t, "-i a.ts -an -c copy silent.ts")
	join(t, "silent.ts", "silent.ts", "silent.ts")
	applyToClip(t, "in.ts silent.mp4").wantEven(t, 75, 0.04)
	wantEqual(t, "the hidden files", runShell(t, "ls -A | grep '^[.]'").stdout, "")
}

func TestAPauseStays(t *testing.T) {
	inTempDir(t)
	for _, c := range []struct {
		in, sound string
		pause     float64
	}{{"in.mkv", "", 60}, {"in.mp4", "", 60}, {"short.ts", "", 5}, {"held.ts", "-f lavfi -i sine=r=8000:d=21 -c:a aac", 20}} {
		runFFmpeg(t, fmt.Sprintf("-f lavfi -i testsrc2=64x48:d=0.8 %s -vf setpts=PTS+gte(N\\,10)*%g/TB "+
			"-fps_mode passthrough -c:v libx264 -bf 0 %s", c.sound, c.pause, c.in))
		out := applyToClip(t, "--encoder-args '-an -bf 0' "+c.in+" out.mp4")
		if len(out.times) != 20 || math.Abs(out.times[10]-out.times[9]-0.04-c.pause) > 0.002 {
			t.Fatalf("%s: the frames are at %g, want 20 with a pause of %g s", c.in, out.times, c.pause)
		}
		out.duration -= out.times[0]
		if c.sound == "" {
			out.wantDuration(t, c.pause+0.8)
		}
	}
}

func TestTheLastFrameKeepsItsLength(t *testing.T) {
	withVideo(t, "-f lavfi -i testsrc2=64x48:r=10:d=1.3 -final_delay 200 in.gif")
	for _, out := range []string{"out.mp4", "out.webm"} {
		applyToClip(t, "in.gif "+out).wantDuration(t, 3.2)
	}
}

func TestTimecodeIsKept(t *testing.T) {
	withVideo(t, testPicture+testSound+"in.mp4")
	for _, code := range []string{"01:02:03:04", "01:02:03;04"} {
		runFFmpeg(t, "-i in.mp4 -c copy -timecode "+code+" tc.mov")
		for _, out := range []string{"out.mov", "out.mp4"} {
			applyToClip(t, "tc.mov "+out).want(t, "v", "tag:timecode="+code)
		}
	}
}
