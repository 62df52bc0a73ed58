package main

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/arcv-indexer/arcv-indexer/anvil/tools"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
)

// TestMain lets the test run its own executable as the demo.
func TestMain(m *testing.M) {
	if os.Getenv("RUN_AS_DEMO") != "" {
		main()
		return
	}
	os.Exit(m.Run())
}

func TestTheDemoTellsItsStoryAndLeavesNothing(t *testing.T) {
	taken := world.Must(net.Listen("tcp", "127.0.0.1:0"))(t)
	defer taken.Close()
	scratch, transcript := t.TempDir(), world.Must(os.Create(filepath.Join(t.TempDir(), "transcript")))(t)
	defer transcript.Close()
	said := func() string { return string(world.Must(os.ReadFile(transcript.Name()))(t)) }

	takenPort := fmt.Sprint(taken.Addr().(*net.TCPAddr).Port)
	demo := exec.CommandContext(t.Context(), os.Args[0], "-binary", world.Must(tools.Binary())(t), "-beat", "20ms", "-port", takenPort)
	// The token is a user's own setting, which must not reach the demo's indexer.
	demo.Env = append(os.Environ(), "RUN_AS_DEMO=1", "TMPDIR="+scratch, "ARCV_API_TOKEN=meant-for-another-indexer")
	demo.Stdout, demo.Stderr, demo.SysProcAttr = transcript, transcript, &syscall.SysProcAttr{Setpgid: true}
	if err := demo.Start(); err != nil {
		t.Fatal(err)
	}
	flowing := regexp.MustCompile(`(?s)keep coming.*is final|demo: `)
	world.Eventually(t, "the story is told", func() bool { return flowing.MatchString(said()) })
	story := strings.Join([]string{
		`Dashboard +(http://\S+)`, `\d+ datasets: \d+ final`,
		`plain file`, `is confirming`, `is final`,
		`every shard`, `is final`,
		`artifact check, fail`, `is disputed \(artifact_mismatch\)`, `proven: true`,
		`is verifying \(artifact_unavailable\)`, `is final`,
		`is confirming`, `is pending`, `the paid event of block \d+ as orphaned`,
		`100 ETH funded, 0 ETH refunded, 100 ETH in escrow`, `175 ETH funded, 0 ETH refunded`, `175 ETH refunded, 0 ETH in escrow`,
		`is open: unexplained_outflow`, `625 ETH went to 0xa0ee7a142d267c1f36714e4a8f75612f20a79720`, `625 ETH unexplained`,
		`keep coming`, `is final`,
	}, ".*?")
	match := regexp.MustCompile("(?s)" + story).FindStringSubmatch(said())
	if match == nil {
		t.Fatalf("the demo said:\n%s", said())
	}

	reply, err := http.Get(match[1] + "/report")
	if err != nil {
		t.Fatal(err)
	}
	defer reply.Body.Close()
	if report := string(world.Must(io.ReadAll(reply.Body))(t)); !strings.Contains(report, "By contributor") {
		t.Errorf("last month's report is empty:\n%s", report)
	}
	if running := processesUsing(t, scratch); !strings.Contains(running, "--chain-id") || !strings.Contains(running, "--registry") {
		t.Fatalf("anvil and the indexer are not among:\n%s", running)
	}

	// Ctrl-C goes to the whole foreground group.
	if err := errors.Join(syscall.Kill(-demo.Process.Pid, syscall.SIGINT), demo.Wait()); err != nil {
		t.Fatalf("%v:\n%s", err, said())
	}
	if running, files := processesUsing(t, scratch), world.Must(os.ReadDir(scratch))(t); running != "" || len(files) > 0 {
		t.Errorf("it left the files %v, and the processes:\n%s", files, running)
	}
}

// processesUsing lists the command lines that name a folder.
func processesUsing(t *testing.T, folder string) (found string) {
	for line := range strings.Lines(string(world.Must(exec.Command("ps", "-A", "-ww", "-o", "args").Output())(t))) {
		if strings.Contains(line, folder) {
			found += line
		}
	}
	return found
}
