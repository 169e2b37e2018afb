package passes

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/files/textfile"
)

// A Cube is the content of a .cube file. It never changes.
type Cube struct {
	path         string
	curves, cube cubePart
	table        *compute.Table // the curves' entries, then the cube's
	volume       func() (*compute.Volume, error)
}

// A cubePart is a 1D or a 3D table's size, which is 0 if it is absent, and its input range.
type cubePart struct {
	size      int
	low, high mgl32.Vec3
}

const (
	maxCurveSize = 65536
	maxCubeSize  = 129
	maxCubeBytes = 256 << 20
)

// Path returns the name that the table was read from.
func (c *Cube) Path() string { return c.path }

// ReadCube reads a .cube file in Adobe's or Resolve's dialect: a 1D table of up to
// 65536 entries, a 3D one of up to 129 a side, or both. An error names the line.
func ReadCube(path string) (*Cube, error) { return ReadCubeFS(nil, path) }

// ReadCubeFS is [ReadCube] in a file system of your own. With nil, it reads the disk.
func ReadCubeFS(files fs.FS, path string) (*Cube, error) {
	text, err := textfile.OpenIn(files, path, maxCubeBytes)
	if err != nil {
		return nil, err
	}
	defer text.Close()
	return parseCube(path, text)
}

type cubeParser struct {
	Cube
	domain  cubePart // Adobe's range, which is that of whichever table comes first
	seen    []string
	entries []mgl32.Vec3
}

