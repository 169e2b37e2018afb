package imagefile

import (
	"errors"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkfx/vkfx/internal/files/iccprofile"
	"github.com/vkfx/vkfx/internal/files/metadata"
	"github.com/vkfx/vkfx/internal/pixel"
)

// rgbProfile returns nil for a file that has none, or has one for grey or CMYK.
func (s stored) rgbProfile() (*iccprofile.Profile, error) {
	switch {
	case s.profileErr != nil:
		return nil, s.profileErr
	case !iccprofile.IsRGB(s.Profile):
		return nil, nil
	case s.inks.pix != nil:
		return nil, errOtherColors
	}
	return iccprofile.Parse(s.Profile)
}

var errOtherColors = errors.New("it is for another kind of colour than the pixels have")

// describeColor sets Color, Profile and Widened, and returns pixels that they are true of. Samples stay as
// they are stored wherever a layout can say what they mean. After an error they count as sRGB.
func (p *Picture) describeColor(pixels raster, file stored, q Request) (raster, error) {
	profile, err := file.rgbProfile()
	if file.color != (metadata.Color{}) {
		// Codes win over a profile, which is kept beside them if it agrees.
		p.Color, _ = file.color.Layout() // follow has checked them
		if profile != nil && profile.Kind == iccprofile.Exact && pixel.SameColor(profile.Color, p.Color) {
			p.Profile = profile
		}
		return pixels, nil
	}
	if err != nil {
		return pixels, err
	}
	if profile == nil {
		return pixels, convertToSRGB(pixels, file)
	}
	p.Color = profile.Color
	switch kind := profile.Kind; {
	case kind == iccprofile.Exact:
		p.Profile = profile
	case q.Overridden:
	case kind == iccprofile.LookUpTable && q.KeepLookUpTable:
		p.Profile = profile
	case kind == iccprofile.OwnCurves:
		p.Profile, p.Widened = profile, pixels.depth == 1
		return mapped(pixels, profile.FromOwnCurves(8*pixels.depth), 2), nil
	default:
		color, convert := profile.FromLookUpTable()
		p.Color, p.Widened = color, pixels.depth == 1
		return converted(pixels, convert), nil
	}
	return pixels, nil
}

// describeFloats takes only a profile's primaries, since floats are linear light whatever its curves say.
func (p *Picture) describeFloats(file stored) error {
	profile, err := file.rgbProfile()
	switch {
	case profile == nil:
		return err
	case profile.Kind != iccprofile.Exact && profile.Kind != iccprofile.OwnCurves:
		return errors.New("it is a look-up table, and floats are linear light")
	case profile.Kind == iccprofile.Exact && profile.Color.Transfer == pixel.LinearLight:
		p.Profile = profile
	}
	p.Color.Primaries = profile.Color.Primaries
	return nil
}

// withColors returns src at a depth, with the same alpha. fill sets the colours of a row.
func withColors(src raster, depth int, fill func(dst raster, to, from []byte)) raster {
	dst := newRaster(src.width, src.height, depth)
	eachRow(src.height, func(y int) {
		to, from := dst.row(y), src.row(y)
		fill(dst, to, from)
		for i := 3; i < 4*src.width; i += 4 {
			dst.set(to, i, (src.get(from, i)*dst.full()+src.full()/2)/src.full())
		}
	})
	return dst
}

// mapped returns a raster of a depth, whose colours are looked up in tables.
func mapped(src raster, tables iccprofile.Tables, depth int) raster {
	return withColors(src, depth, func(dst raster, to, from []byte) {
		for i := 0; i < 4*src.width; i += 4 {
			for c, table := range tables {
				dst.set(to, i+c, uint32(table[src.get(from, i+c)]))
			}
		}
	})
}

// converted returns a raster of 16 bits. convert takes values from 0 to 1.
func converted(src raster, convert func(mgl64.Vec3) [3]uint16) raster {
	return withColors(src, 2, func(dst raster, to, from []byte) {
		for i := 0; i < 4*src.width; i += 4 {
			var rgb mgl64.Vec3
			for c := range rgb {
				rgb[c] = float64(src.get(from, i+c)) / float64(src.full())
			}
			for c, sample := range convert(rgb) {
				dst.set(to, i+c, uint32(sample))
			}
		}
	})
}
