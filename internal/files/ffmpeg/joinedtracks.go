package ffmpeg

import (
	"context"
	"fmt"
	"slices"
	"strconv"
)

// joinMargin is the seconds that keep the times of joined tracks above 0.
const joinMargin = 60

// joinTracks copies the streams, without their jumps, to a file that is never committed.
func (s *sink) joinTracks(ctx context.Context, streams []stream) (path string, err error) {
	if path, err = s.scratch(".nut"); err != nil {
		return "", err
	}
	offset := joinMargin - s.Original.start()
	args := slices.Concat([]string{"-nostdin", "-y", "-copyts"}, s.deepProbe(),
		[]string{"-itsoffset", fmt.Sprintf("%.6f", offset), "-i", fileURL(s.Original.path), "-c", "copy"})
	for i, stream := range streams {
		runs := s.joins.tracks[stream.Index]
		// FFmpeg 5.1 gives the filter times in another unit than its TB, so the first tells the unit.
		second := fmt.Sprintf("round(STARTPTS/%.6f)", offset+float64(s.joins.starts[stream.Index])/mpegSecond)
		// Each filter counts the packets that it gets, so the dropping comes last.
		shift := byRun("N", runs, func(r run) string { return strconv.FormatInt(r.shift, 10) }) + fmt.Sprintf("*%s/%d", second, mpegSecond)
		drop := byRun("n", runs, func(r run) string { return map[bool]string{false: "0", true: "1"}[r.dropped] })
		args = append(args, "-map", fmt.Sprintf("0:%d", stream.Index), fmt.Sprintf("-bsf:%d", i), "setts=ts=PTS+"+shift+",noise=amount=0:drop="+drop)
	}
	_, err = output(ctx, "ffmpeg", append(args, "-f", "nut", fileURL(path))...)
	return path, err
}

// byRun is an expression that gives the value of the run that a packet's number is in. It
// halves the runs at each level, since FFmpeg limits the depth.
func byRun(number string, runs []run, value func(run) string) string {
	if len(runs) == 1 {
		return value(runs[0])
	}
	half := len(runs) / 2
	return fmt.Sprintf(`if(lt(%s\,%d)\,%s\,%s)`, number, runs[half].from, byRun(number, runs[:half], value), byRun(number, runs[half:], value))
}
