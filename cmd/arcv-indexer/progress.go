package main

import (
	"context"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/arcv-indexer/arcv-indexer/internal/store"
)

const (
	barEvery = 200 * time.Millisecond
	logEvery = 10 * time.Second
	// nearHead is how many blocks behind still count as following the head, and get no bar.
	nearHead = 100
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

func phaseOf(s *store.Status) phase {
	switch {
	case s.Halted || s.HeadBlock == nil || s.IndexedBlock == nil:
		return phase{}
	case *s.IndexedBlock+nearHead < *s.HeadBlock:
		from := min(s.FromBlock, *s.IndexedBlock)
		return phase{"indexing blocks", int64(*s.IndexedBlock - from), int64(*s.HeadBlock - from)}
	case s.Counts.Verifying > 0:
		return phase{"verifying payments", s.Payments - s.Counts.Verifying, s.Payments}
	}
	return phase{}
}

// watch shows a ledger's progress until ctx ends: as a bar with the time left on a terminal, and as a log line when counts change.
func (inv *invocation) watch(ctx context.Context, ledger *store.Ledger) {
	bar := &progressBar{to: inv.stderr}
	defer bar.show(phase{})
	drawing := isTerminal(inv.stderr) && !jsonOption.value(inv)
	every := logEvery
	if drawing {
		every = barEvery
	}
	ticker := time.NewTicker(every)
	defer ticker.Stop()
	var logged store.Counts
	for loggedAt := time.Now(); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		status, err := store.Get(ctx, ledger, (*store.Snapshot).Status)
		if err != nil || status.IndexedBlock == nil || status.HeadBlock == nil {
			// The work that is being watched reports a database's failure.
			continue
		}
		now := phaseOf(&status)
		if drawing {
			bar.show(now)
		}
		if (status.Counts != logged || status.SecondsLeft > 0 && !drawing) && time.Since(loggedAt) >= logEvery-barEvery {
			logged, loggedAt = status.Counts, time.Now()
			inv.logger.Info("progress", "indexed_block", *status.IndexedBlock, "head_block", *status.HeadBlock,
				"time_left", time.Duration(status.SecondsLeft)*time.Second, "datasets", status.Datasets,
				"verifying", logged.Verifying, "final", logged.Final, "open_findings", status.OpenFindings)
		}
	}
}

type progressBar struct {
	to    io.Writer
	bar   *progressbar.ProgressBar
	shown phase
}

// show ignores the library's errors, which are those of drawing on a terminal.
func (p *progressBar) show(now phase) {
	if p.bar != nil && now.name != p.shown.name {
		_ = p.bar.Clear()
		p.bar = nil
	}
	if p.shown = now; now.name == "" {
		return
	}
	if p.bar == nil {
		p.bar = progressbar.NewOptions64(now.total, progressbar.OptionSetWriter(p.to), progressbar.OptionSetDescription(now.name),
			progressbar.OptionShowCount(), progressbar.OptionSetPredictTime(true), progressbar.OptionSetWidth(24))
	}
	p.bar.ChangeMax64(now.total)
	_ = p.bar.Set64(now.done)
}
