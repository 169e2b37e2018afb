package edit

import (
	"errors"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkfx/vkfx/passes"
)

const (
	mostPoints = 16
	// leastGap is how close in x a moved point may come to its neighbours.
	leastGap = 0.005
)

// Points returns those of a curve. It returns none for another field, or for a curve with keyframes.
func (f Field) Points() (points []mgl64.Vec2) {
	if f.isCurve {
		for xy := range slices.Chunk(f.param.Numbers(), 2) {
			points = append(points, mgl64.Vec2(xy))
		}
	}
	return points
}

// Samples returns the curve's values at evenly spaced x from 0 to 1, as its effect evaluates them.
func (f Field) Samples(count int) (ys []float64) {
	var xy []float32
	for _, p := range f.Points() {
		xy = append(xy, float32(p[0]), float32(p[1]))
	}
	curve := passes.PointsOf(xy...)
	for i := 0; i < count && xy != nil; i++ {
		ys = append(ys, curve.At(float64(i)/float64(count-1)))
	}
	return ys
}

// changePoints replaces the selected curve's points with a function of them.
func (s Stack) changePoints(change func([]mgl64.Vec2) ([]mgl64.Vec2, error)) (Stack, error) {
	f, ok := s.Selected()
	if !ok || !f.isCurve {
		return s, nil
	} else if f.Points() == nil {
		return s, f.keyframesError()
	}
	points, err := change(f.Points())
	if err != nil {
		return s, err
	}
	var xy []float64
	for _, p := range points {
		xy = append(xy, p[:]...)
	}
	return s.Set(f.param.Name, join(f.param, xy))
}

// rounded keeps three decimals, from 0 to 1.
func rounded(v float64) float64 { return math.Round(min(max(v, 0), 1)*1000) / 1000 }

// AddPoint gives the selected curve a point, and returns its index. If there is one at that x, it is moved instead.
func (s Stack) AddPoint(p mgl64.Vec2) (added Stack, index int, err error) {
	p = mgl64.Vec2{rounded(p[0]), rounded(p[1])}
	added, err = s.changePoints(func(points []mgl64.Vec2) ([]mgl64.Vec2, error) {
		for index < len(points) && points[index][0] < p[0]-leastGap {
			index++
		}
		switch {
		case index < len(points) && points[index][0] <= p[0]+leastGap:
			points[index][1] = p[1]
			return points, nil
		case len(points) == mostPoints:
			return nil, errors.New("a curve has at most 16 points: right-click one to remove it")
		}
		return slices.Insert(points, index, p), nil
	})
	return added, index, err
}

// MovePoint moves a point of the selected curve, as far as its neighbours allow.
func (s Stack) MovePoint(index int, to mgl64.Vec2) (Stack, error) {
	return s.changePoints(func(points []mgl64.Vec2) ([]mgl64.Vec2, error) {
		if index >= len(points) { // a reload has taken it away
			return points, nil
		}
		low, high := 0.0, 1.0
		if index > 0 {
			low = points[index-1][0] + leastGap
		}
		if index+1 < len(points) {
			high = points[index+1][0] - leastGap
		}
		if low <= high {
			points[index][0] = rounded(min(max(to[0], low), high))
		}
		points[index][1] = rounded(to[1])
		return points, nil
	})
}

// RemovePoint drops a point of the selected curve.
func (s Stack) RemovePoint(index int) (Stack, error) {
	return s.changePoints(func(points []mgl64.Vec2) ([]mgl64.Vec2, error) {
		if len(points) == 2 {
			return nil, errors.New("a curve needs two points")
		}
		return slices.Delete(points, index, index+1), nil
	})
}

// bend raises the middle of the selected curve, which is f, or lowers it.
func (s Stack) bend(f Field, by float64) (Stack, error) {
	middle := f.Samples(3)
	if middle == nil {
		return s, f.keyframesError()
	}
	bent, _, err := s.AddPoint(mgl64.Vec2{0.5, middle[1] + by})
	return bent, err
}
