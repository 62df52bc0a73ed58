//go:build unix

package main_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/arcv-indexer/arcv-indexer/anvil/tools"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
)

func TestAnUnwritableSQLiteLedgerGetsAShortErrorAndLosesNothing(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{})
	// Root may write anywhere, so it runs the binary as nobody, from a folder that nobody can reach.
	folder := world.Must(os.MkdirTemp("", "arcv-unwritable"))(t)
	t.Cleanup(func() { _ = os.Chmod(folder, 0o700); _ = os.RemoveAll(folder) })
	binary, ledger := filepath.Join(folder, "arcv-indexer"), filepath.Join(folder, "arcv.db")
	w.Do(exec.Command("cp", world.Must(tools.Binary())(t), binary).Run())
	w.Env["ARCV_DB"] = ledger
	w.SubmitAndPay("tides")
	w.CLI("sync").Want(0)
	w.SubmitAndPay("winds")
	w.Do(os.Chmod(ledger, 0o444))
	w.Do(os.Chmod(folder, 0o555))

	for _, args := range [][]string{{"sync"}, {"run"}, {"sync", "--db", filepath.Join(folder, "new.db")}} {
		cmd := exec.Command(binary, args...)
		for name, value := range w.Env {
			cmd.Env = append(cmd.Env, name+"="+value)
		}
		if cmd.Dir = folder; os.Geteuid() == 0 {
			const nobody = 65534
			cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		}
		output, err := cmd.CombinedOutput()
		shown := string(output)
		t.Log(shown)
		if cmd.ProcessState.ExitCode() != 1 || !strings.Contains(shown, "may write") || strings.Count(shown, "\n") != 1 {
			t.Errorf("%v: %v\n%s", args, err, output)
		}
	}
	w.Do(os.Chmod(folder, 0o700))
	w.Do(os.Chmod(ledger, 0o600))
	w.CLI("sync").Want(0, "2 final")
}
