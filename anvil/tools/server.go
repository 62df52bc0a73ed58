package tools

import (
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"
)

// startTimeout is generous because tests share a few cores with the compiler.
const startTimeout = 2 * time.Minute

// watchdog runs a server until its own standard input closes, which the kernel sees to however
// the parent ends. Then it signals the server, and removes the scratch folder.
const watchdog = `
signal=$1 scratch=$2
shift 2
exec 3<&0
"$@" </dev/null 3<&- &
server=$!
{ read -r _ <&3; kill -s "$signal" "$server"; } &
watcher=$!
wait "$server"
kill "$watcher" 2>/dev/null
rm -rf "$scratch"
`

// ServerOptions describe a server for StartServer.
type ServerOptions struct {
	// Command is the program and its arguments.
	Command []string
	// Scratch is a folder of the server's own, which is removed when it ends.
	Scratch string
	// Signal is the name of the signal that stops it, such as KILL.
	Signal string
	// User runs it, if not nil.
	User *syscall.Credential
	// Ready is polled with the server's output so far, until it is true.
	Ready func(output []byte) bool
}

// Server is a process that cannot outlive this one, even if this one is killed.
type Server struct {
	lifeline io.Closer
	exited   chan struct{}
}

// StartServer returns once the server is ready. If it ends first, the error holds its output.
func StartServer(opts ServerOptions) (*Server, error) {
	// A file, since writing to a pipe would kill the watchdog once we are gone.
	output, err := os.OpenFile(filepath.Join(opts.Scratch, "output.log"), os.O_CREATE|os.O_RDWR|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	defer output.Close()
	cmd := exec.Command("sh", append([]string{"-c", watchdog, "watchdog", opts.Signal, opts.Scratch}, opts.Command...)...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = opts.Scratch, output, output
	// In a group of its own, the watchdog survives a Ctrl-C and can clean up after it.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Credential: opts.User}
	lifeline, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	server := &Server{lifeline: lifeline, exited: make(chan struct{})}
	go func() {
		_ = cmd.Wait() // The watchdog's status is not the server's.
		close(server.exited)
	}()

	soFar := func() []byte {
		text, _ := io.ReadAll(io.NewSectionReader(output, 0, 1<<20))
		return text
	}
	deadline := time.After(startTimeout)
	for !opts.Ready(soFar()) {
		select {
		case <-server.exited:
			return nil, fmt.Errorf("%s ended as it started:\n%s", opts.Command[0], soFar())
		case <-deadline:
			server.Stop()
			return nil, fmt.Errorf("%s was not ready after %s:\n%s", opts.Command[0], startTimeout, soFar())
		case <-time.After(5 * time.Millisecond):
		}
	}
	return server, nil
}

// Stop returns when the server has ended and its scratch folder is gone. It may be called again.
func (s *Server) Stop() {
	s.lifeline.Close()
	<-s.exited
}

// FreePort is a loopback port that was free a moment ago.
func FreePort() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	defer listener.Close()
	_, port, err := net.SplitHostPort(listener.Addr().String())
	return port, err
}
