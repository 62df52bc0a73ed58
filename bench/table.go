package main

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
)

// unmeasured stands for a figure whose run was skipped or failed. It carries
// through arithmetic, so no target is ever judged against a missing figure.
var unmeasured = math.NaN()

// A table collects figures and prints them as Markdown.
type table struct {
	lines [][]string
}

func figure(format string, value float64) string {
	if math.IsNaN(value) {
		return "not measured"
	}
	return fmt.Sprintf(format, value)
}

func (t *table) section(format string, args ...any) {
	t.lines = append(t.lines, []string{"**" + fmt.Sprintf(format, args...) + "**", "", "", ""})
}

// note adds a figure that has no target.
func (t *table) note(measure, format string, value float64) {
	t.lines = append(t.lines, []string{measure, figure(format, value), "", ""})
}

func (t *table) atMost(measure, format string, value, limit float64) {
	t.judge(measure, format, value, "at most", limit, value <= limit)
}

func (t *table) atLeast(measure, format string, value, limit float64) {
	t.judge(measure, format, value, "at least", limit, value >= limit)
}

func (t *table) judge(measure, format string, value float64, bound string, limit float64, met bool) {
	target, verdict := bound+" "+figure(format, limit), "**missed**"
	switch {
	case math.IsNaN(limit):
		target, verdict = "", ""
	case math.IsNaN(value):
		verdict = ""
	case met:
		verdict = "met"
	}
	t.lines = append(t.lines, []string{measure, figure(format, value), target, verdict})
}

func (t *table) print(w io.Writer) {
	fmt.Fprint(w, "| Measure | Result | Target | Verdict |\n|---|--:|--:|---|\n")
	for _, cells := range t.lines {
		fmt.Fprintf(w, "| %s |\n", strings.Join(cells, " | "))
	}
}

func median(values []float64) float64 {
	if len(values) == 0 {
		return unmeasured
	}
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// medianOf returns the median of one field of some runs.
func medianOf[T any](runs []T, field func(T) float64) float64 {
	values := make([]float64, len(runs))
	for i, run := range runs {
		values[i] = field(run)
	}
	return median(values)
}
