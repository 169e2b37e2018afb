package ffmpeg

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/vkfx/vkfx/internal/files/media"
)

// audioOptions returns the options for a stream of audio that is the output's track of that number. It is copied
// where it can be. A cut one is encoded again, since a packet may be longer than a frame and needs the one before it.
func (s *sink) audioOptions(ctx context.Context, from stream, track int) []string {
	option := func(name, value string) []string { return []string{fmt.Sprintf("%s:a:%d", name, track), value} }
	asked := audioChoicesFor(s.Args, track)
	encoder := asked.encoder
	switch {
	case encoder == "copy" && s.Part != nil:
		return option("-bsf", s.cutPackets())
	case encoder == "copy":
		return nil
	case asked == audioChoices{} && s.audioFilter == "" && s.Part == nil && s.holdsAudio(ctx, from):
		if strings.HasPrefix(from.Codec, "pcm_") && s.isQuickTime() {
			// The demuxer shortens the last packet of a track that starts late. With no duration, the muxer goes by its size.
			return append(option("-c", "copy"), option("-bsf", "setts=pts=PTS:dts=DTS:duration=0")...)
		}
		return option("-c", "copy")
	}

	var args []string
	if encoder == "" {
		e := s.chooseAudio(ctx, from, asked)
		encoder, args = e.encoder, e.args(fmt.Sprintf(":a:%d", track))
	}
	var trim, layouts string
	if s.Part != nil {
		_, length := s.cut()
		trim = fmt.Sprintf("atrim=start=0:end=%f", length)
	}
	if encoder == "libopus" {
		layouts = opusLayouts
	} else if encoder == "aac" && from.Channels <= 8 {
		layouts = aacLayouts
	}
	if filters := chainFilters(trim, s.audioFilter, layouts); filters != "" {
		args = append(args, option("-filter", filters)...)
	}
	return args
}

// Opus refuses other layouts, such as AC-3's 5.1(side).
const opusLayouts = "aformat=channel_layouts=mono|stereo|3.0|quad|5.0|5.1|6.1|7.1"

// AAC has no 5.1(side) that players know. FFmpeg 8 cannot even name what it decodes from one, nor encode that again.
const aacLayouts = "aformat=channel_layouts=mono|stereo|3.0|2.1|4.0|quad|3.1|5.0|4.1|5.1|6.0|6.1|7.0|7.1|7.1(wide)"

// holdsAudio reports whether the container takes a stream's codec. Matroska and NUT take nearly any.
func (s *sink) holdsAudio(ctx context.Context, from stream) bool {
	isListed := func(prefix string) bool { return strings.HasPrefix(from.Codec, prefix) }
	listed := slices.ContainsFunc(s.container.copiedAudio, isListed)
	switch {
	case s.sameContainer(), listed && from.Codec != "aac_latm" && !strings.HasSuffix(from.Codec, "_planar"):
		return true
	case s.muxerIs("matroska", "nut"):
		return accepts(ctx, s.container.muxer, "-i", fileURL(s.Original.path), "-map", from.specifier(),
			"-c", "copy", "-frames", "1")
	}
	return false
}

// An audioEncoding is an encoder and a bit rate. A rate of 0 leaves it to the encoder.
type audioEncoding struct {
	encoder string
	bitRate int64
	downmix int // the channels, if they are fewer than the stream's
}

func (e audioEncoding) args(specifier string) (args []string) {
	if e.encoder != "" {
		args = []string{"-c" + specifier, e.encoder}
	}
	if e.bitRate > 0 {
		args = append(args, "-b"+specifier, strconv.FormatInt(e.bitRate, 10))
	}
	if e.downmix > 0 {
		args = append(args, "-ac"+specifier, strconv.Itoa(e.downmix))
	}
	if e.encoder == "dca" || e.encoder == "s302m" {
		args = append(args, "-strict"+specifier, "experimental")
	}
	return args
}

// chooseAudio returns the most faithful encoding. It mixes channels down only if none has room for them.
func (s *sink) chooseAudio(ctx context.Context, from stream, asked audioChoices) audioEncoding {
	userRate := asked.rate != ""
	channels, err := strconv.Atoi(asked.channels)
	if err != nil {
		channels = from.Channels
	}
	var all []audioEncoding
	switch lossless := s.isLossless(from); {
	case lossless && !userRate:
		for _, encoder := range s.losslessEncoders(ctx, from) {
			all = append(all, audioEncoding{encoder: encoder})
		}
	case !lossless && (s.holdsAudio(ctx, from) || from.Codec == "aac_latm"):
		encoder := cmp.Or(preferredAudioEncoders[from.Codec], s.codecs.encoderFor(from.Codec))
		if !userRate && channels == from.Channels {
			all = append(all, audioEncoding{encoder: encoder, bitRate: s.bitRateOf(ctx, from)})
		}
		all = append(all, atHighRate(encoder, channels)...)
	}
	usual := s.codecs.installed(s.container.lossyAudio...)
	for _, encoder := range usual {
		all = append(all, atHighRate(encoder, channels)...)
	}
	for _, fewer := range []int{8, 6, 2} {
		for _, encoder := range usual {
			if fewer < channels {
				all = append(all, audioEncoding{encoder, highBitRate(encoder, fewer), fewer})
			}
		}
	}
	for _, e := range all {
		if userRate {
			e.bitRate = 0
		}
		if s.codecs.codecOf(e.encoder) == "" || !encodes(ctx, e, from.SampleRate, cmp.Or(e.downmix, channels)) {
			continue
		}
		if e.downmix > 0 {
			s.noteLost(from, fmt.Sprintf("%d of the %d channels", channels-e.downmix, channels))
		}
		return e
	}
	return audioEncoding{} // ffmpeg chooses, or says what is wrong
}

