package metadata

import (
	"bytes"
	"slices"
)

// An Attachment is something that a phone stores beside a photo. None is ever kept: it would not match the
// new pixels, and would show what was blurred away.
type Attachment string

// The attachments, by the names that a warning gives them.
const (
	GainMap      Attachment = "HDR gain map"
	DepthMap     Attachment = "depth map"
	Matte        Attachment = "portrait matte"
	MotionClip   Attachment = "video clip"
	OtherPicture Attachment = "second picture"
)

// attachmentNames are the namespaces and auxiliary image types that announce each.
var attachmentNames = []struct {
	attachment Attachment
	names      []string
}{
	{GainMap, []string{
		"urn:iso:std:iso:ts:21496:-1", "http://ns.adobe.com/hdr-gain-map/", "http://ns.apple.com/HDRGainMap/",
		":aux:hdrgainmap",
	}},
	{DepthMap, []string{
		"urn:mpeg:hevc:2015:auxid:2", "urn:mpeg:mpegB:cicp:systems:auxiliary:depth", "http://ns.apple.com/depthData/",
		"http://ns.google.com/photos/dd/1.0/depthmap",
	}},
	{Matte, []string{":aux:portraiteffectsmatte"}},
}

// AttachmentsNamedIn lists those that any of a file's blocks of metadata announce.
func AttachmentsNamedIn(blocks ...[]byte) (found []Attachment) {
	isPresent := func(name string) bool {
		return slices.ContainsFunc(blocks, func(block []byte) bool { return bytes.Contains(block, []byte(name)) })
	}
	for _, kind := range attachmentNames {
		if slices.ContainsFunc(kind.names, isPresent) {
			found = append(found, kind.attachment)
		}
	}
	return found
}

// pictureMarks are how a JPEG and a PNG start, as they are and in base 64.
var pictureMarks = []string{"\xff\xd8\xff", "\x89PNG", "/9j/4", "/9j/2", "/9j/7", "iVBORw0KGgo"}

// HoldsPicture finds a preview in a value that is not known to hold one. It would show the old pixels.
func HoldsPicture(value []byte) bool {
	const smallest = 64
	return len(value) >= smallest &&
		slices.ContainsFunc(pictureMarks, func(mark string) bool { return bytes.Contains(value, []byte(mark)) })
}
