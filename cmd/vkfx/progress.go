package main

import (
	"encoding/json"
	"io"
	"time"

	"github.com/vkfx/vkfx/internal/command/apply"
)

// progressLines are what apply --json prints.
type progressLines struct {
	out             *json.Encoder
	started, latest time.Time
}

func newProgressLines(w io.Writer) *progressLines {
	return &progressLines{out: json.NewEncoder(w), started: time.Now(), latest: time.Now()}
}

type progressLine struct {
	Done    bool    `json:"done"`
	Frames  int     `json:"frames"`
	Total   int     `json:"total,omitempty"` // which may be an estimate
	Seconds float64 `json:"seconds"`
	Rate    float64 `json:"fps"`
}

type lastLine struct {
	progressLine
	Decode    float64  `json:"decode_seconds"`
	Device    float64  `json:"device_seconds"`
	Encode    float64  `json:"encode_seconds"`
	Limit     string   `json:"limit"`
	Decoder   string   `json:"decoder,omitempty"`
	Encoders  []string `json:"encoders,omitempty"`
	Uploads   int      `json:"uploads"`
	Downloads int      `json:"downloads"`
}

func lineOf(frames int, wall time.Duration) progressLine {
	return progressLine{Frames: frames, Seconds: wall.Seconds(), Rate: float64(frames) / max(wall.Seconds(), 1e-9)}
}

func (p *progressLines) advance(frames, total int) {
	if time.Since(p.latest) < time.Second {
		return
	}
	p.latest = time.Now()
	line := lineOf(frames, p.latest.Sub(p.started))
	line.Total = total
	_ = p.out.Encode(line) // a reader that has left is no reason to lose the outputs
}

func (p *progressLines) finish(s apply.Stats) {
	line := lastLine{
		lineOf(s.Frames, time.Since(p.started)), s.Decode.Seconds(), s.Device.Seconds(), s.Encode.Seconds(), limitOf(s),
		s.Decoder, s.Encoders, s.Uploads, s.Downloads,
	}
	line.Done = true
	_ = p.out.Encode(line) // as above
}
