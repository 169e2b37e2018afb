package ffmpeg

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/vkfx/vkfx/internal/files/metadata"
)

// masteringData is the part of ffprobe's side data that is about HDR.
type masteringData struct {
	RedX    number  `json:"red_x"`
	RedY    number  `json:"red_y"`
	GreenX  number  `json:"green_x"`
	GreenY  number  `json:"green_y"`
	BlueX   number  `json:"blue_x"`
	BlueY   number  `json:"blue_y"`
	WhiteX  number  `json:"white_point_x"`
	WhiteY  number  `json:"white_point_y"`
	MinNits number  `json:"min_luminance"`
	MaxNits number  `json:"max_luminance"`
	MaxCLL  float64 `json:"max_content"`
	MaxFALL float64 `json:"max_average"`
}

// findMastering takes each part from the container, or else from the first frame.
func (s *Source) findMastering(ctx context.Context) (m metadata.Mastering) {
	add := func(all []sideData) {
		for _, d := range all {
			if !m.HasDisplay() {
				xy := func(x, y number) [2]float32 { return [2]float32{float32(x), float32(y)} }
				m.Display.Red, m.Display.Green = xy(d.RedX, d.RedY), xy(d.GreenX, d.GreenY)
				m.Display.Blue, m.Display.White = xy(d.BlueX, d.BlueY), xy(d.WhiteX, d.WhiteY)
				m.MinNits, m.MaxNits = float64(d.MinNits), float64(d.MaxNits)
			}
			if !m.HasLevels() {
				m.MaxCLL, m.MaxFALL = d.MaxCLL, d.MaxFALL
			}
		}
	}
	add(s.video.SideData)
	if !m.HasDisplay() || !m.HasLevels() {
		frames, _ := sideDataOfFirstFrames(ctx, s.file, s.video) // the decoder has just read them
		add(frames)
	}
	return m
}

// masteringElement is Matroska's Colour, from which ffmpeg takes the metadata on to the output's container.
func masteringElement(m metadata.Mastering) []byte {
	const idColour, idMaxCLL, idMaxFALL, idDisplay, firstOfDisplay = "\x55\xb0", "\x55\xbc", "\x55\xbd", "\x55\xd0", 0xd1
	var body, display []byte
	if m.HasLevels() {
		body = appendNumber(appendNumber(nil, idMaxCLL, int64(m.MaxCLL)), idMaxFALL, int64(m.MaxFALL))
	}
	var numbers []float64
	for _, xy := range m.Chromaticities() {
		numbers = append(numbers, float64(xy[0])/metadata.PerChromaticity, float64(xy[1])/metadata.PerChromaticity)
	}
	for i, v := range append(numbers, m.MaxNits, m.MinNits) {
		id := string([]byte{0x55, firstOfDisplay + byte(i)})
		display = append(display, floatElement(id, v)...)
	}
	if m.HasDisplay() {
		body = append(body, element(idDisplay, display)...)
	}
	if body == nil {
		return nil
	}
	return element(idColour, body)
}

// masteringOptions are those of the encoders that put the metadata in the bitstream.
var masteringOptions = map[string]struct{ option, display, levels string }{
	"libx265": {"-x265-params", "master-display", "max-cll"},
	"libx264": {"-x264-params", "mastering-display", "cll"},
}

// chooseMastering adds to the encoder's parameters, before any of the user's.
func (s *sink) chooseMastering() {
	m := s.source.Origin.Mastering
	names, inBitstream := masteringOptions[s.encoder]
	switch {
	case !m.HasDisplay() && !m.HasLevels():
		return
	case !inBitstream:
		s.warnUnlessContainerHoldsMastering()
		return
	}
	params := []string{optionValue(s.defaults, names.option)}
	if m.HasDisplay() {
		xy := m.Chromaticities()
		params = append(params, fmt.Sprintf("%s=G(%d,%d)B(%d,%d)R(%d,%d)WP(%d,%d)L(%.0f,%.0f)", names.display,
			xy[1][0], xy[1][1], xy[2][0], xy[2][1], xy[0][0], xy[0][1], xy[3][0], xy[3][1],
			m.MaxNits*metadata.PerNit, m.MinNits*metadata.PerNit))
	}
	if m.HasLevels() {
		params = append(params, fmt.Sprintf("%s=%.0f,%.0f", names.levels, m.MaxCLL, m.MaxFALL))
	}
	params = slices.DeleteFunc(append(params, s.usersOption(names.option)), func(p string) bool { return p == "" })
	s.Args = append(slices.Clone(s.Args), names.option, strings.Join(params, ":"))
}

func (s *sink) warnUnlessContainerHoldsMastering() {
	if !s.muxerIs("mp4", "mov", "matroska", "webm", "mxf") {
		s.warnf("%s in this container cannot carry HDR's mastering display and light levels", cmp.Or(s.encoder, "the codec"))
	}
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

const dolbyRecord = "DOVI configuration record"

// checkDynamicHDR refuses Dolby Vision that shows in false colours without its metadata, and warns of metadata
// that is dropped. That describes each frame's light, which the effects may change.
func (s *Source) checkDynamicHDR() error {
	data, profile := s.first.data, "of this profile"
	for _, d := range s.video.SideData {
		if d.Kind != dolbyRecord {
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
