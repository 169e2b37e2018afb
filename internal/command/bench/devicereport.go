package bench

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/command/conform"
	"github.com/vkfx/vkfx/internal/printable"
)

// A DeviceReport says how vkfx does on a device, for a bug report. It names none of the user's files except those
// in a chain.
type DeviceReport struct {
	Version  string            `json:"vkfx"`
	System   string            `json:"system"`
	Device   device.Info       `json:"device"`
	Settings *compute.Settings `json:"settings,omitempty"`
	Checks   []string          `json:"checks"`
	Bench    *Report           `json:"bench"`
	Failure  string            `json:"failure,omitempty"`
}

// CheckAndTime checks and times a device, and shows the checks on log as they go. A wrong pixel
// does not stop it, and whatever error it returns is in the report too.
func CheckAndTime(ctx context.Context, dev *device.Device, c Config, version string, log io.Writer) (*DeviceReport, error) {
	o := c.Subjects[0].Options
	d := &DeviceReport{Version: version, System: runtime.GOOS + "/" + runtime.GOARCH, Device: dev.Info(), Settings: o.Settings}
	var checks strings.Builder
	err := conform.Check(ctx, dev, o, io.MultiWriter(log, &checks))
	d.Checks = strings.Split(strings.TrimSpace(checks.String()), "\n")
	if err == nil || errors.Is(err, conform.ErrWrong) {
		var failed error
		d.Bench, failed = Run(ctx, dev, c)
		err = cmp.Or(err, failed)
	}
	if err != nil {
		d.Failure = err.Error()
	}
	return d, err
}

// Text writes the report for a person.
func (d *DeviceReport) Text(w io.Writer) error {
	about, err := json.MarshalIndent(struct {
		Device   device.Info       `json:"device"`
		Settings *compute.Settings `json:"settings,omitempty"`
	}{d.Device, d.Settings}, "", "  ")
	if err != nil {
		return err
	}
	text := fmt.Sprintf("vkfx %s on %s\n\n%s\n\n%s\n\n", d.Version, d.System, about, strings.Join(d.Checks, "\n"))
	if d.Failure != "" {
		text += fmt.Sprintf("FAILED: %s\n\n", printable.Line(d.Failure))
	}
	if _, err := io.WriteString(w, text); err != nil || d.Bench == nil {
		return err
	}
	return d.Bench.Table(w)
}
