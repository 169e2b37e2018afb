package imagefile

import (
	"bufio"
	"image/gif"
)

var gifCodec = codec{name: "GIF", extensions: []string{".gif"}, signatures: []string{"GIF87a", "GIF89a"}, read: readGIF}

func readGIF(src *source) (stored, error) {
	config, err := src.allowHeader(gif.DecodeConfig, 0)
	if err != nil {
		return stored{}, err
	}
	// The decoder uses a bufio.Reader as it is, leaving it after the first frame.
	r := bufio.NewReader(src)
	frame, err := gif.Decode(r)
	if err != nil {
		return stored{}, err
	}
	file := stored{image: onCanvas(frame, frame.Bounds().Min, config)}
	file.warnIf(gifFrameFollows(r), moreFrames)
	return file, nil
}

func gifFrameFollows(r *bufio.Reader) bool {
	const extension, frame = 0x21, 0x2c
	for {
		block, err := r.ReadByte()
		if err != nil || block != extension {
			return block == frame
		}
		// A label, then runs that each start with their length, up to an empty one.
		for skip := byte(1); skip != 0; {
			if _, err := r.Discard(int(skip)); err != nil {
				return false
			}
			if skip, err = r.ReadByte(); err != nil {
				return false
			}
		}
	}
}
