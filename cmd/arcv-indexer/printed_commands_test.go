package main_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/anvil/tools"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

var (
	commandOnPage = regexp.MustCompile(`<code>(arcv-indexer .*?)</code>`)
	tag           = regexp.MustCompile(`</?span[^>]*>`)
	commandInText = regexp.MustCompile("`(arcv-indexer [^`]*)`")
)

func bodyAt(t *testing.T, address string) string {
	t.Helper()
	reply, err := http.Get(address)
	if err != nil {
		t.Fatal(err)
	}
	defer reply.Body.Close()
	return string(world.Must(io.ReadAll(reply.Body))(t))
}

func commandsIn(pattern *regexp.Regexp, text string) (commands []string) {
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		commands = append(commands, html.UnescapeString(tag.ReplaceAllString(match[1], "")))
	}
	return commands
}

func findingPage(t *testing.T, server string, finding lineage.Finding) string {
	t.Helper()
	return bodyAt(t, fmt.Sprintf("%s/findings/%d?registry=%s", server, finding.ID, finding.Registry))
}

// paste runs commands in a shell that has only these variables, in another folder, and checks which commands they are.
func paste(t *testing.T, commands []string, want string, variables ...string) {
	t.Helper()
	var names []string
	for _, command := range commands {
		shell := exec.Command("/bin/sh", "-c", command)
		shell.Dir = t.TempDir()
		shell.Env = append([]string{"PATH=" + filepath.Dir(world.Must(tools.Binary())(t))}, variables...)
		// Status 3 is a command that was done, and that reports an open finding.
		if output, _ := shell.CombinedOutput(); !slices.Contains([]int{0, 3}, shell.ProcessState.ExitCode()) {
			t.Fatalf("%s\n%s", command, output)
		}
		names = append(names, strings.Fields(command)[1])
	}
	if got := strings.Join(names, " "); got != want {
		t.Fatalf("the commands are %q, want %s", commands, want)
	}
}

func wantNone(t *testing.T, text string, secrets ...string) {
	t.Helper()
	for _, secret := range secrets {
		if strings.Contains(text, secret) {
			t.Errorf("%q is shown in:\n%s", secret, text)
		}
	}
}

func TestACommandOnAFindingsPageRunsAsPrinted(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{})
	db := filepath.Join(t.TempDir(), `it's a $HOME; "ledger" <1>.db`)
	w.Config.Store.Location, w.Env["ARCV_DB"] = db, db
	other := world.Must(w.Node.Deploy(anvil.Reference))(t)
	w.CLI("sync", "--registry", other.Address.Hex()).Want(0)
	listed := w.SubmitAndPay(checksumList)
	fork := w.Snapshot()
	w.SubmitAndPay("tides")
	w.Sync()
	server := world.Start(t, nil, "serve", "--db", db, "--listen", "127.0.0.1:0").URL()

	finding := w.WantFindings(lineage.FindingManifestUnsupported)[0]
	waive, acknowledge, _ := strings.Cut(findingPage(t, server, finding), `id="evidence"`)
	paste(t, commandsIn(commandOnPage, acknowledge), "acknowledge")
	paste(t, commandsIn(commandOnPage, waive), "acknowledge")
	w.WantStatus(listed, lineage.StatusFinal)
	paste(t, commandsIn(commandOnPage, findingPage(t, server, finding)), "")

	w.ReorgTo(fork)
	w.CLI("sync").Want(4)
	violation := w.WantFindings(lineage.FindingManifestUnsupported, lineage.FindingFinalityViolation)[1]
	onPage := commandsIn(commandOnPage, findingPage(t, server, violation))
	var served struct{ Items []lineage.Finding }
	w.Do(json.Unmarshal([]byte(bodyAt(t, server+"/v1/findings?kind=finality_violation&registry="+violation.Registry)), &served))
	for _, elsewhere := range []string{served.Items[0].NextStep, w.CLI("findings").Stdout} {
		if got := commandsIn(commandInText, elsewhere); !slices.Equal(got, onPage[:1]) {
			t.Errorf("got %q, and the page has %q", got, onPage)
		}
	}
	paste(t, onPage[:1], "rewind")
	w.CLI("sync").Want(0, "1 final")
}

