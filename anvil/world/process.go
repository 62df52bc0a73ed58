package world

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/arcv-indexer/arcv-indexer/anvil/tools"
)

// Process is the real binary, running in an empty folder. It is killed when the test ends.
type Process struct {
	t              testing.TB
	cmd            *exec.Cmd
	stdout, stderr output
	exited         chan struct{}
}

type output struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (o *output) Write(b []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.buffer.Write(b)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.buffer.String()
}

// Start runs the binary with the world's settings in its environment. Flags override those.
func (ix *Indexer) Start(args ...string) *Process {
	ix.t.Helper()
	return Start(ix.t, ix.Env, args...)
}

// CLI runs a command to its end.
func (ix *Indexer) CLI(args ...string) Result {
	ix.t.Helper()
	return ix.Start(args...).Wait()
}

// Start runs the binary with only these variables.
func Start(t testing.TB, env map[string]string, args ...string) *Process {
	t.Helper()
	return start(t, env, args, exec.Command(Must(tools.Binary())(t), args...))
}

// StartCapped is Start for a process to which the kernel gives no more memory than so many MiB.
func (ix *Indexer) StartCapped(mebibytes int, args ...string) *Process {
	ix.t.Helper()
	script := fmt.Sprintf(`ulimit -d %d && exec "$0" "$@"`, mebibytes<<10)
	command := slices.Concat([]string{"-c", script, Must(tools.Binary())(ix.t)}, args)
	return start(ix.t, ix.Env, args, exec.Command("sh", command...))
}

func start(t testing.TB, env map[string]string, args []string, cmd *exec.Cmd) *Process {
	t.Helper()
	p := &Process{t: t, cmd: cmd, exited: make(chan struct{})}
	p.cmd.Dir, p.cmd.Env, p.cmd.Stdout, p.cmd.Stderr = t.TempDir(), []string{}, &p.stdout, &p.stderr
	for name, value := range env {
		p.cmd.Env = append(p.cmd.Env, name+"="+value)
	}
	if err := p.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		// Wait reports the exit status.
		_ = p.cmd.Wait()
		close(p.exited)
	}()
	t.Cleanup(func() {
		if result := p.Kill(); t.Failed() {
			t.Logf("arcv-indexer %s\n%s%s", strings.Join(args, " "), result.Stdout, result.Stderr)
		}
	})
	return p
}

// Logs is what the process has written to stderr so far.
func (p *Process) Logs() string { return p.stderr.String() }

// PID is the process's id.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Running reports whether the process has yet to exit.
func (p *Process) Running() bool {
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

// AwaitLog waits for stderr to match a pattern, and returns the match and its groups.
func (p *Process) AwaitLog(pattern string) (match []string) {
	p.t.Helper()
	expression := regexp.MustCompile(pattern)
	Eventually(p.t, "the log matches "+pattern, func() bool {
		running := p.Running()
		if match = expression.FindStringSubmatch(p.Logs()); match == nil && !running {
			p.t.Fatalf("the process ended before it logged %s", pattern)
		}
		return match != nil
	})
	return match
}

// URL waits for `run` or `serve` to listen, and returns its address.
func (p *Process) URL() string {
	p.t.Helper()
	return p.AwaitLog(`serving.*?(http://[\d.]+:\d+)`)[1]
}

// Kill is kill -9.
func (p *Process) Kill() Result { return p.signal(os.Kill) }

// Stop sends SIGTERM, and waits.
func (p *Process) Stop() Result { return p.signal(syscall.SIGTERM) }

func (p *Process) signal(signal os.Signal) Result {
	// It fails only if the process has already ended.
	_ = p.cmd.Process.Signal(signal)
	return p.Wait()
}

// Wait returns when the process has ended.
func (p *Process) Wait() Result {
	p.t.Helper()
	select {
	case <-p.exited:
	case <-time.After(patience):
		p.t.Fatalf("%s did not end", p.cmd)
	}
	return Result{p.t, p.stdout.String(), p.stderr.String(), p.cmd.ProcessState.ExitCode()}
}

// Result is how a command ended.
type Result struct {
	t              testing.TB
	Stdout, Stderr string
	Code           int
}

// Want checks the exit status, and that the output holds each phrase: stderr for status 1 and 2, else stdout.
func (r Result) Want(code int, phrases ...string) Result {
	r.t.Helper()
	if r.Code != code {
		r.t.Fatalf("the exit status is %d, want %d\n%s%s", r.Code, code, r.Stdout, r.Stderr)
	}
	said := r.Stdout
	if code == 1 || code == 2 {
		said = r.Stderr
	}
	for _, phrase := range phrases {
		if !strings.Contains(said, phrase) {
			r.t.Fatalf("the output lacks %q\n%s%s", phrase, r.Stdout, r.Stderr)
		}
	}
	return r
}

// JSON decodes stdout, which must be one value.
func (r Result) JSON(into any) {
	r.t.Helper()
	if err := json.Unmarshal([]byte(r.Stdout), into); err != nil {
		r.t.Fatalf("%v in:\n%s", err, r.Stdout)
	}
}
