package metadata

import (
	"bytes"
	"cmp"
	"errors"
	"slices"

	"github.com/vkfx/vkfx/internal/files/ifd"
)

// EXIFPrefix leads the block in a JPEG, and wrongly in some other files.
const EXIFPrefix = "Exif\x00\x00"

// FirstDirectory returns as much of an EXIF block's first IFD as can be read.
func FirstDirectory(exif []byte) ifd.Directory {
	d, _ := ifd.First(bytes.NewReader(exif), int64(len(exif)))
	return d
}

// SaysAdobeRGB reports whether a camera has marked a picture as Adobe RGB, which it does in place of a profile.
func SaysAdobeRGB(exif []byte) bool {
	const indexTag, optionFile = 1, "R03\x00"
	camera, _ := FirstDirectory(exif).Child(ifd.ExifIFD) // what can't be read says nothing
	interoperability, _ := camera.Child(ifd.InteroperabilityIFD)
	index, _ := interoperability.Field(indexTag, len(optionFile))
	return camera.Int(ifd.ColorSpace, 0) == uncalibrated && string(index.Data) == optionFile
}

// staleTags describe the old pixels, so they are never kept.
var staleTags = slices.Concat(
	// How the old pixels were stored, and where.
	[]ifd.Tag{
		ifd.BitsPerSample, ifd.Compression, ifd.PhotometricInterpretation, ifd.SamplesPerPixel, ifd.PlanarConfiguration,
		ifd.StripOffsets, ifd.RowsPerStrip, ifd.StripByteCounts, ifd.FillOrder, ifd.Predictor, ifd.ColorMap, ifd.JPEGTables,
		ifd.TileWidth, ifd.TileLength, ifd.TileOffsets, ifd.TileByteCounts, ifd.ExtraSamples, ifd.SampleFormat,
		513, 514, // JPEGInterchangeFormat and its length
		530,   // YCbCrSubSampling
		37122, // CompressedBitsPerPixel
	},
	// Their colours.
	[]ifd.Tag{
		ifd.ICCProfile,
		301, 318, 319, // TransferFunction, WhitePoint, PrimaryChromaticities
		529, 532, // YCbCrCoefficients, ReferenceBlackWhite
		ifd.InteroperabilityIFD, // which names a colour space and a size
		42240,                   // Gamma
	},
	// Positions in them.
	[]ifd.Tag{37396, 41492}, // SubjectArea, SubjectLocation
	// Private data, which holds previews in each maker's own way, and offsets that a move breaks.
	[]ifd.Tag{
		ifd.XMP,
		330,          // SubIFDs
		34377, 37724, // Photoshop's resources and layers
		37500, 50740, // MakerNote, DNGPrivateData
		59932, 59933, // Windows's padding, and how far it moved the maker note
	},
)

// rewriteEXIF builds a new block from the tags of the picture, the camera and the
// GPS. That drops the bytes that none of them owns, such as a thumbnail's.
func rewriteEXIF(block []byte, o Output) ([]byte, error) {
	first, err := ifd.First(bytes.NewReader(block), int64(len(block)))
	if len(first.Tags()) == 0 {
		return nil, cmp.Or(err, errors.New("it has no tags"))
	}
	tree := readTree(first, first.Order, len(block), isNotStale)
	describe(tree.Root, first, o)
	if camera, has := tree.Children[ifd.ExifIFD]; has {
		source, _ := first.Child(ifd.ExifIFD) // readTree has read it
		describe(camera, source, o)
	}
	if first.Has(ifd.XResolution) || o.Resolution.Known() {
		o.Resolution.Set(tree.Root)
	}
	return tree.Head(), nil
}

func isNotStale(tag ifd.Tag) bool { return !slices.Contains(staleTags, tag) }