func TestPrintedCommandsHoldNoSecretAndTellThePublicNoPath(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{Database: world.Postgres, Variant: anvil.Reordered})
	w.SubmitArtifact(strings.Repeat("A", 43), sha256.Sum256([]byte("never uploaded")))
	w.Env["ARCV_STALLED_AFTER"] = "1ms"
	w.CLI("sync").Want(3)
	finding := w.WantFindings(lineage.FindingCheckStalled)[0]

	location := world.Must(url.Parse(w.Env["ARCV_DB"]))(t)
	password, hasPassword := location.User.Password()
	if !hasPassword {
		password = "hunter2hunter2"
		location.User = url.UserPassword(location.User.Username(), password)
	}
	db, rpc := location.String(), w.Env["ARCV_RPC"]+"/?key=rpckey123"
	node := []string{"--registry", finding.Registry, "--gateway", w.Env["ARCV_GATEWAY"], "--abi", w.Env["ARCV_ABI"]}
	var settings strings.Builder
	for pair := range slices.Chunk(slices.Concat(node, []string{"--db", db, "--rpc", rpc}), 2) {
		fmt.Fprintf(&settings, "%s = %q\n", pair[0][2:], pair[1])
	}
	config := filepath.Join(t.TempDir(), "my arcv.toml")
	w.Do(os.WriteFile(config, []byte(settings.String()), 0o600))

	for _, c := range []struct {
		name      string
		env       map[string]string
		arguments []string
		// needs are the variables that the page must ask for, and hidden what it must not show beside the secrets.
		needs, hidden []string
	}{
		{name: "config", arguments: []string{"serve", "--config", config}},
		{
			name: "flags", arguments: append([]string{"run", "--db", db, "--rpc", rpc, "--rescope"}, node...),
			needs: []string{"PGPASSWORD=" + password, "ARCV_RPC=" + rpc}, hidden: []string{"--rescope"},
		},
		{
			name: "variables", env: map[string]string{"ARCV_DB": db, "ARCV_RPC": rpc}, arguments: append([]string{"run"}, node...),
			needs: []string{"ARCV_DB=" + db, "ARCV_RPC=" + rpc},
		},
		{
			name: "public", arguments: []string{"serve", "--config", config, "--db", db, "--public"},
			needs: []string{"ARCV_CONFIG=" + config, "ARCV_DB=" + db}, hidden: []string{"arcv.toml", location.Host, location.Path},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			server := world.Start(t, c.env, append(c.arguments, "--listen", "127.0.0.1:0")...).URL()
			page := findingPage(t, server, finding)
			wantNone(t, page+bodyAt(t, server+"/v1/findings"), append(c.hidden, password, "rpckey123")...)
			for _, need := range c.needs {
				if name, _, _ := strings.Cut(need, "="); !strings.Contains(page, name+" to the") {
					t.Errorf("the page does not ask for %s:\n%s", name, page)
				}
			}
			step, _, _ := strings.Cut(page, `id="evidence"`)
			paste(t, commandsIn(commandOnPage, step), "doctor reverify", c.needs...)
		})
	}
}

func TestTheNextStepFollowsThePayment(t *testing.T) {
	world.EachDatabase(t, func(t *testing.T, database world.Database) {
		w := world.New(t, world.Options{Database: database})
		arweaveID, _ := w.Upload("other bytes")
		id := w.SubmitArtifact(arweaveID, sha256.Sum256([]byte("tides")))
		w.Sync()
		server := w.Start("serve").URL()
		wantEverywhere := func(says, omits string) {
			t.Helper()
			texts := []string{w.CLI("show", fmt.Sprint(id)).Stdout, w.CLI("findings").Stdout}
			for _, path := range []string{"/datasets/1", "/findings", "/findings/1", "/v1/datasets/1", "/v1/findings"} {
				texts = append(texts, bodyAt(t, server+path))
			}
			for _, text := range texts {
				if wantNone(t, text, omits); !strings.Contains(text, says) {
					t.Errorf("%q is not in:\n%s", says, text)
				}
			}
		}
		wantEverywhere("Validators should reject it", "The sponsor should")
		w.Pay(id)
		w.Sync()
		wantEverywhere("The sponsor should take it up with the bundler", "Validators should")
	})
}
