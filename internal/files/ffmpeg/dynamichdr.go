package ffmpeg

import (
	"bytes"
	"fmt"
)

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
var frameDataNames = map[string]frameData{
	"closed captions": hasCaptions, "dolby vision": hasDolbyVision, "vdr_rpu_profile=0;": hasDolbyIPT,
	"hdr10+": hasHDR10Plus, "vivid": hasHDRVivid,
}

// frameDataIn reads a line of the decoder's log.
func frameDataIn(line []byte) (data frameData) {
	if !bytes.Contains(line, []byte("side data - ")) && !bytes.Contains(line, []byte("vdr_rpu_profile=")) {
		return 0
	}
	line = bytes.ToLower(line)
	for name, flag := range frameDataNames {
		if bytes.Contains(line, []byte(name)) {
			data |= flag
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
	const dropped = "its %s metadata is dropped, and the picture is read from the base layer"
	switch {
	case data&hasDolbyIPT != 0:
		return fmt.Errorf("%s: Dolby Vision %s has no Y'CbCr base layer, so its colours would be wrong: "+
			"convert it to HDR10 first, as ffmpeg's libplacebo filter can", s.path, profile)
	case data&hasDolbyVision != 0:
		s.warnf(dropped, "Dolby Vision")
	case data&hasHDR10Plus != 0:
		s.warnf(dropped, "HDR10+")
	case data&hasHDRVivid != 0:
		s.warnf(dropped, "HDR Vivid")
	}
	return nil
}
