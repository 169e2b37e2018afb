package heif

import (
	"github.com/bluenviron/mediacommon/v2/pkg/codecs/av1"
	"github.com/bluenviron/mediacommon/v2/pkg/codecs/h265"

	"github.com/vkfx/vkfx/internal/files/metadata"
)

// bitstreamTags returns the CICP codes in the primary picture's bitstream, which apply if no colr box has any.
// libheif does not report them: it tags what it decodes as sRGB, or not at all.
func (f items) bitstreamTags() (metadata.Color, error) {
	id := f.codedPrimary()
	if configuration := f.property(id, "hvcC"); configuration != nil {
		return hevcTags(configuration)
	}
	if f.property(id, "av1C") != nil {
		return av1Tags(f.firstExtent(id))
	}
	return metadata.Color{}, nil
}

// av1Tags reads the sequence header among a picture's OBUs.
func av1Tags(data []byte) (metadata.Color, error) {
	var units av1.Bitstream
	laterErr := units.Unmarshal(data) // it keeps the units before a fault
	for _, unit := range units {
		if av1.OBUType(unit[0]>>3) != av1.OBUTypeSequenceHeader {
			continue
		}
		var header av1.SequenceHeader
		if err := header.Unmarshal(unit); err != nil {
			return metadata.Color{}, err
		}
		return cicp(uint8(header.ColorConfig.ColorPrimaries), uint8(header.ColorConfig.TransferCharacteristics)), nil
	}
	return metadata.Color{}, laterErr
}

// hevcTags reads the sequence parameter set in an HEVCDecoderConfigurationRecord.
func hevcTags(record cursor) (metadata.Color, error) {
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
				return metadata.Color{}, err
			}
			return cicp(sps.VUI.ColourPrimaries, sps.VUI.TransferCharacteristics), nil
		}
	}
	return metadata.Color{}, nil
}
