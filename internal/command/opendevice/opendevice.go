// Package opendevice opens the device that a command runs on.
package opendevice

import (
	"context"
	"log/slog"
	"sync/atomic"

	"github.com/vkfx/vkfx/device"
)

// Open reports the warnings of opening, such as that a slower device stands in for one that failed.
// Those that come later cost only a little time, and are left out.
func Open(o device.Options, report func(message string)) (*device.Device, error) {
	log := &openingLog{report: report}
	defer log.opened.Store(true)
	o.Logger = slog.New(log)
	return device.Open(o)
}

type openingLog struct {
	report func(message string)
	opened atomic.Bool
}

func (l *openingLog) Enabled(_ context.Context, level slog.Level) bool {
	return level == slog.LevelWarn && !l.opened.Load()
}

func (l *openingLog) Handle(_ context.Context, r slog.Record) error {
	l.report("warning: " + r.Message)
	return nil
}

func (l *openingLog) WithAttrs([]slog.Attr) slog.Handler { return l }
func (l *openingLog) WithGroup(string) slog.Handler      { return l }