// atHighRate lists an encoder at a high bit rate, and then at its default for audio that cannot take so much.
func atHighRate(encoder string, channels int) []audioEncoding {
	return []audioEncoding{{encoder: encoder, bitRate: highBitRate(encoder, channels)}, {encoder: encoder}}
}

var preferredAudioEncoders = map[string]string{"opus": "libopus", "vorbis": "libvorbis", "aac_latm": "aac"}

func (s *sink) isLossless(from stream) bool {
	return s.codecs[from.Codec].lossless || from.Codec == "wavpack" || strings.HasPrefix(from.Profile, "DTS-HD MA")
}

// losslessEncoders lists those that hold every bit of a stream. A delivery container has lossless audio only
// where it had it already, since few players take that.
func (s *sink) losslessEncoders(ctx context.Context, from stream) (encoders []string) {
	if !s.container.holdsMasters() && !s.holdsAudio(ctx, from) {
		return nil
	}
	sampleFormat := strings.TrimSuffix(from.SampleFormat, "p") // planar or not
	bits := cmp.Or(from.RawBits, from.CodedBits, map[string]int{"u8": 8, "s16": 16}[sampleFormat], 32)
	pcm := map[string]string{"flt": "pcm_f32le", "dbl": "pcm_f64le"}[sampleFormat]
	compressible := pcm == "" && bits <= 24 // by FLAC, ALAC and the like
	switch {
	case s.container.muxer == "mxf" && bits > 16:
		pcm = "pcm_s24le" // its deepest
	case pcm == "":
		pcm = fmt.Sprintf("pcm_s%dle", min(max((bits+7)/8*8, 16), 32))
	}

	// The encoders of TrueHD, MLP and DTS are experimental, and the last is lossy.
	own := strings.HasPrefix(from.Codec, "pcm_") || from.Codec == "wavpack" ||
		compressible && slices.Contains([]string{"flac", "alac", "tta", "s302m"}, from.Codec)
	if own && s.container.muxer != "mxf" && s.holdsAudio(ctx, from) {
		encoders = append(encoders, from.Codec)
	}
	for _, encoder := range s.container.losslessAudio {
		if encoder == "pcm" {
			encoders = append(encoders, pcm)
		} else if compressible {
			encoders = append(encoders, encoder)
		}
	}
	return encoders
}

// bitRateOf is a lossy stream's rate. Matroska and Ogg seldom state it, so there it is measured over the cut.
func (s *sink) bitRateOf(ctx context.Context, from stream) int64 {
	rate := from.BitRate
	if rate == 0 {
		const longest = 120 // seconds
		start, length := s.cut()
		interval := fmt.Sprintf("%f%%+%f", s.Original.start()+start, min(cmp.Or(length, longest), longest))
		all, _ := packets(ctx, s.Original.file, from.within(interval)...)
		var bytes int64
		for _, p := range all[min(1, len(all)):] {
			bytes += p.bytes
		}
		if timeBase := media.ParseRatio(from.TimeBase); len(all) > 1 && timeBase.Known() && all[len(all)-1].pts > all[0].pts {
			rate = int64(8 * float64(bytes) / (float64(all[len(all)-1].pts-all[0].pts) * timeBase.Value()))
		}
	}
	// ffmpeg writes only plain AAC, which needs twice the bits to sound the same.
	if strings.Contains(from.Profile, "HE-AAC") {
		rate *= 2
	}
	const least = 8000 // per channel; silence takes less, but encoders refuse that
	if rate < least*int64(from.Channels) {
		return highBitRate(from.Codec, from.Channels)
	}
	return rate
}

// highBitRate is one at which a second generation of loss is hard to hear. It is 0 for a codec that is not listed.
func highBitRate(encoder string, channels int) int64 {
	limits := map[string]struct{ channel, all int64 }{
		"aac": {128, 768}, "libopus": {96, 512}, "libvorbis": {96, 768}, "libmp3lame": {160, 320},
		"mp2": {192, 384}, "ac3": {192, 640}, "eac3": {192, 1024}, "wmav2": {96, 192},
	}[encoder]
	return 1000 * min(limits.channel*int64(channels), limits.all)
}

// encodes reports whether an encoding supports so many channels. Otherwise ffmpeg would downmix silently.
func encodes(ctx context.Context, e audioEncoding, sampleRate, channels int) bool {
	takesAny := strings.HasPrefix(e.encoder, "pcm_") && e.encoder != "pcm_bluray" && e.encoder != "pcm_dvd"
	if takesAny || channels <= 2 && (e.encoder == "aac" || e.encoder == "flac") {
		return true
	}
	silence := fmt.Sprintf("anullsrc=sample_rate=%d:channel_layout=%dc", cmp.Or(sampleRate, 48000), channels)
	args := []string{"-filter_complex", silence, "-t", "0.1", "-ac", strconv.Itoa(channels)}
	return accepts(ctx, "null", append(args, e.args(":a")...)...)
}
