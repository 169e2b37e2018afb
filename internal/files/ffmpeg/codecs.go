package ffmpeg

import (
	"context"
	"os"
	"regexp"
	"slices"
	"strings"
)

// This file asks the installed ffmpeg what it can do, since that differs between versions and builds.

// A codec is a row of "ffmpeg -codecs".
type codec struct {
	intra    bool     // whether every frame is a key frame
	lossless bool     // whether it has no lossy mode
	encoders []string // ffmpeg's first choice first
}

// isForEditing reports whether the codec is one that masters and intermediates are kept in.
func (c codec) isForEditing() bool { return c.intra || c.lossless }

// codecs are indexed by name.
type codecs map[string]codec

var (
	codecRow    = regexp.MustCompile(`(?m)^ [D.]([E.])[VAS]([I.])([L.][S.]) (\w+) (.*)$`)
	encoderList = regexp.MustCompile(`\(encoders: ([^)]*)\)`)
)

func listCodecs(ctx context.Context) (codecs, error) {
	text, err := output(ctx, "ffmpeg", "-codecs")
	all := codecs{}
	for _, row := range codecRow.FindAllStringSubmatch(text, -1) {
		name := row[4]
		c := codec{intra: row[2] == "I", lossless: row[3] == ".S"}
		if list := encoderList.FindStringSubmatch(row[5]); list != nil {
			c.encoders = strings.Fields(list[1])
		} else if row[1] == "E" {
			c.encoders = []string{name}
		}
		all[name] = c
	}
	return all, err
}

// codecOf returns the name of the codec that an encoder writes, or nothing if it is not installed.
func (all codecs) codecOf(encoder string) string {
	for name, c := range all {
		if slices.Contains(c.encoders, encoder) {
			return name
		}
	}
	return ""
}

// isIntermediate reports whether an encoder writes an editing codec. CineForm is one, though ffmpeg does not say so.
func (all codecs) isIntermediate(encoder string) bool {
	codec := all.codecOf(encoder)
	return all[codec].isForEditing() || codec == "cfhd"
}

// installed returns those of the encoders that ffmpeg has.
func (all codecs) installed(encoders ...string) []string {
	return slices.DeleteFunc(slices.Clone(encoders), func(name string) bool { return all.codecOf(name) == "" })
}

// encoderFor returns the encoder that ffmpeg takes for a name, which may be a codec's, as in "-c:v hevc".
func (all codecs) encoderFor(name string) string {
	if encoders := all[name].encoders; all.codecOf(name) == "" && len(encoders) > 0 {
		return encoders[0]
	}
	return name
}

func helpFor(ctx context.Context, encoder string) (string, error) {
	return output(ctx, "ffmpeg", "-h", "encoder="+encoder)
}

// formatsOf names the pixel formats that an encoder takes. One that takes any, such as rawvideo, lists none.
func formatsOf(ctx context.Context, encoder string) ([]string, error) {
	help, err := helpFor(ctx, encoder)
	_, list, _ := strings.Cut(help, "Supported pixel formats: ")
	list, _, _ = strings.Cut(list, "\n")
	return strings.Fields(list), err
}

func takes(ctx context.Context, encoder, format string) bool {
	names, _ := formatsOf(ctx, encoder) // the encoder itself will report what is wrong
	return slices.Contains(names, format)
}

// accepts reports whether ffmpeg can write a short test output with these arguments. Muxers and encoders
// have many limits of size, rate and layout that only trying reveals.
func accepts(ctx context.Context, muxer string, args ...string) bool {
	args = slices.Concat([]string{"-nostdin", "-y"}, args, []string{"-f", muxer, fileURL(os.DevNull)})
	_, err := output(ctx, "ffmpeg", args...)
	return err == nil
}
