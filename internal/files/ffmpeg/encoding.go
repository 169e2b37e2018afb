package ffmpeg

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/pixel"
)

// chooseVideo decides the encoder, its pixel format and options, and the layout that it is fed.
func (s *sink) chooseVideo(ctx context.Context) (err error) {
	// This is also where a missing ffmpeg shows, before any frame is worked on.
	if s.codecs, err = listCodecs(ctx); err != nil {
		return err
	}
	var c candidate
	switch encoder := s.usersOption(videoCodecOptions...); {
	case encoder != "":
		c, err = s.usersEncoding(ctx, s.codecs.encoderFor(encoder))
	case s.container.holdsMasters():
		c, err = s.masterEncoding(ctx)
	default:
		c, err = s.deliveryEncoding(ctx)
	}
	if err != nil {
		return err
	}
	s.encoder, s.codec, s.pixelFormat = c.encoder, s.codecs.codecOf(c.encoder), c.format
	// These encoders take their time base for the frame rate, and fail on a finer one.
	needsRate := slices.Contains([]string{"mpeg1video", "mpeg2video", "vc2"}, s.encoder)
	s.container.constantRate = s.container.constantRate || needsRate
	if err := s.chooseLayout(ctx); err != nil {
		return err
	}

	s.defaults = slices.Clone(settings[s.encoder])
	if s.encoder != "" {
		s.defaults = append(s.defaults, c.args()...)
	}
	s.chooseFields()
	s.chooseMastering()
	s.ownRate = c.options != nil
	if !s.ownRate && s.usersOption(rateOptions...) == "" {
		quality := qualityOptions(s.encoder, s.Result.Size, s.source.Rate.Value(), runtime.GOOS+"/"+runtime.GOARCH)
		s.defaults = append(s.defaults, quality...)
	}
	// x265 writes invalid DTS if the video ends before its first B frame could come.
	if s.encoder == "libx265" && s.Result.Frames > 0 && s.Result.Frames <= 3 {
		s.defaults = append(s.defaults, "-bf:v", "0")
	}
	if s.codec == "hevc" && s.isQuickTime() {
		s.defaults = append(s.defaults, "-tag:v", "hvc1") // Apple's players open no other
	}
	return nil
}

// sourceSampling is the input's, at the bit depth that --bits or --to asks for.
func (s *sink) sourceSampling() sampling {
	have := samplingOf(s.source.Layout)
	if o := s.Original; o != nil && !o.isAnimation() {
		have = o.storedFormat().sampling()
		have.bits = min(have.bits, 16)
		// ffmpeg decodes ProRes 4444 to 12 bits, and encodes it from 10.
		if o.video.Codec == "prores" {
			have.bits = 10
		}
	}
	if have.chroma == monochrome && s.Result.Colored {
		have.chroma = chroma444
	}
	have.bits = cmp.Or(s.Bits, max(have.bits, s.SignalBits))
	return have
}

// forSignal sets the bit depth that suits the output's signal, such as 8 for --to sdr. Editing codecs keep theirs.
func (s *sink) forSignal(want sampling) sampling {
	want.bits = cmp.Or(s.Bits, s.SignalBits, want.bits)
	return want
}

// deliveryEncoding is 4:2:0 in the container's usual codec, which plays everywhere.
func (s *sink) deliveryEncoding(ctx context.Context) (c candidate, err error) {
	want := s.forSignal(s.sourceSampling())
	want = sampling{chroma: chroma420, bits: min(want.bits, 12)}
	if s.container.deepVideo == nil {
		want.bits = 8
	}
	encoders := s.container.video
	if len(encoders) > 0 {
		want = want.forProfile(s.codecs.codecOf(encoders[0]), s.usersOption(profileOptions...))
	}
	format, given := s.usersFormat(ctx)
	if given {
		c.format, want = format, format.sampling()
	}
	// Of the encoders for more than 8 bits, only x264 has fields, and it stops at 10.
	if s.isInterlaced() && slices.Equal(encoders, h264) && s.Bits <= 10 {
		want.bits = min(want.bits, 10)
	} else if want.bits > 8 && s.container.deepVideo != nil {
		encoders = s.container.deepVideo
	}
	if installed := s.codecs.installed(encoders...); len(installed) > 0 {
		c.encoder = installed[0]
	}
	want.alpha, err = s.keepsAlpha(ctx, c.encoder, want)
	if !given {
		c.format = planarFormat(want)
	}
	return c, err
}

