package libav

import (
	"errors"
	"fmt"
	"io"
	"unsafe"

	"github.com/vkfx/vkfx/internal/vk"
)

// A Decoder reads one video stream of a file. It is for one goroutine at a time.
type Decoder struct {
	lib                           *library
	file, stream, context, packet pointer
	index                         int32
	log                           *errorLog
}

// OpenDecoder opens a stream of a local file, given the name of its codec. Whether the device can decode it shows only
// in each frame's [FrameInfo.OnDevice].
func (d *Device) OpenDecoder(path string, stream int, codecName string) (*Decoder, error) {
	l := d.lib
	// The decoder that has the codec's own name is the one that can use hardware.
	codec := l.findDecoder(codecName)
	if codec == nil || !l.hasVulkan(codec) {
		return nil, fmt.Errorf("FFmpeg has no Vulkan decoder for %s", codecName)
	}
	opening := listen()
	defer opening.stop()
	v := &Decoder{lib: l, index: int32(stream), context: l.newContext(codec), packet: l.newPacket()}
	err := errNoMemory
	if v.context != nil && v.packet != nil {
		err = v.open(d, path, codec)
	}
	if err != nil {
		v.Close()
		return nil, opening.explain(err)
	}
	v.log = listen(v.file, v.context)
	return v, nil
}

func (l *library) hasVulkan(codec pointer) bool {
	for i := int32(0); l.hardwareConfig(codec, i) != nil; i++ {
		if *l.configDevice.of(l.hardwareConfig(codec, i)) == l.vulkanDevice {
			return true
		}
	}
	return false
}

func (v *Decoder) open(d *Device, path string, codec pointer) error {
	l := v.lib
	// As in the ffmpeg program, so that the streams have the same numbers.
	var options pointer
	defer l.freeDictionary(&options)
	l.setEntry(&options, "scan_all_pmts", "1", 0)
	if err := l.check(l.openFile(&v.file, "file:"+path, nil, &options)); err != nil {
		return err
	}
	if err := l.check(l.findStreams(v.file, nil)); err != nil {
		return err
	}
	for i, stream := range unsafe.Slice(*l.fileStreams.of(v.file), *l.fileStreamCount.of(v.file)) {
		if int32(i) == v.index {
			v.stream = stream
		} else {
			*l.streamDiscard.of(stream) = l.discardAll
		}
	}
	if v.stream == nil {
		return fmt.Errorf("libavformat finds no stream %d", v.index)
	}
	if err := l.check(l.applyParameters(v.context, *l.streamCodec.of(v.stream))); err != nil {
		return err
	}
	*l.codecPacketBase.of(v.context) = *l.streamTimeBase.of(v.stream)
	*l.codecDevice.of(v.context) = l.refBuffer(d.reference)
	return l.check(l.openCodec(v.context, codec, nil))
}

// TimeBase is the seconds in a unit of the stream's times.
func (v *Decoder) TimeBase() (num, den int) {
	base := *v.lib.streamTimeBase.of(v.stream)
	return int(base.num), int(base.den)
}

// SeekTo goes to the key frame at or before a time. It must be called before any frame is read.
func (v *Decoder) SeekTo(time int64) error {
	return v.lib.check(v.lib.seek(v.file, v.index, time, v.lib.seekBackward))
}

// Next returns the next frame, which the caller must release, or io.EOF. Like the ffmpeg program it goes on after
// damage, which [Decoder.Errors] then has.
func (v *Decoder) Next() (*Frame, FrameInfo, error) {
	l := v.lib
	f, err := l.frameOf(l.newFrame())
	for err == nil {
		result := l.receiveFrame(v.context, f.own)
		if result >= 0 {
			return f, v.describe(f), v.checkUsage(f)
		}
		damaged := result == l.invalidData
		if result == -again {
			result = v.feed()
			// Not every parser uses the code that is meant for this.
			damaged = result == l.invalidData || result == l.invalidValue || result == -1
		}
		if err = l.check(result); damaged {
			report(v.context, err.Error())
			err = nil
		}
	}
	if f != nil {
		f.Release()
	}
	if errors.Is(err, io.EOF) {
		return nil, FrameInfo{}, err
	}
	return nil, FrameInfo{}, v.log.explain(err)
}

// feed gives the codec its next packet, or tells it that there are no more.
func (v *Decoder) feed() int32 {
	l := v.lib
	for {
		err := l.check(l.readPacket(v.file, v.packet))
		if err != nil {
			if !errors.Is(err, io.EOF) {
				report(v.file, err.Error())
			}
			return l.sendPacket(v.context, nil)
		}
		// An empty packet only marks a skipped frame.
		if *l.packetStream.of(v.packet) == v.index && *l.packetSize.of(v.packet) > 0 {
			defer l.unrefPacket(v.packet)
			return l.sendPacket(v.context, v.packet)
		}
		l.unrefPacket(v.packet)
	}
}

func (v *Decoder) describe(f *Frame) FrameInfo {
	info, aspect := f.describe(), v.lib.guessAspect(v.file, v.stream, f.own)
	info.Aspect = [2]int{int(int32(aspect)), int(int32(aspect >> 32))}
	return info
}

// checkUsage releases a frame whose images cannot be copied from.
func (v *Decoder) checkUsage(f *Frame) error {
	l, pool := v.lib, f.pool()
	if pool == nil || vk.ImageUsageFlags(*l.poolUsage.of(*l.poolVulkan.of(pool)))&vk.ImageUsageTransferSrcBit != 0 {
		return nil
	}
	f.Release()
	return errors.New("the decoder's images cannot be copied")
}

// Errors returns the first few that FFmpeg has logged about the file or its frames.
func (v *Decoder) Errors() []string { return v.log.read() }

// Close may be called before the decoder's frames are released.
func (v *Decoder) Close() {
	v.log.stop()
	v.lib.freePacket(&v.packet)
	v.lib.freeContext(&v.context)
	v.lib.closeFile(&v.file)
}
