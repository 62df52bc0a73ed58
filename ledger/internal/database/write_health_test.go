package database

import (
	"testing"
	"time"
)

func TestASmallWriteThatFitsDoesNotHideAFullDisk(t *testing.T) {
	full := &Error{Problem: ErrDisk}
	var health WriteHealth
	start := time.Now()
	for _, step := range []struct {
		second  time.Duration
		err     error
		failing bool
		pause   time.Duration
	}{
		{0, &Error{Problem: ErrBusy}, false, 0},
		{1, full, true, 2},
		{2, full, true, 2},
		{4, nil, true, 2},
		{5, full, true, 4},
		{10, full, true, 8},
		{19, full, true, 16},
		{36, full, true, 30},
		{70, nil, true, 30},
		{72, nil, false, 0},
	} {
		health.note(step.err, start.Add(step.second*time.Second))
		if failing := health.failure != nil; failing != step.failing || health.pause != step.pause*time.Second {
			t.Fatalf("at second %d, failing is %t and the pause %s", step.second, failing, health.pause)
		}
	}
}
