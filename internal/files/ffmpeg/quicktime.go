package ffmpeg

import (
	"encoding/binary"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
)

// movFlags returns the one option that has all of the muxer's flags, since a second would replace it.
func (s *sink) movFlags() []string {
	if !s.isQuickTime() || s.inParts {
		return nil
	}
	flags := "+faststart"
	if s.file == nil || s.file.TempName() == s.path { // it cannot go back to write an index
		flags = "+frag_keyframe+delay_moov+default_base_moof"
	}
	if s.Original != nil && s.usesMetadataKeys() {
		flags += "+use_metadata_tags"
	}
	if s.needsColorBox() {
		flags += "+write_colr"
	}
	return []string{"-movflags", flags}
}

// turnSubtitlesOff patches a finished QuickTime or MP4 file whose subtitles were all off in the original. ffmpeg's
// muxer enables the first track of each type, whatever it is told.
func (s *sink) turnSubtitlesOff() error {
	usersChoice := slices.ContainsFunc(s.Args, func(arg string) bool { return strings.HasPrefix(arg, "-disposition") })
	allOff := s.tracks.counts["s"] > 0 && !s.tracks.defaultSubtitle
	if !s.isQuickTime() || !allOff || usersChoice || s.file == nil || s.file.TempName() == s.path {
		return nil
	}
	file, err := os.OpenFile(s.file.TempName(), os.O_RDWR, 0)
	if err != nil {
		return err
	}
	return errors.Join(disableSubtitleTracks(file), file.Close())
}

func disableSubtitleTracks(file *os.File) error {
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	for _, track := range findBoxes(file, box{0, size}, "moov", "trak") {
		headers, handlers := findBoxes(file, track, "tkhd"), findBoxes(file, track, "mdia", "hdlr")
		if len(headers) != 1 || len(handlers) != 1 {
			continue
		}
		const handlerType, lowFlags, enabled = 8, 3, 1
		kind, flags := make([]byte, 4), make([]byte, 1)
		_, errKind := file.ReadAt(kind, handlers[0].start+handlerType)
		_, errFlags := file.ReadAt(flags, headers[0].start+lowFlags)
		if err := errors.Join(errKind, errFlags); err != nil {
			return err
		}
		if !slices.Contains([]string{"sbtl", "text", "subt", "subp", "clcp"}, string(kind)) {
			continue
		}
		if _, err := file.WriteAt([]byte{flags[0] &^ enabled}, headers[0].start+lowFlags); err != nil {
			return err
		}
	}
	return nil
}

// A box is the byte range of an ISO BMFF box's contents.
type box struct{ start, end int64 }

// findBoxes returns those that a path of types leads to from a parent.
func findBoxes(file io.ReaderAt, parent box, path ...string) (found []box) {
	if len(path) == 0 {
		return []box{parent}
	}
	var head [16]byte
	for at := parent.start; at+8 <= parent.end; {
		n, _ := file.ReadAt(head[:], at) // a short read is told by n
		length, headLength := int64(binary.BigEndian.Uint32(head[:])), int64(8)
		if length == 1 {
			length, headLength = int64(binary.BigEndian.Uint64(head[8:])), 16
		}
		if int64(n) < headLength || length < headLength {
			break
		}
		if string(head[4:8]) == path[0] {
			found = append(found, findBoxes(file, box{at + headLength, at + length}, path[1:]...)...)
		}
		at += length
	}
	return found
}
