package textfile

import "golang.org/x/text/transform"

// lineEnds turns each lone CR into LF. GLSL counts one as the end of a line, and classic Mac OS wrote them.
type lineEnds struct{ transform.NopResetter }

func (lineEnds) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	count := copy(dst, src)
	for i, b := range src[:count] {
		isLast := i == len(src)-1
		switch {
		case b != '\r':
		case isLast && !atEOF:
			return i, i, transform.ErrShortSrc // an LF may yet follow
		case isLast || src[i+1] != '\n':
			dst[i] = '\n'
		}
	}
	if count < len(src) {
		return count, count, transform.ErrShortDst
	}
	return count, count, nil
}
