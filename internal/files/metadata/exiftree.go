package metadata

import (
	"bytes"
	"slices"

	"github.com/vkfx/vkfx/internal/files/ifd"
)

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