// masterEncoding keeps the input's chroma, depth and alpha, and its codec if that is for editing or lossless.
func (s *sink) masterEncoding(ctx context.Context) (candidate, error) {
	want := s.sourceSampling()
	from := s.classifyCodec(ctx, want)
	profile, usual := s.usersOption(profileOptions...), s.asksForDefaultCodec(from)
	codec := ""
	if usual {
		from = codecClass{}
	}
	for i, own := range from.own {
		from.own[i].profile, codec = cmp.Or(profile, own.profile), s.Original.video.Codec
	}
	if !from.editing {
		want = s.forSignal(want)
		want.chroma = max(want.chroma, chroma420) // few players take monochrome H.264 or HEVC
	}
	switch {
	case usual:
		want.alpha = false
	case s.Result.Transparent && !want.alpha && s.wasRGB():
		want.alpha, want.chroma, want.rgb = true, chroma444, true
	case s.Result.Transparent:
		want.alpha = true
	}
	want = want.forProfile(codec, profile)
	if format, given := s.usersFormat(ctx); given {
		want = format.sampling()
	}
	plain := want.chroma == chroma420 && !want.alpha && (want.bits == 8 || want.bits <= 12 && s.container.deepVideo != nil)
	if plain && !from.editing {
		return s.deliveryEncoding(ctx)
	}

	candidates := s.masterCandidates(want, from)
	if usual {
		// The others would ignore the user's rate.
		candidates = slices.DeleteFunc(candidates, func(c candidate) bool {
			return s.codecs[s.codecs.codecOf(c.encoder)].isForEditing()
		})
	}
	c, found, err := s.chooseMaster(ctx, want, candidates)
	switch {
	case err != nil:
		return c, err
	case !found && s.Bits > 8:
		return c, fmt.Errorf("%w: no codec of this container has %d", media.ErrBits, s.Bits)
	case !found:
		c, err = s.deliveryEncoding(ctx)
	}
	s.warnOfLoss(want, from, c)
	return c, err
}

// asksForDefaultCodec reports whether the user's options are for the container's usual codec, and not the input's.
func (s *sink) asksForDefaultCodec(from codecClass) bool {
	profile := s.usersOption(profileOptions...)
	format := s.usersOption(pixelFormatOptions...)
	isOwnProfile := len(from.own) > 0 && (strings.HasPrefix(profile, "dnxhr_") && from.own[0].encoder == "dnxhd" ||
		proResProfile.MatchString(profile) && from.own[0].encoder == "prores_ks")
	return s.usersOption(x26xOptions...) != "" || s.usersOption(rateOptions...) != "" ||
		profile != "" && !isOwnProfile || format == "yuv420p" && !from.lossless
}

var proResProfile = regexp.MustCompile(`^([0-5]|proxy|lt|standard|hq|4444|4444xq)$`)

// warnOfLoss says what a master lacks that its input had. The caller warns of lost alpha.
func (s *sink) warnOfLoss(want sampling, from codecClass, c candidate) {
	have, codec := c.format.sampling(), s.codecs.codecOf(c.encoder)
	want.alpha = false
	asked := s.Bits != 0 || s.usersOption(pixelFormatOptions...) != ""
	stillLossless := from.lossless && (s.codecs[codec].lossless || codec == "jpeg2000")
	switch {
	case !have.holds(want):
		s.warnf("ffmpeg cannot write %v here, so the video is %v %s", want, have, codec)
	case from.editing && codec != s.Original.video.Codec && !asked && !stillLossless && !have.alpha:
		s.warnf("ffmpeg cannot write these %dx%d frames as %s here, so the video is %s",
			s.Result.Size.X, s.Result.Size.Y, s.Original.video.Codec, codec)
	}
}

// usersEncoding chooses the pixel format for an encoder that the user named.
func (s *sink) usersEncoding(ctx context.Context, encoder string) (c candidate, err error) {
	c.encoder = encoder
	codec, profile := s.codecs.codecOf(encoder), s.usersOption(profileOptions...)
	want := s.sourceSampling()
	hasProfiles := codec == "prores" || codec == "dnxhd"
	sameCodec := s.Original != nil && s.Original.video.Codec == codec
	if hasProfiles && sameCodec && profile == "" && s.usersOption(rateOptions...) == "" {
		own := s.classifyCodec(ctx, want).own
		c.profile = own[len(own)-1].profile // which for DNxHD is the DNxHR that is like it
		profile = c.profile
	}
	if format, given := s.usersFormat(ctx); given {
		c.format, c.profile = format, ""
		return c, nil
	}

	fromStills := isRGB(s.source.Layout) && (s.Original == nil || s.Original.isAnimation())
	editing := s.codecs.isIntermediate(encoder) || encoder == "libx264rgb"
	switch {
	case fromStills && hasProfiles:
		want.chroma, want.bits = chroma422, max(want.bits, 10)
	case fromStills && editing:
		want.chroma, want.rgb = chroma444, true
		want.bits = cmp.Or(s.Bits, max(pixel.Bits(media.StillLayout(s.source.Layout)), s.SignalBits))
	case editing:
	case s.container.holdsMasters() || s.container.muxer == "" || asksForLossless(s.Args):
		want = s.forSignal(want)
		want.rgb = want.rgb && !isHardware(encoder) // which would convert it to 4:2:0 by a matrix of its own
	default:
		want = sampling{chroma: chroma420, bits: s.forSignal(want).bits}
	}
	if want.alpha, err = s.keepsAlpha(ctx, encoder, want); err != nil {
		return c, err
	}
	if encoder == "hap" && want.alpha {
		c.options = []string{"-format:v", "hap_alpha"} // its pixel format has alpha even where its texture has none
	}
	format, found, err := s.formatFor(ctx, encoder, profile, want)
	c.format = format
	if !found {
		// It takes only hardware frames, which the user's filters upload, or else ffmpeg will say what is wrong.
		c.format = planarFormat(want.forProfile(codec, profile))
	}
	// A hardware encoder works in NV12 or P010, so any other 4:2:0 would be repacked on the processor.
	twin := map[string]string{"yuv420p": "nv12", "yuv420p10le": "p010le"}[c.format.Name]
	if format, known := s.pixelFormats(ctx).find(twin); known && isHardware(encoder) && (!found || takes(ctx, encoder, twin)) {
		c.format = format
	}
	return c, err
}

