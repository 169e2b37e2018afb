package ffmpeg

import (
	"slices"
	"strconv"
	"strings"
)

// This file reads the user's output options, which override vkfx's choices.

// optionValue returns the value of the last of the options that the user's arguments give.
func optionValue(args []string, options ...string) (value string) {
	for i := 1; i < len(args); i++ {
		if slices.Contains(options, args[i-1]) {
			value = args[i]
		}
	}
	return value
}

func (s *sink) usersOption(options ...string) string { return optionValue(s.Args, options...) }

// forVideo returns the options with each stream specifier that matches the video.
func forVideo(options ...string) (spellings []string) {
	for _, option := range options {
		spellings = append(spellings, option, option+":v", option+":v:0", option+":0")
	}
	return spellings
}

var (
	videoCodecOptions  = forVideo("-c", "-codec", "-vcodec")
	videoFilterOptions = []string{"-vf", "-filter:v", "-filter:v:0"}
	pixelFormatOptions = forVideo("-pix_fmt")
	profileOptions     = forVideo("-profile", "-vprofile")

	// rateOptions choose an encoder's rate control. An encoder that is given a constant quality ignores a bit rate, so
	// the default quality is left out when the user gives any of these.
	rateOptions = forVideo("-b", "-vb", "-q", "-qscale", "-qp", "-qp_i", "-qp_p", "-cq", "-global_quality",
		"-rc", "-rc_mode", "-rate_control", "-bitrate_mode", "-lossless")

	// x26xOptions exist only for x264 and x265, so giving one selects those encoders.
	x26xOptions = forVideo("-crf", "-qp", "-preset", "-tune", "-maxrate", "-x264-params", "-x264opts", "-x265-params")

	audioFilterOptions = []string{"-af", "-filter:a"}
)

// audioChoices are what the user's options ask of one track of audio. Each may be empty.
type audioChoices struct{ encoder, rate, channels, sampleRate string }

// audioChoicesFor reads the options for all tracks, and those for the output's track of that number.
func audioChoicesFor(args []string, track int) audioChoices {
	spelled := func(options ...string) (spellings []string) {
		for _, option := range options {
			spellings = append(spellings, option+":a", option+":a:"+strconv.Itoa(track))
		}
		return spellings
	}
	return audioChoices{
		encoder:    optionValue(args, append(spelled("-c", "-codec"), "-acodec")...),
		rate:       optionValue(args, append(spelled("-b", "-q"), "-ab", "-aq")...),
		channels:   optionValue(args, append(spelled("-ac"), "-ac")...),
		sampleRate: optionValue(args, append(spelled("-ar"), "-ar")...),
	}
}

// without returns args less the options and their values.
func without(args []string, options ...string) (rest []string) {
	for i := 0; i < len(args); i++ {
		if slices.Contains(options, args[i]) && i+1 < len(args) {
			i++
		} else {
			rest = append(rest, args[i])
		}
	}
	return rest
}

// asksForLossless reports whether the user has turned an encoder's quantizer off.
func asksForLossless(args []string) bool {
	return optionValue(args, forVideo("-qp", "-crf")...) == "0" ||
		optionValue(args, forVideo("-lossless")...) == "1" ||
		strings.Contains(optionValue(args, "-x265-params"), "lossless=1")
}

// forFirstVideo narrows the options for all video streams to the first, so that they do not apply to cover art.
func forFirstVideo(args []string) []string {
	args = slices.Clone(args)
	for i, arg := range args {
		switch {
		case arg == "-vframes":
			args[i] = "-frames:v:0"
		case arg == "-vtag":
			args[i] = "-tag:v:0"
		case arg == "-r" || arg == "-s" || arg == "-aspect":
			args[i] = arg + ":v:0"
		case strings.HasPrefix(arg, "-") && strings.HasSuffix(arg, ":v"):
			args[i] = arg + ":0"
		}
	}
	return args
}

// chainFilters joins the filters that are not empty.
func chainFilters(filters ...string) string {
	return strings.Join(slices.DeleteFunc(filters, func(f string) bool { return f == "" }), ",")
}
