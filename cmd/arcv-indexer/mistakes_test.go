package main_test

import (
	"bytes"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// wantShortError checks for one line on stderr that holds each phrase, and nothing on stdout.
func wantShortError(t *testing.T, result world.Result, code int, phrases ...string) {
	t.Helper()
	result.Want(code, phrases...)
	t.Log(result.Stderr)
	oneShortLine := strings.Count(result.Stderr, "\n") == 1 && len(result.Stderr) <= 400
	if result.Stdout != "" || !oneShortLine || strings.Contains(result.Stderr, "s3cret") {
		t.Errorf("not a short error:\n%s%s", result.Stdout, result.Stderr)
	}
}

func TestAMistakeGetsAShortErrorAndLosesNothing(t *testing.T) {
	world.OnBoth(t, world.Options{}, func(t *testing.T, w *world.World) {
		oneOfEach(w)
		w.CLI("sync").Want(0)
		before := w.CLI("list", "--json").Want(0).Stdout

		dead := proxy.To(w.Node.HTTP)
		deadURL := dead.URL() + "/s3cret"
		dead.Close()
		restarted := world.Must(anvil.StartNode(anvil.NodeOptions{Genesis: time.Now().Add(-time.Hour)}))(t)
		defer restarted.Close()
		for _, command := range []string{"sync", "run"} {
			wantShortError(t, w.CLI(command, "--registry", "0x1234"), 2, "--registry", "40 hex digits")
			wantShortError(t, w.CLI(command, "--registry", w.Contributor.Hex()), 2, "no contract at", "check --registry")
			wantShortError(t, w.CLI(command, "--rpc", deadURL, "--db", "new.db"), 1, "refused", "--rpc")
			wantShortError(t, w.CLI(command, "--rpc", restarted.HTTP), 2, "restarted anvil")
			wantShortError(t, w.CLI(command, "--finality", "safe"), 2, "finality was finalized", "use --finality finalized", "--rescope")
			wantShortError(t, w.CLI(command, "--chain-id", "1"), 2, "another chain", "31337")
		}
		wantShortError(t, w.CLI("sync", "--db", "localhost:28432"), 2, "--db: unusable database location", `dbname=NAME"`+"\n")
		wantShortError(t, w.CLI("sync", "--abi-field", "foo=bar"), 2, "--abi-field: bad field mapping")
		wantShortError(t, w.CLI("sync", "--status-enum", "none,paid"), 2, "--status-enum: bad status enum", "pending,paid,rejected\n")
		wantShortError(t, w.CLI("sync", "--no-inclusion"), 2, "the inclusion check was on", "leave out --no-inclusion")
		world.Must(restarted.Deploy(anvil.Reference))(t)
		wantShortError(t, w.CLI("sync", "--rpc", restarted.HTTP), 2, "restart of anvil", "--rescope")
		wantShortError(t, w.CLI("sync", "--rpc", w.Proxy.URL(), "--rpc", restarted.HTTP), 2, "another chain", "--rpc")

		if after := w.CLI("list", "--json").Want(0).Stdout; after != before {
			t.Fatalf("the ledger was\n%sand is\n%s", before, after)
		}
		w.CLI("sync").Want(0, "1 final")
	})
}

func TestAWrongABIEnumOrFirstBlockIsNamed(t *testing.T) {
	t.Parallel()
	for _, variant := range append([]anvil.Variant{anvil.Reference}, anvil.Variants...) {
		t.Run(variant.Name, func(t *testing.T) {
			t.Parallel()
			w := world.New(t, world.Options{Variant: variant})
			paid, rejected, pending := oneOfEach(w)
			// Each mistake is made on a new ledger, and the command that mends it runs on that same ledger.
			named := func(flag string, env map[string]string, correction ...string) {
				t.Helper()
				w.Env["ARCV_DB"] = world.SQLite.Location(t)
				for name, value := range w.Env {
					if _, changed := env[name]; !changed {
						env[name] = value
					}
				}
				result := world.Start(t, env, "sync").Wait()
				said := result.Stderr
				if result.Code == 3 {
					said = w.CLI("findings").Stdout
				}
				if t.Log(result.Code, said); result.Code != 2 && result.Code != 3 || !strings.Contains(said, flag) {
					t.Fatalf("%s is not named: exit status %d\n%s%s", flag, result.Code, result.Stdout, said)
				}
				w.CLI(append([]string{"sync"}, correction...)...).Want(0,
					"3: 1 pending, 0 confirming, 0 verifying, 1 final, 0 disputed, 1 rejected")
			}
			wrongABI := map[string]string{"ARCV_ABI": "", "ARCV_ABI_FIELD": "", "ARCV_STATUS_ENUM": ""}
			if variant.Name == anvil.Reference.Name {
				wrongABI["ARCV_ABI"] = saveFile(t, t.TempDir(), "wrong.json", string(anvil.Minimal.ABI()))
				w.Env["ARCV_ABI"] = saveFile(t, t.TempDir(), "right.json", string(variant.ABI()))
			}
			named("--abi", wrongABI, "--rescope")
			named("--status-enum", map[string]string{"ARCV_STATUS_ENUM": "rejected,rejected,pending,pending,paid"},
				"--rescope", "--status-enum", enumOf(variant))
			named("--from-block", map[string]string{"ARCV_FROM_BLOCK": "5"}, "--from-block", "0")

			// The ABI is stored with the deployment.
			w.Env["ARCV_ABI"], w.Env["ARCV_ABI_FIELD"], w.Env["ARCV_STATUS_ENUM"] = "", "", ""
			w.CLI("payable", strconv.FormatUint(pending, 10)).Want(0, "Yes")
			w.CLI("payable", strconv.FormatUint(rejected, 10)).Want(3, "already rejected")
			w.CLI("verify", saveFile(t, t.TempDir(), "tides", "tides"), "--dataset", strconv.FormatUint(paid, 10)).Want(0)
			w.Pay(pending)
			w.CLI("sync").Want(0, "2 final")
			w.CLI("check").Want(0)
		})
	}
}

func enumOf(variant anvil.Variant) string {
	if variant.StatusEnum == nil {
		return "none,pending,paid,rejected"
	}
	return strings.Join(variant.StatusEnum, ",")
}

func TestADatabaseFromANewerReleaseIsRefused(t *testing.T) {
	world.OnBoth(t, world.Options{}, func(t *testing.T, w *world.World) {
		w.Submit("tides")
		w.CLI("sync").Want(0)
		w.SQL().MustExec(`INSERT INTO ledger_migrations (version_id, is_applied) VALUES (9999, true)`)
		for _, command := range []string{"sync", "run", "migrate", "status", "list", "payable 1", "reverify 1"} {
			wantShortError(t, w.CLI(strings.Fields(command)...), 1, "upgrade arcv-indexer")
		}
		w.CLI("doctor").Want(3, "upgrade arcv-indexer")
	})
}

func TestReadingLeavesASQLiteLedgerAsItIs(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{})
	oneOfEach(w)
	w.CLI("sync").Want(0)
	w.Submit("newer than the ledger")
	before := world.Must(os.ReadFile(w.Config.Store.Location))(t)
	for _, command := range []string{"status", "list", "show 1", "findings", "check", "doctor", "payable 3", "payable 4"} {
		w.CLI(strings.Fields(command)...).Want(0)
	}
	log, _ := os.ReadFile(w.Config.Store.Location + "-wal")
	if !bytes.Equal(before, world.Must(os.ReadFile(w.Config.Store.Location))(t)) || len(log) > 0 {
		t.Fatal("the database has changed")
	}
}

