package main_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/creack/pty"
	"github.com/ethereum/go-ethereum/accounts/keystore"
	"golang.org/x/term"

	"github.com/arcv-indexer/arcv-indexer/anvil/tools"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
)

func TestThePasswordPromptHidesWhatIsTypedAndRestoresTheTerminal(t *testing.T) {
	t.Parallel()
	account := world.Must(keystore.StoreKey(t.TempDir(), "open sesame", keystore.LightScryptN, keystore.LightScryptP))(t)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, `{"code":"unknown_key","detail":"a signed call arrived"}`, http.StatusUnauthorized)
	}))
	defer server.Close()

	for name, c := range map[string]struct {
		// typed is empty for an interrupt.
		typed, shown string
		status       int
	}{
		"right":       {"open sesame\n", "a signed call arrived", 1},
		"wrong":       {"shut sesame\n", "does not open", 2},
		"interrupted": {"", "interrupted", 1},
	} {
		t.Run(name, func(t *testing.T) {
			person, terminal, err := pty.Open()
			if err != nil {
				t.Fatal(err)
			}
			defer person.Close()
			defer terminal.Close()
			screen := make(chan []byte, 1)
			go func() {
				// On Linux, a terminal that has closed is an error and not an end.
				shown, _ := io.ReadAll(person)
				screen <- shown
			}()
			mode := func() term.State { return *world.Must(term.GetState(int(terminal.Fd())))(t) }
			echoing := mode()

			call := exec.CommandContext(t.Context(), world.Must(tools.Binary())(t), "call", "rescan",
				"--keystore", account.URL.Path, "--api", server.URL, "--chain-id", "1", "--registry", fmt.Sprintf("0x%040d", 1))
			call.Env, call.Stdin, call.Stderr = []string{}, terminal, terminal
			if err := call.Start(); err != nil {
				t.Fatal(err)
			}
			world.Eventually(t, "the echo is off", func() bool { return mode() != echoing })
			if c.typed != "" {
				world.Must(person.WriteString(c.typed))(t)
			} else if err := call.Process.Signal(os.Interrupt); err != nil {
				t.Fatal(err)
			}
			if err := call.Wait(); call.ProcessState.ExitCode() != c.status {
				t.Errorf("it ended with %v, want status %d", err, c.status)
			}
			if mode() != echoing {
				t.Error("the terminal is left without its echo")
			}
			_ = terminal.Close()
			shown := string(<-screen)
			prompted := strings.Contains(shown, "Keystore password: ")
			if !prompted || !strings.Contains(shown, c.shown) || strings.Contains(shown, "sesame") {
				t.Errorf("the terminal shows %q", shown)
			}
		})
	}
}
