package imagefile

import (
	"image"
	"io"
	"strings"

	"github.com/vkfx/vkfx/internal/files/ifd"
	"github.com/vkfx/vkfx/internal/files/metadata"
	"github.com/vkfx/vkfx/internal/files/tiff"
)

var tiffCodec = codec{
	name: "TIFF", extensions: []string{".tif", ".tiff"}, signatures: []string{"II*\x00", "MM\x00*", "II+\x00", "MM\x00+"},
	read: readTIFF, write: writeTIFF, bits: []int{8, 16, 32}, holdsMetadata: true,
	compressions: []string{"none", "lzw", "zip", "deflate"},
}

func readTIFF(src *source) (stored, error) {
	f, err := tiff.Open(src, src.length)
	if err != nil {
		return stored{}, err
	}
	if err := src.allow(f.Size, 0); err != nil {
		return stored{}, err
	}
	r, err := f.Decode()
	if err != nil {
		return stored{}, err
	}
	file := stored{gray: r.Gray && r.Alpha == tiff.NoAlpha, turn: orientation(f.Tags.Int(ifd.Orientation, 0)), resolution: metadata.ResolutionIn(f.Tags)}
	if r.Sample.IsFloat() {
		file.floats = r
	} else {
		file.image = raster{r.Pix, r.Stride, r.Size.X, r.Size.Y, r.Sample.Size()}.image()
		file.inks = raster{r.Inks, r.Stride, r.Size.X, r.Size.Y, r.Sample.Size()}
	}
	profile, err := f.Tags.Field(ifd.ICCProfile, metadata.MaxBlock)
	file.Profile, file.profileErr = profile.Data, err
	if src.KeepMetadata {
		xmp, err := f.Tags.Field(ifd.XMP, metadata.MaxBlock)
		file.XMP = xmp.Data
		file.warnIf(err != nil, "its XMP can't be read, so it is not kept")
		file.EXIF = metadata.EXIFOfTIFF(f.Tags)
	}
	file.coding = Coding{TIFFCompression: f.Compression(), TIFFExtras: f.Extras()}
	file.warnIf(f.Tags.HasNext, morePages)
	file.warnIf(f.HasUnnamedChannel(), "it does not say what its extra channel is, so that is left out")
	return file, nil
}

// rasterOfFloats is good for moving and comparing samples, but not for reading them.
func rasterOfFloats(r *tiff.Raster) raster {
	return raster{r.Pix, r.Stride, r.Size.X, r.Size.Y, r.Sample.Size()}
}

func (o orientation) applyToFloats(r *tiff.Raster) *tiff.Raster {
	upright := o.apply(rasterOfFloats(r))
	r.Pix, r.Stride, r.Size = upright.pix, upright.stride, image.Pt(upright.width, upright.height)
	return r
}

func writeTIFF(w io.Writer, o *output) error {
	r := tiff.Raster{Size: image.Pt(o.width, o.height), Gray: o.channels == 1, Pix: o.pix, Stride: o.stride}
	if o.depth == 2 {
		r.Sample = tiff.Uint16
	}
	if o.channels == 4 {
		r.Alpha = tiff.Unassociated
	}
	return o.encodeTIFF(w, &r)
}

var tiffCompressions = map[string]tiff.Compression{"none": tiff.None, "lzw": tiff.LZW, "zip": tiff.ZIP, "deflate": tiff.ZIP}

func (o *output) encodeTIFF(w io.Writer, r *tiff.Raster) error {
	compression, named := tiffCompressions[o.Compression]
	if !named {
		compression = o.Source.TIFFCompression
	}
	if len(o.Source.TIFFExtras) > 0 {
		o.warnings = append(o.warnings, "the input's "+strings.Join(o.Source.TIFFExtras, " and ")+" are dropped")
	}
	return tiff.Encode(w, r, tiff.Options{Compression: compression, Resolution: o.Resolution, Blocks: o.Blocks})
}