func TestAPostgresRoleThatMayOnlyReadCanReadAndLosesNothing(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{Database: world.Postgres})
	oneOfEach(w)
	w.CLI("sync").Want(0)
	w.SubmitAndPay("rains")

	location := world.Must(url.Parse(w.Config.Store.Location))(t)
	role, db := location.Path[1:]+"_reader", w.SQL()
	db.MustExec(`CREATE ROLE ` + role + ` LOGIN PASSWORD 's3cret'; GRANT SELECT ON ALL TABLES IN SCHEMA public TO ` + role)
	defer db.MustExec(`DROP OWNED BY ` + role + `; DROP ROLE ` + role)
	location.User = url.UserPassword(role, "s3cret")
	for _, command := range []string{"sync", "run", "reverify 1"} {
		wantShortError(t, w.CLI(append(strings.Fields(command), "--db", location.String())...), 1, "permission denied", "role")
	}
	for _, command := range []string{"status", "list", "show 1", "findings", "check", "payable 3"} {
		w.CLI(append(strings.Fields(command), "--db", location.String())...).Want(0)
	}
	w.CLI("sync").Want(0, "2 final")
}

func TestAFinalityViolationExitsFourUntilItIsRewound(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{})
	id, fork := w.Submit("tides"), w.Snapshot()
	w.CLI("sync").Want(0)
	w.Pay(id)
	w.CLI("sync").Want(0, "1 final")
	w.ReorgTo(fork)
	w.CLI("sync").Want(4, "HALTED")
	w.CLI("status").Want(4, "HALTED")
	w.CLI("findings").Want(4, "finality_violation", "rewind --to")
	w.CLI("doctor").Want(3, "halted")
	w.CLI("list").Want(0, "disputed")
	w.CLI("rewind", "--to", strconv.FormatUint(fork.Head.Number, 10)).Want(0)
	w.CLI("sync").Want(0, "1 pending")
}

func TestSIGTERMEndsRunCleanlyAndSyncAsUnfinished(t *testing.T) {
	world.OnBoth(t, world.Options{}, func(t *testing.T, w *world.World) {
		for _, command := range []string{"sync", "run"} {
			arweaveID, digest := w.Upload(command)
			id, hold := w.SubmitArtifact(arweaveID, digest), w.Gateway.Hold(arweaveID)
			w.Pay(id)
			process := w.Start(command)
			<-hold.Begun
			if result := process.Stop(); command == "sync" {
				result.Want(1, "interrupted")
			} else if result.Want(0); result.Stdout != "" || strings.Contains(result.Stderr, "level=ERROR") {
				t.Fatalf("%s%s", result.Stdout, result.Stderr)
			}
			hold.Release()
			var status ledger.Status
			w.CLI("sync", "--json").Want(0).JSON(&status)
			if w.WantStatus(id, lineage.StatusFinal); uint64(status.Counts.Final) != id {
				t.Fatalf("%+v", status)
			}
		}
	})
}

func TestALocalMistakeIsNamedBeforeTheNodeIsAsked(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{})
	folder := t.TempDir()
	notes := saveFile(t, folder, "notes.txt", strings.Repeat("not a database\n", 50))
	for _, command := range []string{"sync", "run"} {
		wantShortError(t, w.CLI(command, "--db", filepath.Join(folder, "no", "arcv.db")), 1, "folder exists")
		wantShortError(t, w.CLI(command, "--db", notes), 1, "not a database")
		wantShortError(t, w.CLI(command, "--abi-field", "amount=nett"), 2, "--abi-field")
		wantShortError(t, w.CLI(command, "--status-enum", "none,paid"), 2, "--status-enum")
	}
	if calls := w.Proxy.Calls(); len(calls) > 0 {
		t.Errorf("the node was asked: %v", calls)
	}
	if _, err := os.Stat(w.Env["ARCV_DB"]); err == nil {
		t.Error("a database was left behind")
	}
}
