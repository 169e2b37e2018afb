package ffmpeg

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
)

var (
	// personalKey matches what phones write: the location, the model and the like.
	personalKey = regexp.MustCompile(`(?i)^(com\.\w+\.|location(-\w+)?$)`)
	// staleKey matches what describes a track's old encoding.
	staleKey = regexp.MustCompile(`(?i)^(encoder|vendor_id|handler_name|alpha_mode|stereo_mode|rotate|variant_bitrate|` +
		`(duration|bps|number_of_\w+|_statistics_\w+)(-\w+)?)$`)
)

// fileMetadata returns the options that drop or keep the file's personal keys, and give it its timecode.
func (s *sink) fileMetadata() (args []string) {
	for _, key := range slices.Sorted(maps.Keys(s.Original.probe.Format.Tags)) {
		if personalKey.MatchString(key) && !s.KeepMetadata {
			args = append(args, "-metadata", key+"=")
		}
	}
	// QuickTime stores the timecode with the video track, and MXF and DV with the file.
	o := s.Original
	if code := o.probe.Format.Tags.get("timecode"); code != "" || !s.isQuickTime() && s.container.muxer != "matroska" {
		args = append(args, "-metadata", "timecode="+s.cutTimecode(cmp.Or(code, o.video.Metadata.get("timecode"))))
	}
	return args
}

// usesMetadataKeys reports whether a QuickTime file needs use_metadata_tags, to keep a phone's keys. It gets that flag
// only then, since it moves the title from where players look for it.
func (s *sink) usesMetadataKeys() bool {
	keys := slices.Collect(maps.Keys(s.Original.probe.Format.Tags))
	return s.isQuickTime() && s.KeepMetadata &&
		slices.ContainsFunc(keys, func(key string) bool { return personalKey.MatchString(key) && strings.Contains(key, ".") })
}

// trackMetadata returns the options that keep the video track's metadata. Mapping it would
// stop the other tracks' from being copied.
func (s *sink) trackMetadata() (args []string) {
	o := s.Original
	kept := metadataTags{}
	for key, value := range o.video.Metadata {
		if !staleKey.MatchString(key) && (s.KeepMetadata || !personalKey.MatchString(key)) {
			kept[key] = value
		}
	}
	// ffmpeg writes a timecode track anew, with the reel that the video names.
	for _, other := range o.probe.Streams {
		if reel := other.Metadata.get("reel_name"); other.CodecTag == "tmcd" && reel != "" {
			kept["reel_name"] = reel
		}
	}
	for _, key := range slices.Sorted(maps.Keys(kept)) {
		if strings.EqualFold(key, "timecode") {
			kept[key] = s.cutTimecode(kept[key])
		}
		args = append(args, "-metadata:s:v:0", key+"="+kept[key])
	}
	return args
}
