package heif

import (
	"github.com/bluenviron/mediacommon/v2/pkg/codecs/av1"
	"github.com/bluenviron/mediacommon/v2/pkg/codecs/h265"
)

// codedColours returns the codes in the primary picture's bitstream, which count where no colr box has any.
// libheif does not report them: it tags what it decodes as sRGB, or not at all.
func (f items) codedColours() (Colours, error) {
	id := f.codedPrimary()
	if configuration := f.property(id, "hvcC"); configuration != nil {
		return hevcColours(configuration)
	}
	if f.property(id, "av1C") != nil {
		return av1Colours(f.firstExtent(id))
	}
	return Colours{}, nil
}

// av1Colours reads the sequence header among a picture's OBUs.
func av1Colours(data []byte) (Colours, error) {
	var units av1.Bitstream
	laterErr := units.Unmarshal(data) // it keeps the units before a fault
	for _, unit := range units {
		if av1.OBUType(unit[0]>>3) != av1.OBUTypeSequenceHeader {
			continue
		}
		var header av1.SequenceHeader
		if err := header.Unmarshal(unit); err != nil {
			return Colours{}, err
		}
		return Colours{uint8(header.ColorConfig.ColorPrimaries), uint8(header.ColorConfig.TransferCharacteristics)}, nil
	}
	return Colours{}, laterErr
}

// hevcColours reads the sequence parameter set in an HEVCDecoderConfigurationRecord.
func hevcColours(record cursor) (Colours, error) {
	const arraysAt = 22
	record.take(arraysAt)
	for range record.number(1) {
		kind := h265.NALUType(record.number(1) & 0x3f)
		for range record.number(2) {
			unit := record.take(record.number(2))
			if kind != h265.NALUType_SPS_NUT {
				continue
			}
			var sps h265.SPS
			if err := sps.Unmarshal(unit); err != nil || sps.VUI == nil {
				return Colours{}, err
			}
			return Colours{sps.VUI.ColourPrimaries, sps.VUI.TransferCharacteristics}, nil
		}
	}
	return Colours{}, nil
}
