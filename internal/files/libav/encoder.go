package libav

import (
	"errors"
	"fmt"
	"image"
	"io"
	"unsafe"

	"github.com/vkfx/vkfx/internal/surface"
	"github.com/vkfx/vkfx/internal/vk"
)

// An Encoding says what an encoder is given.
type Encoding struct {
	Encoder     string
	PixelFormat string
	MultiPlanar vk.Format // of the images, or 0 for one image a plane
	Size        image.Point
	CannotCrop  bool // whether the encoder would show any padding that the device needs

	TimeBase, Rate, Aspect [2]int
	Interlaced, TopFirst   bool

	Options []Option
}

// An Option is one of a codec's, as in the ffmpeg program but without its dash.
type Option struct{ Name, Value string }

// A Packet is one coded frame. Its data lasts only for the call that is given it.
type Packet struct {
	Data []byte
	Time int64
	Key  bool
}

// An Encoder is for one goroutine at a time, except that NewSurface may be called beside the rest.
type Encoder struct {
	lib                   *library
	context, pool, packet pointer
	frameFlags            int32
	log                   *errorLog
}

// HasOption reports whether an encoder exists, and has a video option of that name.
func (d *Device) HasOption(encoder, name string) bool {
	l := d.lib
	codec := l.findEncoder(encoder)
	if codec == nil {
		return false
	}
	context := l.newContext(codec)
	defer l.freeContext(&context)
	return l.findOption(context, name, nil, l.videoEncoding, l.searchPrivate) != nil
}

// OpenEncoder fails if the device cannot do the encoding.
func (d *Device) OpenEncoder(o Encoding) (*Encoder, error) {
	l := d.lib
	codec := l.findEncoder(o.Encoder)
	if codec == nil {
		return nil, fmt.Errorf("libavcodec has no %s", o.Encoder)
	}
	opening := listen()
	defer opening.stop()
	e := &Encoder{lib: l, context: l.newContext(codec), packet: l.newPacket()}
	err := errNoMemory
	if e.context != nil && e.packet != nil {
		err = e.open(d, codec, o)
	}
	if err != nil {
		e.Close()
		return nil, fmt.Errorf("%s: %w", o.Encoder, opening.explain(err))
	}
	e.log = listen(e.context)
	return e, nil
}

func rationalOf(r [2]int) rational { return rational{int32(r[0]), int32(max(r[1], 1))} }

func (e *Encoder) open(d *Device, codec pointer, o Encoding) (err error) {
	l, c := e.lib, e.context
	if e.pool, err = d.newPool(o.PixelFormat, o.MultiPlanar, o.Size); err != nil {
		return err
	}
	*l.codecPool.of(c), *l.codecFormat.of(c) = l.refBuffer(e.pool), l.vulkanFormat
	*l.codecWidth.of(c), *l.codecHeight.of(c) = int32(o.Size.X), int32(o.Size.Y)
	*l.codecTimeBase.of(c), *l.codecRate.of(c) = rationalOf(o.TimeBase), rationalOf(o.Rate)
	*l.codecAspect.of(c) = rationalOf(o.Aspect)
	if o.Interlaced {
		e.frameFlags = l.interlaced
	}
	if o.TopFirst {
		e.frameFlags |= l.topFieldFirst
	}
	for _, option := range append(o.Options, Option{"flags", "+global_header"}) {
		if l.setOption(c, option.Name, option.Value, l.searchPrivate) < 0 {
			return fmt.Errorf("it cannot take -%s %s", option.Name, option.Value)
		}
	}
	if err := l.check(l.openCodec(c, codec, nil)); err != nil {
		return err
	}
	if coded := image.Pt(int(*l.codecCodedWidth.of(c)), int(*l.codecCodedHeight.of(c))); o.CannotCrop && coded != o.Size {
		return fmt.Errorf("it would pad the picture to %dx%d", coded.X, coded.Y)
	}
	return nil
}

