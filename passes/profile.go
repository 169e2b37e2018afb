package passes

import "math"

// A profile is one axis of a symmetric blur: a Gaussian that is cut off at some reach from its centre. A texel
// that the reach ends in counts in part. A box is the profile with an infinite sigma.
type profile struct{ sigma, reach float64 }

// gaussianProfile has whole texels up to a radius.
func gaussianProfile(sigma float64, radius int) profile { return profile{sigma, float64(radius) + 0.5} }

func boxProfile(radius int) profile { return gaussianProfile(math.Inf(1), radius) }

// shrunk is the same blur in texels that are so many times as large.
func (p profile) shrunk(factor int) profile {
	return profile{p.sigma / float64(factor), p.reach / float64(factor)}
}

func (p profile) radius() int { return int(math.Ceil(p.reach - 0.5)) }

func (p profile) weight(distance int) float64 {
	if distance == 0 {
		return 1
	}
	x := float64(distance)
	return math.Exp(-x*x/(2*p.sigma*p.sigma)) * min(p.reach-x+0.5, 1)
}

// fill sets the weights from the centre out to the radius, so that both sides sum to 1.
func (p profile) fill(weights []float64) {
	weights, total := weights[:p.radius()+1], -1.0
	for i := range weights {
		weights[i] = p.weight(i)
		total += 2 * weights[i]
	}
	for i := range weights {
		weights[i] /= total
	}
}