func parseCube(path string, text io.Reader) (*Cube, error) {
	unit := cubePart{high: mgl32.Vec3{1, 1, 1}}
	p := cubeParser{Cube: Cube{path: path, curves: unit, cube: unit}, domain: unit}
	lines, number := bufio.NewScanner(text), 0
	for lines.Scan() {
		number++
		line, _, _ := strings.Cut(lines.Text(), "#")
		if fields := strings.Fields(line); len(fields) > 0 {
			if err := p.line(fields); err != nil {
				return nil, fmt.Errorf("%s:%d: %w", path, number, err)
			}
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, fmt.Errorf("%s:%d: the line is past the limit of 64 KiB", path, number+1)
	case err != nil:
		return nil, err
	case p.count() == 0:
		return nil, fmt.Errorf("%s:%d: there is no LUT_3D_SIZE or LUT_1D_SIZE line", path, max(number, 1))
	case len(p.entries) < p.count():
		return nil, fmt.Errorf("%s:%d: the table ends after %d of its %d entries", path, number, len(p.entries), p.count())
	}
	p.applyVideoRanges()
	p.table = compute.NewTable(p.entries)
	p.volume = sync.OnceValues(p.newVolume)
	return new(p.Cube), nil
}

// Resolve's keywords for a table that takes or gives video levels, in which black is 64
// of 1023 and white 940.
const (
	videoIn, videoOut     = "LUT_IN_VIDEO_RANGE", "LUT_OUT_VIDEO_RANGE"
	videoBlack, videoSpan = 64.0 / 1023, 876.0 / 1023
)

// applyVideoRanges moves them into the first table's range and the last one's entries.
func (p *cubeParser) applyVideoRanges() {
	full := func(v mgl32.Vec3) mgl32.Vec3 {
		return v.Sub(mgl32.Vec3{videoBlack, videoBlack, videoBlack}).Mul(1 / videoSpan)
	}
	if slices.Contains(p.seen, videoIn) {
		first := p.first()
		first.low, first.high = full(first.low), full(first.high)
	}
	last := p.entries
	if p.cube.size > 0 {
		last = last[p.curves.size:]
	}
	if slices.Contains(p.seen, videoOut) {
		for i, entry := range last {
			last[i] = full(entry)
		}
	}
}

// first returns the part that is given the picture.
func (c *Cube) first() *cubePart {
	if c.curves.size > 0 {
		return &c.curves
	}
	return &c.cube
}

func (c *Cube) count() int { return c.curves.size + c.cube.size*c.cube.size*c.cube.size }

func (p *cubeParser) line(fields []string) error {
	if !unicode.IsLetter(rune(fields[0][0])) || isNumber(fields[0]) {
		return p.entry(fields)
	}
	keyword, values := strings.ToUpper(fields[0]), fields[1:]
	switch {
	case keyword == "TITLE":
		return nil
	case len(p.entries) > 0:
		return fmt.Errorf("%q stands among the table's entries; keywords go before them", shorten(fields[0]))
	case slices.Contains(p.seen, keyword):
		return fmt.Errorf("%s is given twice", keyword)
	}
	p.seen = append(p.seen, keyword)
	switch keyword {
	case "LUT_1D_SIZE":
		return p.curves.readSize(keyword, values, maxCurveSize)
	case "LUT_3D_SIZE":
		return p.cube.readSize(keyword, values, maxCubeSize)
	case "LUT_1D_INPUT_RANGE":
		return p.curves.readRange(values)
	case "LUT_3D_INPUT_RANGE":
		return p.cube.readRange(values)
	case "DOMAIN_MIN":
		return readNumbers(p.domain.low[:], values)
	case "DOMAIN_MAX":
		return readNumbers(p.domain.high[:], values)
	case videoIn, videoOut:
		if len(values) > 0 {
			return fmt.Errorf("%s stands alone on its line", keyword)
		}
		return nil
	}
	return fmt.Errorf("%q is not a keyword of a .cube file", shorten(fields[0]))
}

func isNumber(text string) bool {
	_, err := strconv.ParseFloat(text, 64)
	return err == nil
}

func (p *cubeParser) entry(fields []string) error {
	if p.count() == 0 {
		return errors.New("LUT_3D_SIZE or LUT_1D_SIZE must come before the table")
	}
	if len(p.entries) == p.count() {
		return fmt.Errorf("the table has more than the %d entries that its size calls for", p.count())
	}
	if len(p.entries) == 0 && (slices.Contains(p.seen, "DOMAIN_MIN") || slices.Contains(p.seen, "DOMAIN_MAX")) {
		first := p.first()
		first.low, first.high = p.domain.low, p.domain.high
		if !first.rises() {
			return errors.New("the DOMAIN_MAX before this line must be above DOMAIN_MIN")
		}
	}
	p.entries = append(p.entries, mgl32.Vec3{})
	return readNumbers(p.entries[len(p.entries)-1][:], fields)
}

func (t *cubePart) readSize(keyword string, values []string, limit int) (err error) {
	if t.size, err = strconv.Atoi(strings.Join(values, " ")); err != nil || t.size < 2 || t.size > limit {
		return fmt.Errorf("%s must be a whole number from 2 to the limit of %d", keyword, limit)
	}
	return nil
}

func (t *cubePart) readRange(values []string) error {
	var ends [2]float32
	if err := readNumbers(ends[:], values); err != nil {
		return err
	}
	t.low, t.high = (mgl32.Vec3{ends[0], ends[0], ends[0]}), (mgl32.Vec3{ends[1], ends[1], ends[1]})
	if !t.rises() {
		return errors.New("the range must end above its start")
	}
	return nil
}

func (t *cubePart) rises() bool {
	span := t.high.Sub(t.low)
	return min(span[0], span[1], span[2]) > 1e-20
}

func readNumbers(into []float32, fields []string) error {
	for i, field := range fields {
		v, err := strconv.ParseFloat(field, 32)
		switch {
		case err != nil && strings.Contains(field, ","):
			return fmt.Errorf("%q has a comma: write decimal points, and separate numbers with spaces", shorten(field))
		case err != nil || !(math.Abs(v) <= 1e37):
			return fmt.Errorf("%q is not a finite number", shorten(field))
		case i < len(into):
			into[i] = float32(v)
		}
	}
	if len(fields) != len(into) {
		return fmt.Errorf("the line has %d numbers, and needs %d", len(fields), len(into))
	}
	return nil
}

// newVolume refuses a table that a texture would give other results for.
func (p *cubeParser) newVolume() (*compute.Volume, error) {
	if p.curves.size > 0 || p.cube.low != (mgl32.Vec3{}) || p.cube.high != (mgl32.Vec3{1, 1, 1}) {
		return nil, Invalidf("%s: a 3D texture needs a 3D table from 0 to 1, with no 1D one before it", p.path)
	}
	texels := make([]mgl32.Vec4, len(p.entries))
	for i, entry := range p.entries {
		texels[i] = entry.Vec4(1)
	}
	return compute.NewVolume([3]int{p.cube.size, p.cube.size, p.cube.size}, texels)
}