// describe updates the tags that were copied from d to match the output.
func describe(t ifd.Table, d ifd.Directory, o Output) {
	const upright, centred = 1, 1
	for _, tag := range d.Tags() {
		switch tag {
		case ifd.Orientation:
			t.SetUints(tag, ifd.Short, upright)
		case ifd.YCbCrPositioning:
			t.SetUints(tag, ifd.Short, centred)
		case ifd.ColorSpace:
			t.SetUints(tag, ifd.Short, o.colorSpace())
		case ifd.ImageWidth, ifd.PixelXDimension:
			t.SetUints(tag, ifd.Long, o.Size.X)
		case ifd.ImageLength, ifd.PixelYDimension:
			t.SetUints(tag, ifd.Long, o.Size.Y)
		}
	}
	if d.Int(ifd.PixelXDimension, 0) != o.Size.X || d.Int(ifd.PixelYDimension, 0) != o.Size.Y {
		t.Delete(ifd.FocalPlaneXResolution, ifd.FocalPlaneYResolution, ifd.FocalPlaneResolutionUnit)
	}
}

// pageTags are those of a TIFF's page that say who made the picture, how and when. A page's other tags
// say how its pixels are stored or where they lie.
var pageTags = []ifd.Tag{
	269, 270, 285, // DocumentName, ImageDescription, PageName
	271, 272, 305, 316, // Make, Model, Software, HostComputer
	306, 315, 33432, // DateTime, Artist, Copyright
	18246, 18249, // Rating, RatingPercent
	40091, 40092, 40093, 40094, 40095, // Windows's title, comment, author, keywords and subject
}

func isPageTag(tag ifd.Tag) bool { return slices.Contains(pageTags, tag) }

// EXIFOfTIFF gathers a page's EXIF into a block, which is nil if it has none.
func EXIFOfTIFF(page ifd.Directory) []byte {
	tree := readTree(page, page.Order, MaxBlock, isPageTag)
	if tree.Root.Len() == 0 && len(tree.Children) == 0 {
		return nil
	}
	return tree.Head()
}

// EXIFTree returns the tags that a block, which may be nil, gives the page of a TIFF in some byte order.
func EXIFTree(exif []byte, order ifd.Order) ifd.Tree {
	return readTree(FirstDirectory(exif), order, len(exif), isPageTag)
}

// readTree copies the wanted tags of a first directory, and the tables of the camera and the GPS. All their
// values take at most room bytes, so that tags which share their bytes can't multiply them.
func readTree(first ifd.Directory, order ifd.Order, room int, isWanted func(ifd.Tag) bool) ifd.Tree {
	read := func(d ifd.Directory, isWanted func(ifd.Tag) bool) ifd.Table {
		t := ifd.NewTable(order)
		for _, tag := range d.Tags() {
			if tag == ifd.ExifIFD || tag == ifd.GPSIFD || !isWanted(tag) {
				continue
			}
			f, err := d.Field(tag, room)
			room -= len(f.Data)
			if err == nil && f.Type != ifd.Pointer && !HoldsPicture(f.Data) {
				t.Copy(reorderComment(f, d.Order, order), d.Order)
			}
		}
		return t
	}
	tree := ifd.Tree{Root: read(first, isWanted), Children: map[ifd.Tag]ifd.Table{}}
	for _, tag := range []ifd.Tag{ifd.ExifIFD, ifd.GPSIFD} {
		child, _ := first.Child(tag) // what can be read of it is kept
		if table := read(child, isNotStale); table.Len() > 0 {
			tree.Children[tag] = table
		}
	}
	return tree
}

// reorderComment byte-swaps a UserComment in UTF-16, whose type does not show that it has a byte order.
func reorderComment(f ifd.Field, from, to ifd.Order) ifd.Field {
	const userComment, unicode = 37510, "UNICODE\x00"
	if from == to || f.Tag != userComment || !bytes.HasPrefix(f.Data, []byte(unicode)) {
		return f
	}
	f.Data = slices.Clone(f.Data)
	for unit := range slices.Chunk(f.Data[len(unicode):], 2) {
		slices.Reverse(unit)
	}
	return f
}
