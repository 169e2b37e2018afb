package ffmpeg

import (
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/internal/files/libav"
	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/internal/surface"
	"github.com/vkfx/vkfx/internal/testkit/conda"
	"github.com/vkfx/vkfx/internal/testkit/programtest"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// tool runs ffmpeg or ffprobe, which must have no warning to log.
func tool(t *testing.T, program, args string) string {
	t.Helper()
	status, out, log := programtest.Run(t, exec.CommandContext(t.Context(), program, strings.Fields("-v warning "+args)...))
	if status != 0 || log != "" {
		t.Fatalf("%s %s: status %d: %s", program, args, status, log)
	}
	return out
}

// A replay stands in for a video queue. It gives a software encoder's packets, in their order and a few frames late.
type replay struct {
	surface.Surface
	extradata []byte
	packets   []libav.Packet // whose times are their frames' numbers
	times     []int64        // of the frames that it was given
	sent      int
}

func newReplay(t *testing.T, encoder string) *replay {
	t.Helper()
	// NUT keeps packets and headers as an encoder gives them: for H.264 and HEVC, in Annex B.
	tool(t, "ffmpeg", "-y -i in.mp4 -an -vf setpts=N/25/TB -r 25 -g 8 -c:v "+encoder+" coded.nut")
	data := tool(t, "ffmpeg", "-y -dump_attachment:v extradata -i coded.nut -map 0 -c copy -f data -")
	var listed struct {
		Packets []struct {
			PTS   int64
			Size  int `json:",string"`
			Flags string
		}
	}
	check(t, json.Unmarshal([]byte(tool(t, "ffprobe", "-show_packets -of json coded.nut")), &listed))
	r := &replay{}
	var order []int64
	for _, p := range listed.Packets {
		r.packets = append(r.packets, libav.Packet{Data: []byte(data[:p.Size]), Time: p.PTS, Key: p.Flags[0] == 'K'})
		data, order = data[p.Size:], append(order, p.PTS)
	}
	slices.Sort(order)
	for i, p := range r.packets {
		r.packets[i].Time = int64(slices.Index(order, p.Time))
	}
	var err error
	r.extradata, err = os.ReadFile("extradata")
	check(t, err)
	return r
}

func (r *replay) NewSurface() (surface.Surface, error) { return r, nil }
func (r *replay) Header() ([]byte, [4]byte)            { return r.extradata, [4]byte{} }
func (r *replay) Close()                               {}

func (r *replay) Encode(s surface.Surface, time int64, write func(libav.Packet) error) (err error) {
	if s != nil {
		r.times = append(r.times, time)
	}
	for ; r.sent < len(r.packets) && r.packets[r.sent].Time < int64(len(r.times)); r.sent++ {
		p := r.packets[r.sent]
		p.Time = r.times[p.Time]
		err = cmp.Or(err, write(p))
	}
	return err
}

type unusedConverter struct{ media.Converter }

func (unusedConverter) Close() {}

// encodeWith writes in.mp4's frames with an encoder on the device.
func encodeWith(t *testing.T, r *replay, codec, path string) {
	t.Helper()
	source, err := Open(t.Context(), "in.mp4", SourceOptions{NewConverter: func() media.Converter { return unusedConverter{} }})
	check(t, err)
	defer source.Close()
	info := source.Info()
	made, err := NewSink(t.Context(), path, info, SinkOptions{
		Original: source, Args: []string{"-c:v", codec}, Warn: func(warning string) { t.Error(warning) },
		Result: Result{Size: info.Size},
	})
	check(t, err)
	defer made.Discard(t.Context())
	s := made.(*sink)
	s.onDevice, r.times, r.sent = &deviceEncoder{packetEncoder: r}, nil, 0
	for frame := pixel.NewFrame(info.Layout); len(r.times) < len(r.packets); {
		stamp, err := source.Read(t.Context(), &frame)
		check(t, err)
		stamp.Surface = r
		check(t, s.Write(t.Context(), frame, stamp))
	}
	check(t, s.Commit(t.Context()))
}

func TestReorderedPacketsKeepTheirTimes(t *testing.T) {
	t.Setenv("PATH", conda.Programs(t))
	t.Chdir(t.TempDir())
	tool(t, "ffmpeg", "-f lavfi -i testsrc2=128x96:r=30000/1001:d=0.7 -f lavfi -i sine=r=48000:d=0.7 in.mp4")
	const (
		pixels = " -an -fps_mode passthrough -f md5 -"
		times  = "-select_streams v -show_entries frame=pts_time:stream=avg_frame_rate,duration -of default=nw=1 "
	)
	for codec, encoder := range map[string]string{
		"h264": "libx264 -bf 2 -b_strategy 0", "hevc": "libx265 -x265-params log-level=none:b-adapt=0",
		"av1": "libaom-av1 -crf 30 -cpu-used 8",
	} {
		r := newReplay(t, encoder)
		for _, path := range []string{"out.mp4", "out.mkv"} {
			encodeWith(t, r, codec, path)
			if tool(t, "ffmpeg", "-i "+path+pixels) != tool(t, "ffmpeg", "-i coded.nut"+pixels) {
				t.Errorf("%s in %s: the frames differ from those that were encoded", codec, path)
			}
		}
		if got, want := tool(t, "ffprobe", times+"out.mp4"), tool(t, "ffprobe", times+"in.mp4"); got != want {
			t.Errorf("%s: the times are\n%s, want\n%s", codec, got, want)
		}
	}
}
