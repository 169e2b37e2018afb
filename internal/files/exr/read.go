package exr

import (
	"image"
	"slices"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/files/exr/compress"
	"github.com/vkfx/vkfx/internal/pixel"
)

// readPlan lists the chunks that hold the wanted channels of a file.
type readPlan struct {
	*file
	parts []partPlan
	// planes has the channels that are needed whole. Others go to frames chunk by chunk.
	planes map[*channel]*plane
}

type partPlan struct {
	*part
	wanted []bool // by channel
	chunks []chunk
}

// route takes one channel to one component of a frame.
type route struct {
	from      *channel
	to        *pixel.Frame
	component int
}

// plan finds the chunks to read and applies the limits, before any pixel is allocated.
func (f *file) plan(sel *selection, keepChannels bool) (*readPlan, error) {
	color := sel.color()
	inOtherWindow := func(c *channel) bool { return c.part.data != color[0].part.data }
	if sel.hasChroma() && (sel.rgba[0].Sampling != fullSampling || slices.ContainsFunc(color, inOtherWindow)) {
		return nil, codec.Errorf("the EXR file's chroma has no luminance for each of its pixels")
	}
	r := &readPlan{file: f, planes: map[*channel]*plane{}}
	var shown image.Point
	var stored, raw int64
	for _, p := range f.parts {
		job, area := partPlan{part: p, wanted: make([]bool, len(p.channels))}, f.display
		for i, c := range p.channels {
			isColor := slices.Contains(color, c)
			selected := isColor || c == sel.data || slices.Contains(sel.motion[:], c)
			kept := keepChannels && !isColor && !p.isVerbatim()
			job.wanted[i] = selected || kept
			size := c.Grid(p.data.Intersect(f.display)).Size()
			if selected && codec.Area(size) > codec.Area(shown) {
				shown = size
			}
			if kept || selected && c.Sampling != fullSampling || isColor && sel.hasChroma() {
				r.planes[c], area = &plane{Channel: c.Channel, grid: c.Grid(p.data)}, p.data
				raw += r.planes[c].bytes()
			}
		}
		if !slices.Contains(job.wanted, true) {
			continue
		}
		var err error
		if job.chunks, err = f.findChunks(p, area); err != nil {
			return nil, err
		}
		for _, c := range job.chunks {
			stored += int64(c.stored)
		}
		r.parts = append(r.parts, job)
	}
	if err := checkProportion(f.display.Size(), shown, stored); err != nil {
		return nil, err
	}
	return r, checkExpansion(stored, raw)
}

func (r *readPlan) read(routes []route) error {
	for _, p := range r.planes {
		p.pix = make([]byte, p.bytes())
	}
	for _, p := range r.parts {
		direct := slices.DeleteFunc(slices.Clone(routes), func(to route) bool {
			return to.from.part != p.part || to.from.Sampling != fullSampling
		})
		if err := r.readPart(p, direct); err != nil {
			return err
		}
	}
	for _, to := range routes {
		if to.from.Sampling != fullSampling {
			to.upsample(r.planes[to.from], r.display)
		}
	}
	return nil
}

func (r *readPlan) readPart(p partPlan, routes []route) error {
	largest := 0
	for _, c := range p.chunks {
		largest = max(largest, c.raw)
	}
	return forEachChunk(len(p.chunks), largest, func(w *worker, i int) error {
		c := p.chunks[i]
		w.stored = slices.Grow(w.stored[:0], c.stored)[:c.stored]
		if c.stored > 0 {
			if err := r.readAt(w.stored, uint64(c.offset)); err != nil {
				return err
			}
		}
		planes, ok := w.decoder.Decode(p.method, w.stored, compress.Block{Channels: p.stored, Rect: c.rect}, p.wanted)
		if !ok {
			return damagedChunk(c.rect, "are not valid "+p.method.String()+" data")
		}
		for i, rows := range planes {
			if whole := r.planes[p.channels[i]]; whole != nil {
				whole.set(c.rect, rows)
			}
		}
		shown := c.rect.Intersect(r.display)
		// Row by row, so that a pixel's components meet in the cache.
		for y := shown.Min.Y; y < shown.Max.Y; y++ {
			for _, to := range routes {
				size := to.from.Type.Bytes()
				row := planes[to.from.index][y-c.rect.Min.Y][(shown.Min.X-c.rect.Min.X)*size:][:shown.Dx()*size]
				to.place(image.Pt(shown.Min.X, y).Sub(r.display.Min), row)
			}
		}
		return nil
	})
}

// place puts a row of the channel's samples in the frame, from a pixel on.
func (r route) place(at image.Point, row []byte) {
	step, size := codec.PixelBytes(*r.to), sampleType(r.to.Format).Bytes()
	scatter(codec.Row(*r.to, at.Y)[at.X*step+r.component*size:], step, row, r.from.Type)
}

// upsample repeats each sample of a subsampled channel over its cell.
func (r route) upsample(p *plane, display image.Rectangle) {
	data, size := r.from.part.data, p.Type.Bytes()
	shown := data.Intersect(display)
	row := make([]byte, shown.Dx()*size)
	for y := shown.Min.Y; y < shown.Max.Y; y++ {
		from := p.row(p.grid.Min.Y + (y-data.Min.Y)/p.Sampling.Y)
		for x := range shown.Dx() {
			copy(row[x*size:][:size], from[(shown.Min.X+x-data.Min.X)/p.Sampling.X*size:])
		}
		r.place(image.Pt(shown.Min.X, y).Sub(display.Min), row)
	}
}

// DWA can describe far more in a byte than the other codecs. Past the samples of
// an empty 8K frame, it is allowed no more than ZIP could hold.
const (
	freeBytes      = 640 << 20
	bytesPerStored = 1032
)

func checkExpansion(stored, raw int64) error {
	if raw > freeBytes+bytesPerStored*stored {
		return codec.Errorf("the EXR file has %d bytes of samples, too many for the %d bytes that they are stored in",
			raw, stored)
	}
	return nil
}

// checkProportion refuses a picture that is almost all border. shown is the size of the
// pixels that have data, and stored is their bytes in the file.
func checkProportion(size, shown image.Point, stored int64) error {
	switch {
	case codec.OutOfProportion(codec.Area(size), codec.Area(shown)):
		return codec.Errorf("the image is %dx%d, too large for the %dx%d pixels that it has data for",
			size.X, size.Y, shown.X, shown.Y)
	case codec.OutOfProportion(codec.Area(size), stored*bytesPerStored/2):
		return codec.Errorf("the image is %dx%d, too large for the %d bytes that it is stored in",
			size.X, size.Y, stored)
	}
	return nil
}
