package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/prometheus/procfs"
)

// A process is a program under measurement.
type process struct {
	cmd     *exec.Cmd
	started time.Time
	logPath string
	exited  chan struct{}
}

// start runs a program with its output in a file, and without the caller's
// ARCV_, PONDER_ and collector variables, so that it has its default settings.
func (b *bench) start(cmd *exec.Cmd, env ...string) (*process, error) {
	output, err := os.CreateTemp(b.scratch, filepath.Base(cmd.Path)+"-*.log")
	if err != nil {
		return nil, err
	}
	defer output.Close()
	cmd.Stdout, cmd.Stderr = output, output
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool {
		prefixes := []string{"ARCV_", "PONDER_", "GOGC=", "GOMEMLIMIT="}
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(v, prefix) })
	})
	cmd.Env = append(cmd.Env, env...)

	p := &process{cmd: cmd, started: time.Now(), logPath: output.Name(), exited: make(chan struct{})}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	go func() {
		_ = cmd.Wait() // ProcessState keeps the outcome
		close(p.exited)
	}()
	return p, nil
}

func (p *process) stop() {
	_ = p.cmd.Process.Signal(syscall.SIGTERM)
	select {
	case <-p.exited:
	case <-time.After(10 * time.Second):
		_ = p.cmd.Process.Kill()
		<-p.exited
	}
}

// failure adds the end of the process's output to an error.
func (p *process) failure(cause error) error {
	const tailBytes = 2000
	output, _ := os.ReadFile(p.logPath)
	return fmt.Errorf("%s: %w\n%s", filepath.Base(p.cmd.Path), cause, output[max(0, len(output)-tailBytes):])
}

// await returns the seconds from the process's start until done holds. It asks
// less often as time passes, which keeps both its error and its share of the
// cores small. An error from done means "not yet": the tables may not exist.
func (p *process) await(ctx context.Context, done func() (bool, error)) (float64, error) {
	for {
		ok, err := done()
		elapsed := time.Since(p.started)
		if ok && err == nil {
			return elapsed.Seconds(), nil
		}
		if stopped := p.pause(ctx, min(max(elapsed/100, 5*time.Millisecond), time.Second)); stopped != nil {
			return 0, errors.Join(stopped, err)
		}
	}
}

// pause waits for d, and fails if the process or ctx ends first.
func (p *process) pause(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-p.exited:
		return p.running()
	case <-ctx.Done():
		return p.failure(ctx.Err())
	}
}

// running fails if the process has ended.
func (p *process) running() error {
	select {
	case <-p.exited:
		return p.failure(fmt.Errorf("ended early with %s", p.cmd.ProcessState))
	default:
		return nil
	}
}

// peakMegabytes reads /proc, because the peak that wait4 reports for a child
// starts from its parent's size, and this parent holds the whole chain.
func (p *process) peakMegabytes() float64 {
	return p.megabytes(func(status procfs.ProcStatus) uint64 { return status.VmHWM })
}

func (p *process) residentMegabytes() float64 {
	return p.megabytes(func(status procfs.ProcStatus) uint64 { return status.VmRSS })
}

func (p *process) megabytes(bytesOf func(procfs.ProcStatus) uint64) float64 {
	proc, err := procfs.NewProc(p.cmd.Process.Pid)
	if err != nil {
		return unmeasured
	}
	status, err := proc.NewStatus()
	if err != nil {
		return unmeasured
	}
	return float64(bytesOf(status)) / 1e6
}

// cpuSeconds returns the processor time used so far by each of pids that still runs.
func cpuSeconds(pids []int) map[int]float64 {
	used := map[int]float64{}
	for _, pid := range pids {
		if proc, err := procfs.NewProc(pid); err == nil {
			if stat, err := proc.Stat(); err == nil {
				used[pid] = stat.CPUTime()
			}
		}
	}
	return used
}
