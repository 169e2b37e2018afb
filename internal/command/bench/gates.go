package bench

import "fmt"

// CheckSpeed fails if a chain takes over limit times as long as a rival or its baseline, beyond noise.
func (r *Report) CheckSpeed(limit float64) error {
	const message = "at %dx%d, %s takes at least %.3fx the time of %s, past the limit of %g"
	if len(r.broken) > 0 {
		return fmt.Errorf("%s has no time to compare with its baseline's", r.broken[0].name())
	}
	for _, c := range r.Comparisons {
		if c.Ratio.Low > limit {
			return fmt.Errorf(message, c.Width, c.Height, c.Label, c.Ratio.Low, c.Against, limit)
		}
	}
	for _, c := range r.Changes {
		if c.Ratio.Low > limit {
			return fmt.Errorf(message, c.Width, c.Height, c.Label, c.Ratio.Low, "its baseline", limit)
		}
	}
	return nil
}

// CheckPictures fails if a variant's or a rival's picture differs from the first one by more than so many steps.
func (r *Report) CheckPictures(tolerance float64) error {
	for _, field := range r.fields {
		if field[0].Times == nil {
			return fmt.Errorf("%s is the picture to compare with, and fails: %s", field[0].name(), field[0].Error)
		}
		results := ran(field)
		for _, result := range results[1:] {
			if result.Largest == nil {
				return fmt.Errorf("the picture of %s differs in size from that of %s", result.name(), results[0].Label)
			} else if *result.Largest > tolerance {
				return fmt.Errorf("the picture of %s differs from that of %s by %.2f steps, past the tolerance of %g",
					result.name(), results[0].Label, *result.Largest, tolerance)
			}
		}
	}
	return nil
}
