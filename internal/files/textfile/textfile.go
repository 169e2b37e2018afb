// Package textfile reads the text files that users write, as UTF-8.
package textfile

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// decoder drops a byte order mark, and ends every line with LF or CRLF.
func decoder() transform.Transformer {
	return transform.Chain(unicode.BOMOverride(transform.Nop), lineEnds{})
}

// Decode returns the text of a file that is already in memory, as [Open] gives it.
func Decode(raw []byte) string {
	text, _, _ := transform.Bytes(decoder(), raw) // it replaces what it cannot decode
	return string(text)
}

// A File is text without its byte order mark, whose lines end with LF or CRLF.
type File struct {
	io.Reader
	file fs.File
}

// Open refuses a file of more than limit bytes. Of a pipe, it reads no more than that.
func Open(path string, limit int64) (*File, error) { return OpenIn(nil, path, limit) }

// OpenRaw opens a file as it is, in a file system or with nil on the disk. The path is in the system's own form.
func OpenRaw(files fs.FS, path string) (fs.File, error) {
	if files == nil {
		return os.Open(path)
	}
	return files.Open(filepath.ToSlash(filepath.Clean(path)))
}

// OpenIn is [Open] in a file system, as for [OpenRaw].
func OpenIn(files fs.FS, path string, limit int64) (*File, error) {
	file, err := OpenRaw(files, path)
	if err != nil {
		return nil, err
	}
	if info, err := file.Stat(); err == nil && info.Size() > limit {
		file.Close()
		return nil, fmt.Errorf("%s is past the limit of %d MiB", path, limit>>20)
	}
	return &File{transform.NewReader(io.LimitReader(file, limit), decoder()), file}, nil
}

// Close closes the file.
func (f *File) Close() { f.file.Close() }

// Read returns all of a file, as [Open] gives it.
func Read(path string, limit int64) ([]byte, error) { return ReadIn(nil, path, limit) }

// ReadIn is [Read] in a file system, as for [OpenRaw].
func ReadIn(files fs.FS, path string, limit int64) ([]byte, error) {
	file, err := OpenIn(files, path, limit)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(file)
}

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
