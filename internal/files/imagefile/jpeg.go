package imagefile

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"image"
	"io"
	"iter"

	"github.com/kovidgoyal/imaging/jpeg"
)

func readJPEG(src *source, _ image.Config) (stored, error) {
	// Unlike the standard library's, this decoder takes every chroma subsampling.
	img, err := jpeg.Decode(src)
	if err != nil {
		return stored{}, err
	}
	const app1, app2 = 0xe1, 0xe2
	file := stored{image: img}
	var profile [256][]byte // by the sequence number that leads each part
	for marker, data := range jpegSegments(bufio.NewReader(src.rewind())) {
		if marker == app1 && file.turn == 0 && bytes.HasPrefix(data, []byte(exifPrefix)) {
			file.turn = exifOrientation(data)
		}
		if part, ok := bytes.CutPrefix(data, []byte("ICC_PROFILE\x00")); ok && marker == app2 && len(part) > 2 {
			profile[part[0]] = part[2:]
		}
	}
	file.profile = bytes.Join(profile[:], nil)
	return file, nil
}

// jpegSegments yields each marker and payload before the first scan. Like a
// viewer, it steps over stray bytes and padding between them.
func jpegSegments(r *bufio.Reader) iter.Seq2[byte, []byte] {
	const firstRestart, startOfImage, startOfScan = 0xd0, 0xd8, 0xda
	return func(yield func(byte, []byte) bool) {
		for afterFF := false; ; {
			marker, err := r.ReadByte()
			if err != nil || afterFF && marker == startOfScan {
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
