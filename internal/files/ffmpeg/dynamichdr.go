package ffmpeg

import (
	"bytes"
	"fmt"
)

// dolbyVisionData is the part of ffprobe's side data that a Dolby Vision configuration record fills.
type dolbyVisionData struct {
	DolbyProfile int `json:"dv_profile"`
	// BaseLayer is the standard that the picture follows without its metadata, such as 1 for HDR10. It is 0 for none.
	BaseLayer int `json:"dv_bl_signal_compatibility_id"`
}

// frameData is the side data that a frame has, as far as it matters here.
type frameData uint8

const (
	hasCaptions frameData = 1 << iota
	hasDolbyVision
	hasDolbyIPT // Dolby Vision whose samples are not Y'CbCr
	hasHDR10Plus
	hasHDRVivid
)

// frameDataNames are showinfo's names for side data. Its versions differ in case and wording.
var frameDataNames = []struct {
	text string
	data frameData
}{
	{"closed captions", hasCaptions}, {"dolby vision", hasDolbyVision}, {"vdr_rpu_profile=0;", hasDolbyIPT},
	{"hdr10+", hasHDR10Plus}, {"vivid", hasHDRVivid},
}

// frameDataIn reads a line of the decoder's log.
func frameDataIn(line []byte) (data frameData) {
	if !bytes.Contains(line, []byte("side data - ")) && !bytes.Contains(line, []byte("vdr_rpu_profile=")) {
		return 0
	}
	line = bytes.ToLower(line)
	for _, name := range frameDataNames {
		if bytes.Contains(line, []byte(name.text)) {
			data |= name.data
		}
	}
	return data
}

// checkDynamicHDR refuses Dolby Vision that shows in false colours without its metadata, and warns of metadata
// that is dropped. That describes each frame's light, which the effects may change.
func (s *Source) checkDynamicHDR() error {
	data, profile := s.first.data, "of this profile"
	for _, d := range s.video.SideData {
		if d.Kind != "DOVI configuration record" {
			continue
		}
		data |= hasDolbyVision
		profile = fmt.Sprintf("profile %d", d.DolbyProfile)
		// The records of the older profiles with a base layer may lack the field that names it.
		if d.DolbyProfile == 5 || d.BaseLayer == 0 && d.DolbyProfile >= 10 {
			data |= hasDolbyIPT
		}
	}
	var dropped string
	switch {
	case data&hasDolbyIPT != 0:
		return fmt.Errorf("%s: Dolby Vision %s has no Y'CbCr base layer, so its colours would be wrong: "+
			"convert it to HDR10 first, as ffmpeg's libplacebo filter can", s.path, profile)
	case data&hasDolbyVision != 0:
		dropped = "Dolby Vision"
	case data&hasHDR10Plus != 0:
		dropped = "HDR10+"
	case data&hasHDRVivid != 0:
		dropped = "HDR Vivid"
	default:
		return nil
	}
	s.warnf("its %s metadata is dropped, and the picture is read from the base layer", dropped)
	return nil
}
