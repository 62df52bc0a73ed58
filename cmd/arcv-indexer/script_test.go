package main_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/ethereum/go-ethereum/common"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/anvil/tools"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
)

// TestScripts runs testdata/script on one chain, which no script changes. Its registry has five datasets:
// 1 is paid, 2 pending, 3 rejected, 4 paid for bytes that are not the committed ones, and 5 pending under an id that starts with a dash.
func TestScripts(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{})
	tidesID, tides := w.Upload("tides\n")
	payment := w.Pay(w.SubmitArtifact(tidesID, tides))
	w.Submit("winds\n")
	w.Reject(w.Submit("spam\n"))
	alteredID, _ := w.Upload("altered\n")
	w.Pay(w.SubmitArtifact(alteredID, common.Hash{4}))
	dashed := "--" + strings.Repeat("A", 41)
	w.SubmitArtifact(dashed, common.Hash{5})
	other := world.Must(w.Node.Deploy(anvil.Reference))(t)
	binary := world.Must(tools.Binary())(t)

	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			for name, value := range map[string]string{
				"PATH": filepath.Dir(binary) + string(os.PathListSeparator) + env.Getenv("PATH"), "ARCV_GATEWAY": w.Gateway.URL(),
				"RPC": w.Proxy.URL(), "REGISTRY": w.Registry.Address.Hex(), "OTHER": other.Address.Hex(),
				"CONTRIBUTOR": strings.ToUpper(w.Contributor.Hex()), "PAYMENT": payment.Hex(),
				"TIDES": strings.ToUpper(tides.Hex()[2:]), "TIDES_ID": tidesID, "DASHED": dashed,
			} {
				env.Setenv(name, value)
			}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "expand": expand},
	})
}

// exits runs the binary, and checks its exit status: exits STATUS ARGUMENT...
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code, err := 0, ts.Exec("arcv-indexer", args[1:]...)
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		code = failed.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("the exit status is %d, want %s", code, args[0])
	}
	if code == 2 && ts.ReadFile("stdout") != "" {
		ts.Fatalf("a usage error wrote to stdout")
	}
}

// expand fills in the variables in a file.
func expand(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(os.Expand(ts.ReadFile(args[0]), ts.Getenv)), 0o600))
}
