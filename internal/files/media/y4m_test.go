package media

import (
	"bytes"
	"context"
	"errors"
	"io"
	"testing"

	"github.com/vkfx/vkfx/internal/pixel"
)

// copyY4M returns the frames that could be read, as a stream, and why no more could.
func copyY4M(t *testing.T, stream []byte) ([]byte, error) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	in, err := OpenInput(ctx, Stdio, bytes.NewReader(stream))
	if err != nil {
		t.Fatal(err)
	}
	source, err := NewY4MSource(in)
	if err != nil {
		return nil, err
	}
	info := source.Info()
	if info.Bytes() > 1<<20 {
		return nil, errors.New("too large to try")
	}
	var out bytes.Buffer
	sink, err := NewY4MSink(Stdio, &out, info, 0)
	if err != nil {
		return nil, err
	}
	frame := pixel.NewFrame(info.Layout)
	if frame.Planes[0].Pix == nil {
		t.Fatalf("the header gave a layout that no frame can have: %+v", info.Layout)
	}
	for {
		stamp, err := source.Read(ctx, &frame)
		if err != nil {
			sink.Discard(ctx)
			return out.Bytes(), err
		}
		if err := sink.Write(ctx, frame, stamp); err != nil {
			t.Fatal(err)
		}
	}
}

// FuzzY4M checks that what is read is written as a stream that reads the same.
func FuzzY4M(f *testing.F) {
	for _, seed := range []string{
		"YUV4MPEG2 W2 H2 F25:1 Ip A1:1 C420jpeg XYSCSS=420JPEG\nFRAME\nabcdefFRAME Ib\nghijkl",
		"YUV4MPEG2 W3 H1 C422p10 XCOLORRANGE=FULL\nFRAME\nabcdefghijklmn",
		"YUV4MPEG2  W+1\tH01 F0:0 Cmono XCOLORRANGE=x\r\nFRAME\naFRAME\n",
		"YUV4MPEG2 W1 H1 C444\nFRAME\nabcFRA",
		"YUV4MPEG2 W99999999999999999999 H-1 F1:0\n",
		"YUV4MPEG2 W32768 H32768 C444p16\nFRAME\n",
		"YUV4MPEG2 W H C\n",
		"YUV4MPEG2\n",
		"",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, stream []byte) {
		once, _ := copyY4M(t, stream)
		header, frames, _ := bytes.Cut(once, []byte("\n"))
		if len(once) == 0 || len(header) >= maxHeader {
			return
		}
		if _, original, _ := bytes.Cut(stream, []byte("\n")); !bytes.HasPrefix(original, frames) {
			t.Errorf("the frames changed: %q", once)
		}
		if twice, err := copyY4M(t, once); !errors.Is(err, io.EOF) || !bytes.Equal(twice, once) {
			t.Errorf("%q reads back as %q, %v", once, twice, err)
		}
	})
}
