package ffmpeg

import (
	"image"
	"slices"
	"strconv"
	"strings"
)

// This file gives every encoder a constant quality like that of the default ones. Left to itself, ffmpeg gives
// most a fixed rate, from 200 kbit/s to 2 Mbit/s, whatever the picture's size.

// softwareQuality has the options by encoder.
var softwareQuality = map[string][]string{
	"libx264": {"-crf", "18"}, "libx264rgb": {"-crf", "18"}, "libx265": {"-crf", "20"},
	"libvpx-vp9": {"-crf", "24", "-b:v", "0"}, "libaom-av1": {"-crf", "24", "-b:v", "0"}, "libsvtav1": {"-crf", "24"},
	"librav1e": {"-qp", "70"}, "libtheora": {"-q:v", "8"},
}

// quantizerEncoders share MPEG's quantizer scale, on which 2 is nearly transparent.
var quantizerEncoders = []string{
	"mpeg1video", "mpeg2video", "mpeg4", "libxvid", "msmpeg4", "msmpeg4v2", "wmv1", "wmv2", "flv", "h263", "h263p",
	"mjpeg", "speedhq", "asv1", "asv2",
}

// hardwareQuantizers are by codec, on the scale that its bitstream has.
var hardwareQuantizers = map[string]int{"h264": 20, "hevc": 22, "av1": 80, "vp9": 80, "vp8": 20, "mpeg2": 4, "mjpeg": 90}

// qualityOptions returns an encoder's default rate control. It has none if it is lossless, or its profile sets the rate.
func qualityOptions(encoder string, size image.Point, fps float64, platform string) []string {
	// The bit rate is for encoders that have no constant quality. A fifth of a bit a pixel is about what H.264 at
	// CRF 18 takes for camera footage.
	const bitsPerPixel, least = 0.2, 2e6
	bitRate := []string{"-b:v", strconv.Itoa(int(max(bitsPerPixel*float64(size.X*size.Y)*fps, least)))}
	switch {
	case softwareQuality[encoder] != nil:
		return softwareQuality[encoder]
	case slices.Contains(quantizerEncoders, encoder):
		return []string{"-q:v", "2"}
	case encoder == "libvpx":
		return append([]string{"-crf", "8"}, bitRate...) // VP8 takes the rate as a ceiling
	case encoder == "libopenh264":
		return bitRate
	case !isHardware(encoder):
		return nil
	}

	codec, family, _ := strings.Cut(encoder, "_")
	quantizer := strconv.Itoa(hardwareQuantizers[codec])
	// The quality levels of NVENC and Quick Sync keep to H.264's scale for every codec.
	level := map[string]string{"h264": "19", "hevc": "21", "av1": "25", "vp9": "25", "mjpeg": "90"}[codec]
	switch {
	case hardwareQuantizers[codec] == 0 && codec != "mpeg4" && codec != "h263":
		return nil // ProRes or FFV1
	case family == "nvenc":
		return []string{"-rc", "vbr", "-cq", level, "-b:v", "0"}
	case family == "qsv" && (codec == "mpeg2" || codec == "vp9"):
		return []string{"-q:v", quantizer} // these have no intelligent constant quality
	case family == "qsv":
		return []string{"-global_quality:v", level}
	case family == "vaapi" && codec == "mjpeg":
		return []string{"-global_quality:v", quantizer}
	case family == "vaapi", family == "d3d12va":
		return []string{"-rc_mode", "CQP", "-global_quality:v", quantizer}
	case family == "vulkan":
		return []string{"-rc_mode", "cqp", "-qp", quantizer}
	case family == "amf" && codec == "h264":
		return []string{"-rc", "cqp", "-qp_i", quantizer, "-qp_p", quantizer, "-qp_b", quantizer}
	case family == "amf":
		return []string{"-rc", "cqp", "-qp_i", quantizer, "-qp_p", quantizer}
	case family == "mf":
		// An encoder of Media Foundation that lacks the quality mode falls back on the rate.
		return append([]string{"-rate_control", "quality", "-quality:v", "80"}, bitRate...)
	case family == "videotoolbox" && platform == "darwin/arm64":
		return []string{"-q:v", "65"} // Intel Macs refuse it
	}
	return bitRate
}

var hardwareFamilies = []string{
	"nvenc", "qsv", "vaapi", "vulkan", "amf", "d3d12va", "mf", "videotoolbox", "v4l2m2m", "omx", "mediacodec", "rkmpp", "oh",
}

func isHardware(encoder string) bool {
	return slices.Contains(hardwareFamilies, encoder[strings.LastIndex(encoder, "_")+1:])
}

// settings are the options that an encoder always gets.
var settings = map[string][]string{
	"libx265": {"-x265-params", "log-level=error"}, "libvpx-vp9": {"-row-mt", "1", "-cpu-used", "4"},
}
