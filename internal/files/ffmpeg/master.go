package ffmpeg

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// This file chooses the encoding of a master: the input's own if that is for editing or lossless, and else the
// first of the container's that holds its chroma, depth and alpha.

// A candidate is an encoder with the options that choose its kind of stream.
type candidate struct {
	encoder string
	profile string   // which limits its pixel formats; it may be empty
	options []string // with a rate control of their own, if there are any
	format  pixelFormat
}

func (c candidate) args() []string {
	args := []string{"-c:v", c.encoder}
	if c.profile != "" {
		args = append(args, "-profile:v", c.profile)
	}
	return append(args, c.options...)
}

// A codecClass says whether the input's codec is for editing, and how to encode with it again.
type codecClass struct {
	editing, lossless bool        // a lossless video is for editing too
	own               []candidate // that would keep its codec, the most faithful first
}

// probedProResProfiles are ffprobe's names for the profiles of ProRes, in the order of their numbers.
var probedProResProfiles = []string{"Proxy", "LT", "Standard", "HQ", "4444", "XQ"}

// dnxHDRates are indexed by the fixed size of a DNxHD frame. They give the rates in Mbit/s that select that kind in
// ffmpeg, and the closest DNxHR profile.
var dnxHDRates = map[int64]struct {
	progressive, interlaced int
	like                    string
}{
	188416: {36, 0, "dnxhr_lb"}, 212992: {42, 0, "dnxhr_sq"}, 303104: {60, 0, "dnxhr_sq"}, 417792: {63, 80, "dnxhr_sq"},
	458752: {90, 0, "dnxhr_hq"}, 606208: {115, 120, "dnxhr_sq"},
	917504: {175, 185, "dnxhr_hq"}, 1835008: {350, 0, "dnxhr_444"},
}

// classifyCodec looks at the original's codec.
func (s *sink) classifyCodec(ctx context.Context, have sampling) codecClass {
	o := s.Original
	if o == nil || o.isAnimation() {
		return codecClass{}
	}
	video, known := o.video, s.codecs[o.video.Codec]
	p := codecClass{editing: known.isForEditing(), lossless: known.lossless}
	own := func(encoder, profile string, options ...string) {
		p.editing = true
		p.own = append(p.own, candidate{encoder: encoder, profile: profile, options: options})
	}
	x264 := "libx264"
	if have.rgb {
		x264 = "libx264rgb"
	}
	switch video.Codec {
	case "prores":
		profile := proResProfileFor(have)
		if number := slices.Index(probedProResProfiles, video.Profile); number >= 0 {
			profile = strconv.Itoa(number)
		}
		own("prores_ks", profile)
		own("prores_aw", profile) // FFmpeg 5.1 writes only this one's to MXF
	case "dnxhd":
		p.own = s.dnxCandidates(ctx, have)
	case "hap":
		texture := cmp.Or(map[string]string{"HapY": "hap_q"}[video.CodecTag], "hap")
		if have.alpha || s.Result.Transparent {
			texture = "hap_alpha"
		}
		own("hap", "", "-format:v", texture)
	case "ffv1":
		own("ffv1", "", "-level:v", "3", "-g:v", "1") // as archives want it: with checksums, and every frame whole
	case "cfhd":
		own("cfhd", "")
	case "dirac":
		own("vc2", "", "-b:v", strconv.FormatInt(cmp.Or(video.BitRate, 600e6), 10))
	case "jpeg2000":
		own("libopenjpeg", "")
		own("jpeg2000", "", "-pred:v", "dwt53")
	case "mpeg2video":
		// XDCAM and IMX.
		if have.chroma == chroma422 {
			own("mpeg2video", "")
		}
	case "h264":
		p.lossless = strings.Contains(video.Profile, "4:4:4") &&
			o.headerFieldIs(ctx, "qpprime_y_zero_transform_bypass_flag", "1")
		if p.lossless {
			own(x264, "", "-qp:v", "0")
		} else if strings.Contains(video.Profile, "Intra") {
			own(x264, "", "-g:v", "1", "-crf:v", "12") // AVC-Intra and XAVC-I
		}
	case "hevc":
		p.lossless = o.headerFieldIs(ctx, "transquant_bypass_enabled_flag", "1")
		if p.lossless {
			own("libx265", "", "-x265-params", "log-level=error:lossless=1")
		}
	case "vp9":
		p.lossless = o.headerFieldIs(ctx, "base_q_idx", "0")
		if p.lossless {
			own("libvpx-vp9", "", "-lossless:v", "1")
		}
	case "rawvideo":
		// Only NUT can name every pixel format. Elsewhere ffmpeg may write a file that nothing reads back.
		if s.sameContainer() || s.container.muxer == "nut" {
			own("rawvideo", "")
		}
	default:
		if p.editing {
			own(s.codecs.encoderFor(video.Codec), "")
		}
	}
	return p
}

func proResProfileFor(want sampling) string {
	if want.alpha || want.chroma == chroma444 {
		return "4" // 4444
	}
	return "3" // 422 HQ
}

func dnxHRProfileFor(want sampling) string {
	switch {
	case want.chroma == chroma444:
		return "dnxhr_444"
	case want.bits > 8:
		return "dnxhr_hqx"
	}
	return "dnxhr_hq"
}