// newPool makes an AVHWFramesContext as FFmpeg's hwupload does. Its images get every usage that they can have.
func (d *Device) newPool(pixelFormat string, multiPlanar vk.Format, size image.Point) (pointer, error) {
	l := d.lib
	reference := l.newPool(d.reference)
	if reference == nil {
		return nil, errNoMemory
	}
	pool := *l.bufferData.of(reference)
	*l.poolFormat.of(pool), *l.poolSamples.of(pool) = l.vulkanFormat, l.formatByName(pixelFormat)
	*l.poolWidth.of(pool), *l.poolHeight.of(pool) = int32(size.X), int32(size.Y)
	own := *l.poolVulkan.of(pool)
	l.poolImageFormats.of(own)[0] = int32(multiPlanar)
	err := l.check(l.initPool(reference))
	if err == nil && vk.ImageUsageFlags(*l.poolUsage.of(own))&vk.ImageUsageTransferDstBit == 0 {
		err = fmt.Errorf("the device cannot copy to %s images", pixelFormat)
	}
	if err != nil {
		l.unrefBuffer(&reference)
	}
	return reference, err
}

func (l *library) frameFrom(pool pointer) (*Frame, error) {
	f, err := l.frameOf(l.newFrame())
	if err != nil {
		return nil, err
	}
	if err := l.check(l.takeFromPool(pool, f.own, 0)); err != nil {
		f.Release()
		return nil, err
	}
	return f, nil
}

// NewSurface returns one for a frame that is to be encoded.
func (e *Encoder) NewSurface() (surface.Surface, error) {
	f, err := e.lib.frameFrom(e.pool)
	if err != nil {
		return nil, err
	}
	return f, nil
}

// Header returns the stream's extradata, and the FourCC that the encoder has chosen, if any.
func (e *Encoder) Header() (extradata []byte, fourCC [4]byte) {
	l := e.lib
	return unsafe.Slice(*l.codecExtradata.of(e.context), *l.codecExtradataSize.of(e.context)), *l.codecTag.of(e.context)
}

// Encode takes one of NewSurface's, which may be given again, and passes on the packets that are ready. With no
// surface it passes on all the rest.
func (e *Encoder) Encode(s surface.Surface, time int64, write func(Packet) error) error {
	l := e.lib
	if err := e.send(s, time); err != nil {
		return e.log.explain(err)
	}
	for {
		switch err := l.check(l.receivePacket(e.context, e.packet)); {
		case errors.Is(err, errAgain), errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return e.log.explain(err)
		}
		if *l.packetSize.of(e.packet) == 0 { // a hidden frame of AV1, which comes with the next
			l.unrefPacket(e.packet)
			continue
		}
		err := write(Packet{
			Data: unsafe.Slice(*l.packetData.of(e.packet), *l.packetSize.of(e.packet)),
			Time: *l.packetTime.of(e.packet), Key: *l.packetFlags.of(e.packet)&l.keyPacket != 0,
		})
		l.unrefPacket(e.packet)
		if err != nil {
			return err
		}
	}
}

func (e *Encoder) send(s surface.Surface, time int64) error {
	l, c := e.lib, e.context
	if s == nil {
		return l.check(l.sendFrame(c, nil))
	}
	f := s.(*Frame).own
	*l.frameTime.of(f) = time
	*l.frameFlags.of(f) |= e.frameFlags
	// Some codecs take their tags from each frame.
	*l.frameRange.of(f), *l.frameMatrix.of(f) = *l.codecRange.of(c), *l.codecMatrix.of(c)
	*l.framePrimaries.of(f), *l.frameTransfer.of(f) = *l.codecPrimaries.of(c), *l.codecTransfer.of(c)
	*l.frameSiting.of(f), *l.frameAspect.of(f) = *l.codecSiting.of(c), *l.codecAspect.of(c)
	return l.check(l.sendFrame(c, f))
}

// Close may be called before the encoder's surfaces are released, and again.
func (e *Encoder) Close() {
	e.log.stop()
	e.lib.freePacket(&e.packet)
	e.lib.freeContext(&e.context)
	e.lib.unrefBuffer(&e.pool)
}
