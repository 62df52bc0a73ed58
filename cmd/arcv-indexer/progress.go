package main

import (
	"context"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

const (
	barEvery = 200 * time.Millisecond
	logEvery = 10 * time.Second
	// nearHead is how many blocks behind still count as following the head, and get no bar.
	nearHead = 100
	// standstill takes the bar away from work that waits for something else, such as an artifact that no gateway has.
	standstill = 30 * time.Second
)

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// overBar writes a log line over whatever bar is on the terminal's last line. The bar draws itself again.
type overBar struct{ io.Writer }

func (o overBar) Write(line []byte) (int, error) {
	_, err := io.WriteString(o.Writer, "\r\x1b[K"+string(line))
	return len(line), err
}

// phase is what a ledger is busy with, and how far that has come. Its name is empty if nothing takes long.
type phase struct {
	name        string
	done, total int64
}

func phaseOf(s *ledger.Status) phase {
	switch {
	case s.Halted:
		return phase{}
	case s.HeadBlock == nil || s.IndexedBlock == nil:
		return phase{"reading the first blocks", 0, 1}
	case *s.IndexedBlock+nearHead < *s.HeadBlock:
		from := min(s.FromBlock, *s.IndexedBlock)
		return phase{"indexing blocks", int64(*s.IndexedBlock - from), int64(*s.HeadBlock - from)}
	case s.Counts.Verifying > 0:
		return phase{"verifying payments", s.Payments - s.Counts.Verifying, s.Payments}
	}
	return phase{}
}

// watch shows a ledger's progress until ctx ends: as a bar with the time left on a terminal, and as a log line when counts change.
func (inv *invocation) watch(ctx context.Context, l *ledger.Ledger) {
	bar := &progressBar{to: inv.stderr}
	defer bar.show(phase{})
	drawing := isTerminal(inv.stderr) && !jsonOption.value(inv)
	every := logEvery
	if drawing {
		every = barEvery
	}
	ticker := time.NewTicker(every)
	defer ticker.Stop()
	var logged lineage.Counts
	for loggedAt := time.Now(); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		status, err := ledger.Get(ctx, l, (*ledger.Snapshot).Status)
		if err != nil {
			// The work that is being watched reports a database's failure.
			continue
		}
		if drawing {
			bar.show(phaseOf(&status))
		}
		started := status.IndexedBlock != nil && status.HeadBlock != nil
		moving := status.Counts != logged || status.SecondsLeft > 0
		due := time.Since(loggedAt) >= logEvery-barEvery
		if started && bar.bar == nil && moving && due {
			logged, loggedAt = status.Counts, time.Now()
			fields := []any{
				"indexed_block", *status.IndexedBlock, "head_block", *status.HeadBlock, "datasets", status.Datasets,
				"verifying", logged.Verifying, "final", logged.Final, "open_findings", status.OpenFindings,
			}
			if status.SecondsLeft > 0 {
				fields = append(fields, "time_left", (time.Duration(status.SecondsLeft) * time.Second).String())
			}
			inv.logger.Info("progress", fields...)
		}
	}
}

type progressBar struct {
	to  io.Writer
	bar *progressbar.ProgressBar
	// The bar counts from start, since work done by an earlier process would spoil the time left.
	start   int64
	last    phase
	movedAt time.Time
}

// show ignores the library's errors, which are those of drawing on a terminal.
func (p *progressBar) show(now phase) {
	if now != p.last {
		p.movedAt = time.Now()
	}
	hidden := now.name == "" || time.Since(p.movedAt) > standstill
	restarted := now.name != p.last.name || now.done < p.start
	if p.bar != nil && (hidden || restarted) {
		_ = p.bar.Clear()
		p.bar = nil
	}
	if p.last = now; hidden {
		return
	}
	if p.bar == nil {
		p.start = now.done
		p.bar = progressbar.NewOptions64(now.total-p.start, progressbar.OptionSetWriter(p.to), progressbar.OptionSetDescription(now.name),
			progressbar.OptionShowCount(), progressbar.OptionSetPredictTime(true), progressbar.OptionSetWidth(24),
			progressbar.OptionSetRenderBlankState(true))
	}
	p.bar.ChangeMax64(now.total - p.start)
	_ = p.bar.Set64(now.done - p.start)
}
