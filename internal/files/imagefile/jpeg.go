package imagefile

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"image"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/kovidgoyal/imaging/jpeg"

	"github.com/vkfx/vkfx/internal/files/metadata"
)

var jpegCodec = codec{
	name: "JPEG", extensions: []string{".jpg", ".jpeg", ".jpe", ".jfif"}, signatures: []string{"\xff\xd8\xff"},
	read: readJPEG, write: writeJPEG, bits: []int{8}, maxSide: 1<<16 - 1, holds: blockSet{true, true, true},
}

// Markers, and how their payloads start.
const (
	baseline, progressive     = 0xc0, 0xc2
	firstRestart, startOfScan = 0xd0, 0xda
	startOfImage              = 0xd8
	app0, app1, app2          = 0xe0, 0xe1, 0xe2

	jfifPrefix    = "JFIF\x00"
	exifPrefix    = metadata.EXIFPrefix
	xmpPrefix     = "http://ns.adobe.com/xap/1.0/\x00"
	profilePrefix = "ICC_PROFILE\x00"
)

func readJPEG(src *source) (stored, error) {
	// Each block takes at least a bit.
	if _, err := src.allowHeader(jpeg.DecodeConfig, 8*64*4); err != nil {
		return stored{}, err
	}
	// Unlike the standard library's, this decoder takes every chroma subsampling.
	img, err := jpeg.Decode(src)
	if err != nil && src.ranOut && hasEveryScan(src.rewind()) {
		const endOfImage = "\xff\xd9"
		img, err = jpeg.Decode(io.MultiReader(src.rewind(), strings.NewReader(endOfImage)))
	}
	if err != nil {
		return stored{}, err
	}
	file := stored{image: img}
	if m, ok := img.(*image.CMYK); ok {
		file.inks = raster{m.Pix, m.Stride, m.Rect.Dx(), m.Rect.Dy(), 1}
	}
	var profile [256][]byte // by the sequence number that leads each part
	for marker, data := range jpegSegments(bufio.NewReader(src.rewind())) {
		if marker == startOfScan {
			break
		}
		is := func(wanted byte, prefix string, least int) (ok bool) {
			if marker == wanted && len(data) >= len(prefix)+least {
				data, ok = bytes.CutPrefix(data, []byte(prefix))
			}
			return ok
		}
		switch be := binary.BigEndian; {
		case is(app0, jfifPrefix, 7):
			file.resolution = metadata.Stated(float64(be.Uint16(data[3:])), float64(be.Uint16(data[5:])), metadata.Unit(data[2]))
		case file.EXIF == nil && is(app1, exifPrefix, 1):
			file.EXIF = data
		case file.XMP == nil && is(app1, xmpPrefix, 1):
			file.XMP = data
		case is(app2, profilePrefix, 3):
			profile[data[0]] = data[2:]
		}
	}
	file.Profile = bytes.Join(profile[:], nil)
	file.followEXIF()
	return file, nil
}

// hasEveryScan reports whether the scans that a file begins cover each coefficient to its last
// bit. One that is cut off between scans would otherwise pass for whole, though blurred.
func hasEveryScan(r io.Reader) bool {
	var done [4][64]bool
	var components []byte
	inSteps := false
	for marker, data := range jpegSegments(bufio.NewReader(r)) {
		switch {
		case marker >= baseline && marker <= progressive && len(data) > 6:
			inSteps, components = marker == progressive, nil
			for component := range slices.Chunk(data[6:min(len(data), 6+3*len(done))], 3) {
				components = append(components, component[0])
			}
		case marker == startOfScan && len(data) > 3:
			first, last, lowestBit := 0, 63, byte(0)
			if tail := data[len(data)-3:]; inSteps {
				first, last, lowestBit = int(tail[0]), min(int(tail[1]), 63), tail[2]&15
			}
			for component := range slices.Chunk(data[1:len(data)-3], 2) {
				for c, i := bytes.IndexByte(components, component[0]), first; c >= 0 && i <= last; i++ {
					done[c][i] = lowestBit == 0
				}
			}
		}
	}
	return !slices.ContainsFunc(done[:len(components)], func(c [64]bool) bool { return slices.Contains(c[:], false) })
}

// jpegSegments yields each marker and payload. Like a viewer, it steps over stray bytes
// and padding between them, and so over scans.
func jpegSegments(r *bufio.Reader) iter.Seq2[byte, []byte] {
	return func(yield func(byte, []byte) bool) {
		for afterFF := false; ; {
			marker, err := r.ReadByte()
			if err != nil {
				return
			}
			bare := marker == 0 || marker == 0xff || marker >= firstRestart && marker <= startOfImage
			if afterFF && !bare {
				var length uint16 // counts its own two bytes
				if binary.Read(r, binary.BigEndian, &length) != nil || length < 2 {
					return
				}
				data := make([]byte, length-2)
				if _, err := io.ReadFull(r, data); err != nil || !yield(marker, data) {
					return
				}
			}
			afterFF = marker == 0xff
		}
	}
}
