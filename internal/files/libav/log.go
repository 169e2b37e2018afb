package libav

import (
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/ebitengine/purego"

	"github.com/vkfx/vkfx/internal/vk"
)

// This file keeps FFmpeg's log off standard error. Its errors say more than its result codes do.

// An errorLog holds the first errors that were logged while it listened.
type errorLog struct {
	contexts []pointer // whose errors it takes; with none, it takes all
	lines    []string
}

const keptErrors = 3

var listeners struct {
	sync.Mutex
	all []*errorLog
}

func (l *library) captureLog() {
	// A va_list is passed as a pointer on every system that vkfx runs on.
	l.setLogCallback(purego.NewCallback(func(context pointer, level uintptr, format, args pointer) uintptr {
		if severity := int32(level & 0xff); severity <= l.logError { // the bits above are a colour
			var line [1024]byte
			l.formatLogLine(nil, severity, format, args, &line[0], int32(len(line)), new(int32))
			report(context, strings.TrimRight(vk.Text(line[:]), " .!\n"))
		}
		return 0
	}))
}

func report(context pointer, line string) {
	listeners.Lock()
	defer listeners.Unlock()
	for _, log := range listeners.all {
		if len(log.lines) < keptErrors && line != "" && (log.contexts == nil || slices.Contains(log.contexts, context)) {
			log.lines = append(log.lines, line)
		}
	}
}

func listen(contexts ...pointer) *errorLog {
	listeners.Lock()
	defer listeners.Unlock()
	log := &errorLog{contexts: contexts}
	listeners.all = append(listeners.all, log)
	return log
}

func (log *errorLog) stop() {
	listeners.Lock()
	defer listeners.Unlock()
	listeners.all = slices.DeleteFunc(listeners.all, func(other *errorLog) bool { return other == log })
}

func (log *errorLog) read() []string {
	listeners.Lock()
	defer listeners.Unlock()
	return slices.Clone(log.lines)
}

// explain returns the first logged error in place of err, if there are both.
func (log *errorLog) explain(err error) error {
	if lines := log.read(); err != nil && len(lines) > 0 {
		return errors.New(lines[0])
	}
	return err
}