// keepsAlpha reports whether a frame may be transparent, and the encoder would keep that in this container.
func (s *sink) keepsAlpha(ctx context.Context, encoder string, want sampling) (bool, error) {
	codec := s.codecs.codecOf(encoder)
	// VP9's alpha is 8-bit only, and is side data of each packet, which only Matroska and WebM can store.
	capable := s.codecs.isIntermediate(encoder) ||
		encoder == "libvpx-vp9" && s.muxerIs("webm", "matroska") && !pixel.IsHDR(s.source.Layout) && cmp.Or(s.Bits, 8) == 8
	if !capable || !(sampling{alpha: true}).forProfile(codec, s.usersOption(profileOptions...)).alpha {
		return false, nil
	}
	// Alpha that is merely possible, as with any shader, is kept only where it costs no change of format or depth.
	isFree := codec == "prores" && s.usersOption(profileOptions...) != "" || codec == "vp9" && want.bits == 8
	if want.alpha || s.Result.Transparent || s.Result.MayAddAlpha && isFree {
		return true, nil
	}
	return s.SourceTransparent(ctx)
}

// usersFormat returns the pixel format that the user named, if any. ffmpeg will report one that it does not know.
func (s *sink) usersFormat(ctx context.Context) (pixelFormat, bool) {
	name := s.usersOption(pixelFormatOptions...)
	if name == "" {
		return pixelFormat{}, false
	}
	all := s.pixelFormats(ctx)
	format, known := all.find(name)
	if !known {
		format, known = all.find(name + "le")
	}
	return format, known && format.Flags.Hardware == 0
}

// formatFor returns the pixel format in which an encoder's profile comes closest to want.
func (s *sink) formatFor(ctx context.Context, encoder, profile string, want sampling) (pixelFormat, bool, error) {
	names, err := formatsOf(ctx, encoder)
	if err != nil {
		return pixelFormat{}, false, err
	}
	all, own := s.pixelFormats(ctx), ""
	if s.Original != nil {
		own = s.Original.storedFormat().Name
	}
	switch encoder {
	case "rawvideo":
		names = s.rawFormats(want)
	case "mjpeg":
		names = []string{"yuvj420p", "yuvj422p", "yuvj444p"} // its other formats are not standard JPEG
	}
	if format, given := s.usersFormat(ctx); given {
		// Some encoders would write it under a profile that lacks it, such as ProRes 422 with 4:4:4 samples.
		have := format.sampling()
		limit := have.forProfile(s.codecs.codecOf(encoder), profile)
		return format, slices.Contains(names, format.Name) && limit.chroma == have.chroma && limit.holds(have), nil
	}
	format, found := all.closest(names, want.forProfile(s.codecs.codecOf(encoder), profile), own)
	return format, found, nil
}

// rawFormats are the uncompressed ones that the container can name. ffmpeg also writes others, which are then misread.
func (s *sink) rawFormats(want sampling) (names []string) {
	if o := s.Original; s.container.muxer == "nut" && o != nil || s.sameContainer() && o.video.Codec == "rawvideo" {
		names = []string{o.storedFormat().Name}
	}
	switch s.container.muxer {
	case "mov":
		return append(names, "uyvy422", "rgb24", "argb", "rgb48be")
	case "avi":
		return append(names, planarFormat(want).Name, "bgr24", "bgra")
	}
	return append(names, planarFormat(want).Name, "rgb24", "rgba", "rgba64le")
}

// pixelFormats lists ffmpeg's, which the original's probe has already. If that fails, the encoder reports the cause.
func (s *sink) pixelFormats(ctx context.Context) pixelFormats {
	if s.Original != nil {
		return s.Original.probe.PixelFormats
	}
	if s.formats == nil {
		var p probe
		text, _ := output(ctx, "ffprobe", "-of", "json=compact=1", "-show_pixel_formats")
		_ = json.Unmarshal([]byte(text), &p)
		s.formats = p.PixelFormats
	}
	return s.formats
}
