package gpu

import (
	"fmt"
	"time"
	"unsafe"

	"github.com/vkfx/vkfx/internal/vk"
)

// A Timer measures the spans between marks in one recording, on the device's
// clock. It is for one goroutine at a time.
type Timer struct {
	object
	pool   vk.QueryPool
	stamps []uint64
	marks  int
}

// NewTimer makes a timer with room for the given number of spans.
func (d *Device) NewTimer(spans int) (*Timer, error) {
	t := &Timer{stamps: make([]uint64, spans+1)}
	build := func() error {
		if !d.HasTimestamps() {
			return fmt.Errorf("timestamps are %w", ErrUnsupported)
		}
		return d.check(d.api.CreateQueryPool(d.handle, &vk.QueryPoolCreateInfo{
			SType: vk.StructureTypeQueryPoolCreateInfo, QueryType: vk.QueryTypeTimestamp, QueryCount: uint32(len(t.stamps)),
		}, &t.pool))
	}
	if err := d.create(&t.object, build, func() { d.api.DestroyQueryPool(d.handle, t.pool) }); err != nil {
		return nil, err
	}
	return t, nil
}

// StartTimer clears t and begins its first span.
func (c *Commands) StartTimer(t *Timer) {
	c.dev.api.CmdResetQueryPool(c.handle, t.pool, 0, uint32(len(t.stamps)))
	t.marks = 0
	c.Mark(t)
}

// Mark ends a span, and begins the next, when all earlier work has finished.
// Dispatches with no barrier between them overlap, so their times do not separate.
func (c *Commands) Mark(t *Timer) {
	c.dev.api.CmdWriteTimestamp(c.handle, vk.PipelineStageBottomOfPipeBit, t.pool, uint32(t.marks))
	t.marks++
}

// Spans appends the spans of the timer's last recording to dst. Call it once
// that recording has finished. It never blocks.
func (t *Timer) Spans(dst []time.Duration) ([]time.Duration, error) {
	if err := t.usable(); err != nil || t.marks == 0 {
		return dst, err
	}
	d := t.dev
	err := d.api.GetQueryPoolResults(d.handle, t.pool, 0, uint32(t.marks), uintptr(8*t.marks),
		unsafe.Pointer(&t.stamps[0]), 8, vk.QueryResult64Bit)
	if err != nil {
		return dst, d.check(err)
	}
	for i := 1; i < t.marks; i++ {
		elapsed := ticks(t.stamps[i-1], t.stamps[i], d.families[d.family].TimestampValidBits)
		dst = append(dst, time.Duration(float64(elapsed)*float64(d.Properties.Limits.TimestampPeriod)))
	}
	return dst, nil
}

// ticks is end less start on a counter that wraps after the given bits.
func ticks(start, end uint64, bits uint32) uint64 { return (end - start) & (1<<bits - 1) }

// Close frees the timer, which no unfinished work may still use.
func (t *Timer) Close() {
	if t != nil {
		t.close()
	}
}
