package tools

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

func TestProgramsAreFoundAndRun(t *testing.T) {
	for want, find := range map[string]func() (string, error){"anvil": Anvil, "cast": Cast, "chrom": Chromium, "promtool": Promtool} {
		path, err := find()
		if err != nil {
			t.Fatal(err)
		}
		output, err := exec.Command(path, "--version").CombinedOutput()
		if err != nil || !strings.Contains(strings.ToLower(string(output)), want) {
			t.Errorf("%s --version printed %q (%v), want %s in it", path, output, err, want)
		}
	}
}

func TestServerThatCannotStartShowsWhy(t *testing.T) {
	_, err := StartServer(ServerOptions{
		Command: []string{"sh", "-c", "echo port taken >&2; exit 1"},
		Scratch: t.TempDir(),
		Signal:  "KILL",
		Ready:   func([]byte) bool { return false },
	})
	if err == nil || !strings.Contains(err.Error(), "port taken") {
		t.Errorf("got %v, want the server's output", err)
	}
}

// The watchdog removes the scratch folder only once the server has ended.
func TestServerEndsWhenItsParentIsKilled(t *testing.T) {
	const variable = "ARCV_TEST_SCRATCH"
	if scratch := os.Getenv(variable); scratch != "" {
		_, err := StartServer(ServerOptions{
			Command: []string{"sh", "-c", "echo up; exec sleep 600"},
			Scratch: scratch,
			Signal:  "KILL",
			Ready:   func(output []byte) bool { return bytes.Contains(output, []byte("up")) },
		})
		fmt.Println(err)
		time.Sleep(10 * time.Minute)
	}

	scratch := t.TempDir()
	parent := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	parent.Env = append(os.Environ(), variable+"="+scratch)
	stdout, err := parent.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := parent.Start(); err != nil {
		t.Fatal(err)
	}
	line, _ := bufio.NewReader(stdout).ReadString('\n')
	_, before := os.Stat(scratch)
	_ = parent.Process.Kill()
	_ = parent.Wait()
	if line != "<nil>\n" || before != nil {
		t.Fatalf("the server was not running: %q, %v", line, before)
	}
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if _, err := os.Stat(scratch); os.IsNotExist(err) {
			return
		}
	}
	t.Error("the server outlived its parent")
}
