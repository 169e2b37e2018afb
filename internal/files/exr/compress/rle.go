package compress

// expandRuns reads signed counts: -n is n literals, and n is a byte n+1 times.
func expandRuns(out, stored []byte) bool {
	for len(stored) >= 2 {
		count := int(int8(stored[0]))
		if count < 0 {
			count = -count
			if count >= len(stored) || count > len(out) {
				return false
			}
			copy(out, stored[1:1+count])
			out, stored = out[count:], stored[1+count:]
			continue
		}
		count++
		if count > len(out) {
			return false
		}
		for i := range count {
			out[i] = stored[1]
		}
		out, stored = out[count:], stored[2:]
	}
	return len(out) == 0 && len(stored) == 0
}

func appendRuns(out, data []byte) []byte {
	const (
		shortestRun  = 3 // a shorter one costs more than its literals
		longestRun   = 128
		mostLiterals = 127
	)
	for len(data) > 0 {
		if run := runLength(data, longestRun); run >= shortestRun {
			out, data = append(out, byte(run-1), data[0]), data[run:]
			continue
		}
		count := 1
		for count < min(len(data), mostLiterals) && runLength(data[count:], shortestRun) < shortestRun {
			count++
		}
		out, data = append(append(out, byte(-count)), data[:count]...), data[count:]
	}
	return out
}

// runLength counts how often the first value stands at the start, up to a limit.
func runLength[T byte | uint16](values []T, limit int) int {
	values = values[:min(len(values), limit)]
	for i, v := range values {
		if v != values[0] {
			return i
		}
	}
	return len(values)
}
