package hdrfile

import (
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/x448/float16"
)

// route takes one channel to one component of a raster.
type route struct {
	from      *exrChannel
	to        *Raster
	component int
}

func decodeEXR(src *source, q Request) (*Picture, error) {
	h, err := readEXRHeader(src, q.MaxSide)
	if err != nil {
		return nil, err
	}
	sel, err := selectChannels(h.channels, q)
	if err != nil {
		return nil, err
	}
	picture := &Picture{Format: EXR, Channels: channelNames(h.channels), Warnings: sel.warnings}
	if !q.Color && sel.data == nil {
		return picture, nil
	}
	size, shown := h.display.Size(), h.data.Intersect(h.display).Size()
	if outOfProportion(area(size), area(shown)) {
		return nil, fmt.Errorf("the image is %dx%d, too large for the %dx%d pixels that it has data for", size.X, size.Y, shown.X, shown.Y)
	}
	chunks, err := findChunks(src, h)
	if err != nil {
		return nil, err
	}

	var routes []route
	if q.Color {
		picture.Warnings = append(picture.Warnings, h.warnings...)
		picture.Color = newRaster(size, colorSamples(sel.rgba))
		for component, c := range sel.rgba {
			if c != nil {
				routes = append(routes, route{c, picture.Color, component})
			}
		}
	}
	if sel.data != nil {
		picture.Data = newRaster(size, GrayFloat)
		routes = append(routes, route{sel.data, picture.Data, 0})
	}
	if err := readChunks(src, h, chunks, routes); err != nil {
		return nil, err
	}
	if sel.rgba[alpha] != nil {
		picture.Color.Opaque = picture.Color.everyAlphaIsOne()
	} else if q.Color {
		picture.Color.fillAlpha()
	}
	return picture, nil
}

func colorSamples(rgba [4]*exrChannel) Samples {
	if slices.ContainsFunc(rgba[:], func(c *exrChannel) bool { return c != nil && c.kind != typeHalf }) {
		return RGBAFloat
	}
	return RGBAHalf
}

func readChunks(src *source, h *exrHeader, chunks []chunk, routes []route) error {
	var wanted []*exrChannel
	for _, r := range routes {
		if !slices.Contains(wanted, r.from) {
			wanted = append(wanted, r.from)
		}
	}
	largest := 0
	for _, c := range chunks {
		largest = max(largest, c.raw)
	}
	return forEachChunk(len(chunks), largest, func() func(int) error {
		var stored []byte
		unpack := decompressor{method: h.compression, wanted: wanted}
		return func(i int) error {
			c := chunks[i]
			stored = resized(stored, c.stored)
			if _, err := src.ReadAt(stored, c.offset); err != nil {
				return err
			}
			raw, ok := unpack.decompress(stored, c)
			if !ok {
				return damagedChunk(c.rect, "are not valid "+compressions[h.compression].name+" data")
			}
			placeChunk(h, c.rect, raw, routes)
			return nil
		}
	})
}

// placeChunk copies the part of a decompressed chunk that is in the display window.
func placeChunk(h *exrHeader, rect image.Rectangle, raw []byte, routes []route) {
	shown, width := rect.Intersect(h.display), rect.Dx()
	for y := shown.Min.Y; y < shown.Max.Y; y++ {
		line := raw[(y-rect.Min.Y)*width*h.pixelBytes:]
		for _, r := range routes {
			size, samples := r.from.kind.bytes(), r.to.Samples
			from := line[r.from.before*width+(shown.Min.X-rect.Min.X)*size:][:shown.Dx()*size]
			to := r.to.row(y - h.display.Min.Y)[(shown.Min.X-h.display.Min.X)*samples.pixelBytes()+r.component*samples.sampleBytes():]
			spread(to, samples, from, r.from.kind)
		}
	}
}

// spread converts consecutive samples into one component of consecutive pixels.
func spread(to []byte, samples Samples, from []byte, kind sampleType) {
	step := samples.pixelBytes()
	switch {
	case samples == RGBAHalf:
		for i := range len(from) / 2 {
			le.PutUint16(to[i*step:], le.Uint16(from[2*i:]))
		}
	case kind == typeHalf:
		for i := range len(from) / 2 {
			le.PutUint32(to[i*step:], math.Float32bits(float16.Frombits(le.Uint16(from[2*i:])).Float32()))
		}
	case kind == typeFloat:
		for i := range len(from) / 4 {
			le.PutUint32(to[i*step:], le.Uint32(from[4*i:]))
		}
	default:
		for i := range len(from) / 4 {
			le.PutUint32(to[i*step:], math.Float32bits(float32(le.Uint32(from[4*i:]))))
		}
	}
}
