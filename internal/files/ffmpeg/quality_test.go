package ffmpeg

import (
	"image"
	"slices"
	"strings"
	"testing"
)

var uhd = image.Pt(3840, 2160)

// No hardware encoder can run here, so each one that this ffmpeg has must at least know its options.
func TestEveryHardwareEncoderHasARateControlThatItKnows(t *testing.T) {
	all, err := listCodecs(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	tried := 0
	for _, codec := range []string{"h264", "hevc", "av1", "vp9", "vp8", "mpeg2video", "mpeg4", "mjpeg"} {
		for _, encoder := range all[codec].encoders {
			if !isHardware(encoder) {
				continue
			}
			tried++
			options := qualityOptions(encoder, uhd, 30, "linux/amd64")
			if len(options) == 0 || slices.Contains(options, "") {
				t.Errorf("%s has the options %q", encoder, options)
			}
			help, err := helpFor(t.Context(), encoder)
			for pair := range slices.Chunk(options, 2) {
				name, value := strings.TrimSuffix(pair[0], ":v"), pair[1]
				general := slices.Contains([]string{"-b", "-q", "-global_quality"}, name)
				named := value[0] > '9'
				listed := func(word string) bool { return strings.Contains(help, " "+word+" ") }
				if err != nil || !general && !listed(name) || named && !listed(value) {
					t.Errorf("%s does not know %s %s: %v", encoder, name, value, err)
				}
			}
		}
	}
	if tried == 0 {
		t.Skip("this ffmpeg has no hardware encoder")
	}
}

func TestQualityOfEncodersOnOtherSystems(t *testing.T) {
	for _, c := range []struct{ encoder, platform, want string }{
		{"hevc_videotoolbox", "darwin/arm64", "-q:v 65"},
		{"hevc_videotoolbox", "darwin/amd64", "-b:v 49766400"},
		{"prores_videotoolbox", "darwin/arm64", ""},
		{"hevc_amf", "windows/amd64", "-rc cqp -qp_i 22 -qp_p 22"},
		{"h264_mf", "windows/amd64", "-rate_control quality -quality:v 80 -b:v 49766400"},
		{"hevc_d3d12va", "windows/amd64", "-rc_mode CQP -global_quality:v 22"},
		{"h264_mediacodec", "android/arm64", "-b:v 49766400"},
		{"ffv1_vulkan", "linux/amd64", ""},
	} {
		if got := strings.Join(qualityOptions(c.encoder, uhd, 30, c.platform), " "); got != c.want {
			t.Errorf("%s on %s has %q, want %q", c.encoder, c.platform, got, c.want)
		}
	}
}

func TestSideDataIsFoundInEitherWording(t *testing.T) {
	for line, want := range map[string]frameData{
		"[info]   side data - A/53 closed captions (3 bytes)":                hasCaptions,
		"[info]   side data - ATSC A53 Part 4 Closed Captions: ":             hasCaptions,
		"[info]   side data - HDR Dynamic Metadata SMPTE2094-40 (HDR10+): ":  hasHDR10Plus,
		"[info]     rpu_type=2; rpu_format=18; vdr_rpu_profile=0; vdr_rpu_l": hasDolbyIPT,
		"[info]     rpu_type=2; rpu_format=18; vdr_rpu_profile=1; vdr_rpu_l": 0,
		"[info]     title : Dolby Vision, with closed captions":              0,
	} {
		if got := frameDataIn([]byte(line)); got != want {
			t.Errorf("%q has %b, want %b", line, got, want)
		}
	}
}
