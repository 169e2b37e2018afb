package bench

import (
	"encoding/xml"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestStat(t *testing.T) {
	s := Stat{samples: []float64{5, 1, 4, 2, 3}}
	s.summarize()
	if s.Median != 3 || s.P95 != 4.8 || s.Spread != 2./3 {
		t.Errorf("got %+v", s)
	}
}

// Both sides get noise of up to 50%, and one frame in ten takes five times as long.
func TestTheGateIgnoresNoiseButNotASlowdown(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	times := func(mean float64) []float64 {
		all := make([]float64, 30)
		for i := range all {
			all[i] = mean * (1 + random.Float64()/2)
			if random.IntN(10) == 0 {
				all[i] *= 5
			}
		}
		return all
	}
	falseAlarms, caught := 0, 0
	for range 2000 {
		if pairedRatio(times(1), times(1)).Low > 1 {
			falseAlarms++
		}
		if pairedRatio(times(2), times(1)).Low > 1.1 {
			caught++
		}
	}
	if falseAlarms > 4 || caught < 1800 {
		t.Errorf("of 2000 runs, %d false alarms and %d slowdowns caught", falseAlarms, caught)
	}
}

func TestNamesStayTextInAChart(t *testing.T) {
	const name = `</text><script>&"`
	var svg strings.Builder
	field := []*Result{{Label: name, Times: &Times{Steps: []Row{{Name: name}}}}, {Error: name}}
	if err := (&Report{fields: [][]*Result{field}}).SVG(&svg); err != nil {
		t.Fatal(err)
	}
	var chart struct {
		Text   []string `xml:"text"`
		Titles []string `xml:"rect>title"`
	}
	err := xml.Unmarshal([]byte(svg.String()), &chart)
	if err != nil || !slices.Contains(chart.Text, name+" at 0x0") || !slices.Contains(chart.Text, name) ||
		!slices.Contains(chart.Titles, name+": 0.000 ms") {
		t.Errorf("got %+v, %v", chart, err)
	}
}
