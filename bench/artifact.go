package main

import (
	"context"
	"fmt"
	"os/exec"
	"strconv"
	"strings"
)

// A metric is one figure of a Go benchmark's result line.
type metric struct {
	benchmark string
	value     float64
	unit      string
}

// artifact reports the verifier's own benchmark of one very large download.
func (b *bench) artifact(ctx context.Context) {
	var runs [][]metric
	attempt(ctx, b, "2 GiB artifact", &runs, func(ctx context.Context) ([]metric, error) {
		cmd := exec.CommandContext(ctx, "go", "test", "./verifier", "-run", "^$", "-bench", "BenchmarkLargeArtifact", "-benchtime", "1x")
		cmd.Dir = b.root
		output, err := cmd.CombinedOutput()
		metrics := parseMetrics(string(output))
		if err != nil || len(metrics) == 0 {
			return nil, fmt.Errorf("%s gave no result (%s):\n%s", cmd, cmd.ProcessState, output)
		}
		return metrics, nil
	})
	for _, metrics := range runs {
		b.table.section("One 2 GiB artifact")
		for _, m := range metrics {
			if m.unit == "ns/op" {
				b.table.note(m.benchmark+": time", seconds, m.value/1e9)
			} else {
				b.table.note(m.benchmark+": "+m.unit, "%.1f", m.value)
			}
		}
	}
}

// parseMetrics reads lines of the form: name, iterations, then pairs of value and unit.
func parseMetrics(output string) (metrics []metric) {
	for line := range strings.Lines(output) {
		fields := strings.Fields(line)
		for i := 2; strings.HasPrefix(line, "Benchmark") && i+1 < len(fields); i += 2 {
			if value, err := strconv.ParseFloat(fields[i], 64); err == nil {
				metrics = append(metrics, metric{strings.TrimPrefix(fields[0], "Benchmark"), value, fields[i+1]})
			}
		}
	}
	return metrics
}