// dnxCandidates keep DNxHR's profile. DNxHD has a few fixed sizes, and at any other becomes the DNxHR that is like it.
func (s *sink) dnxCandidates(ctx context.Context, have sampling) []candidate {
	o := s.Original
	if level, isHR := strings.CutPrefix(strings.ToLower(o.video.Profile), "dnxhr "); isHR {
		return []candidate{{encoder: "dnxhd", profile: "dnxhr_" + level}}
	}
	like := candidate{encoder: "dnxhd", profile: dnxHRProfileFor(have)}
	first, _ := packets(ctx, o.file, o.video.within("%+#1")...)
	if len(first) == 0 {
		return []candidate{like}
	}
	kind := dnxHDRates[first[0].bytes]
	if have.bits == 8 {
		like.profile = cmp.Or(kind.like, like.profile)
	}
	rate := kind.progressive
	if s.isInterlaced() {
		rate = kind.interlaced
	}
	return []candidate{{encoder: "dnxhd", options: []string{"-b:v", fmt.Sprintf("%dM", rate)}}, like}
}

// headerFieldIs reports whether a field of the bitstream has one value throughout the first few frames.
func (s *Source) headerFieldIs(ctx context.Context, field, value string) bool {
	line := regexp.MustCompile(` ` + field + ` +[01]+ = (\d+)`)
	p := command(ctx, "ffmpeg", "info", append(s.file.args(), "-nostdin", "-map", s.video.specifier(),
		"-c", "copy", "-bsf:v", "trace_headers", "-frames:v", "8", "-f", "null", "-")...)
	return slices.Equal(s.file.feeding(p).loggedValues(line), []string{value})
}

// loggedValues runs a program, and returns each new value that a pattern's group has in its log. It has none if that fails.
func (p *process) loggedValues(pattern *regexp.Regexp) (values []string) {
	defer p.stop()
	err := p.start(func(text []byte) {
		if found := pattern.FindSubmatch(text); found != nil {
			values = append(values, string(found[1]))
		}
	})
	if err != nil || p.wait() != nil {
		return nil
	}
	return slices.Compact(values)
}

// chooseMaster returns the first candidate that holds all of want and that the container takes. If there is none,
// it returns the one that loses least, if any.
func (s *sink) chooseMaster(ctx context.Context, want sampling, all []candidate) (best candidate, found bool, err error) {
	var lossy []candidate
	for _, c := range all {
		if s.codecs.codecOf(c.encoder) == "" || s.isInterlaced() && !s.hasFields(c.encoder) {
			continue
		}
		var usable bool
		c.format, usable, err = s.formatFor(ctx, c.encoder, c.profile, want)
		switch have := c.format.sampling(); {
		case err != nil:
			return best, false, err
		case !usable, s.Bits != 0 && have.bits != s.Bits:
		case !have.holds(want):
			lossy = append(lossy, c)
		case s.canEncode(ctx, c):
			return c, true, nil
		}
	}
	slices.SortStableFunc(lossy, func(a, b candidate) int {
		return slices.Compare(a.format.sampling().distance(want), b.format.sampling().distance(want))
	})
	for _, c := range lossy {
		if s.canEncode(ctx, c) {
			return c, true, nil
		}
	}
	return best, false, ctx.Err()
}

// masterCandidates lists what may encode a master, the most faithful first.
func (s *sink) masterCandidates(want sampling, from codecClass) []candidate {
	var encoders []string
	switch {
	case from.lossless:
		encoders = []string{"ffv1", "jpeg2000", "prores_ks"}
	case from.editing:
		encoders = []string{"prores_ks"}
	case want.bits == 8 && !want.rgb && s.container.muxer != "mxf":
		encoders = []string{"libx264"} // which is faster than x265, and plays in more places
	}
	all := slices.Clone(from.own)
	for _, encoder := range append(encoders, s.container.masterVideo...) {
		c := candidate{encoder: encoder}
		switch {
		case encoder == "libx264rgb" && !want.rgb:
			continue
		case strings.HasPrefix(encoder, "prores"):
			c.profile = proResProfileFor(want)
		case encoder == "dnxhd":
			c.profile = dnxHRProfileFor(want)
		case encoder == "jpeg2000":
			c.options = []string{"-pred:v", "dwt53"} // the lossless wavelet
		}
		all = append(all, c)
	}
	return all
}

// canEncode reports whether the encoder and the container both take the output's frames.
func (s *sink) canEncode(ctx context.Context, c candidate) bool {
	if c.options == nil && strings.HasPrefix(c.encoder, "libx26") && s.container.muxer != "mxf" {
		return true
	}
	size, rate := s.Result.Size, s.outputRate()
	if needsEvenSides(c.encoder) {
		size.X, size.Y = size.X+size.X&1, size.Y+-size.Y&3
	}
	frames := fmt.Sprintf("color=size=%dx%d:rate=%v,format=%s,setfield=%s",
		size.X, size.Y, rate, c.format.Name, fieldModes[s.source.YUV.Fields])
	args := slices.Concat([]string{"-filter_complex", frames, "-frames:v", "1"}, settings[c.encoder], c.args())
	if s.isInterlaced() {
		args = append(args, interlacedCoding(c.encoder)...)
	}
	return accepts(ctx, s.container.muxer, args...)
}
