package main_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/jmoiron/sqlx"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
)

// filesBeside gives the digest of everything in a file's folder.
func filesBeside(t *testing.T, file string) map[string][32]byte {
	digests := map[string][32]byte{}
	for _, entry := range world.Must(os.ReadDir(filepath.Dir(file)))(t) {
		content, _ := os.ReadFile(filepath.Join(filepath.Dir(file), entry.Name()))
		digests[entry.Name()] = sha256.Sum256(content)
	}
	return digests
}

func TestACopiedLedgerGoesOnInADatabaseThatHasAnother(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{})
	file, target := w.Env["ARCV_DB"], world.Postgres.Location(t)

	// The target's own deployment has the source's id, and pays later for an artifact of the source's.
	arweaveID, digest := w.Upload("tides")
	w.Pay(w.SubmitArtifact(arweaveID, digest))
	listID, listDigest := w.Upload(checksumList)
	listPayment := w.Pay(w.SubmitArtifact(listID, listDigest))
	held, second := world.Must(w.Node.Deploy(anvil.Reference))(t), world.Must(w.Node.Deploy(anvil.Reference))(t)
	submission := anvil.Submission{DataSHA256: digest, ArweaveTxID: arweaveID, Contributor: w.Contributor}
	submission.BountyID = world.Must(held.CreateBounty(world.Reward, 1))(t)
	world.Must(held.Pay(world.Must(held.Submit(submission))(t)))(t)
	w.CLI("sync", "--db", target, "--registry", held.Address.Hex()).Want(0)
	w.CLI("sync", "--registry", second.Address.Hex()).Want(0)

	var received atomic.Int64
	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { received.Add(1) }))
	t.Cleanup(receiver.Close)
	w.Env["ARCV_WEBHOOK"], w.Env["ARCV_WEBHOOK_SECRET"] = receiver.URL+"#events=settlement.final", "whsec_"+strings.Repeat("A", 32)
	awaitSettled := func(count int64) {
		t.Helper()
		world.Eventually(t, "every settlement is sent", func() bool {
			return received.Load() >= count && strings.Contains(w.CLI("webhook", "list").Stdout, "with 0 message(s)")
		})
		if got := received.Load(); got != count {
			t.Fatalf("%d settlements were sent, want %d", got, count)
		}
	}
	run := w.Start("run")
	awaitSettled(1)
	world.Eventually(t, "the list is waived", func() bool { return w.CLI("acknowledge", "1", "--waive", "--reason", "read").Code == 0 })
	awaitSettled(2)
	var feed struct {
		Items []struct{ Cursor string }
	}
	w.Do(json.Unmarshal([]byte(bodyAt(t, run.URL()+"/v1/changes?cursor=0&registry="+w.Env["ARCV_REGISTRY"])), &feed))
	cursor := feed.Items[len(feed.Items)-1].Cursor
	w.CLI("migrate", "--from-sqlite", file, "--db", target).Want(2, "is in use", "stop every run")
	run.Kill()
	w.CLI("operator", "add", "on-call", w.Contributor.Hex()).Want(0)
	// This crash leaves the last commits in the log alone.
	run = w.Start("serve")
	run.URL()
	w.CLI("migrate", "--from-sqlite", file, "--db", target).Want(2, "is in use")
	w.CLI("operator", "add", "in-the-log", w.Registry.Address.Hex()).Want(0)
	shown := func() (all string) {
		for _, command := range []string{
			"list --json", "show 2 --json", "findings --all --json", "operator list --json", "webhook list", "export",
			"report --from 2020-01-01 --to 2090-01-01 --json --as-of " + cursor,
			"show " + listID, "show " + listDigest.Hex(), "show " + listPayment.Hex(),
		} {
			result := w.CLI(strings.Fields(command)...)
			if result.Stdout == "" {
				t.Fatalf("%s: %s", command, result.Stderr)
			}
			all += result.Stdout
		}
		return all
	}
	want := shown()
	run.Kill()
	before := filesBeside(t, file)
	if world.Must(os.Stat(file+"-wal"))(t).Size() == 0 {
		t.Fatal("the crash has left no log")
	}

	w.Env["ARCV_DB"] = target
	w.CLI("migrate", "--from-sqlite", file).Want(0, fmt.Sprintf("%#x", second.Address), "Every enrolled operator may now call")
	w.CLI("migrate", "--from-sqlite", file).Want(2, "already holds registry", "nothing was copied")
	if after := filesBeside(t, file); !maps.Equal(after, before) {
		t.Errorf("the source's folder was %x, and is %x", before, after)
	}
	if got := shown(); got != want {
		t.Errorf("the copy shows\n%s\nand the source showed\n%s", got, want)
	}
	for _, registry := range []*anvil.Registry{w.Registry, second, held} {
		w.CLI("check", "--registry", registry.Address.Hex()).Want(0)
	}
	w.CLI("findings", "--registry", held.Address.Hex()).Want(3, "duplicate_elsewhere")

	run = w.Start("run")
	w.SubmitAndPay("currents")
	awaitSettled(3)
	later := bodyAt(t, run.URL()+"/v1/changes?cursor="+cursor+"&registry="+w.Env["ARCV_REGISTRY"])
	if strings.Count(later, `"settlement.final"`) != 1 {
		t.Errorf("after the old cursor comes %s", later)
	}
}

func TestAKilledCopyLeavesNothingAndKeepsWritersOutMeanwhile(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{})
	w.SubmitAndPay("tides")
	w.CLI("sync").Want(0)
	file, target := w.Env["ARCV_DB"], world.Postgres.Location(t)
	w.CLI("migrate", "--db", target).Want(0)
	before := filesBeside(t, file)

	db := sqlx.MustOpen("postgres", target)
	t.Cleanup(func() { _ = db.Close() })
	obstacle := db.MustBegin()
	obstacle.MustExec(`LOCK TABLE ledger_movements`)
	copying := w.Start("migrate", "--from-sqlite", file, "--db", target)
	copying.AwaitLog("table=ledger_changes")
	w.CLI("reverify", "1", "--db-timeout", "100ms").Want(1, "locked")
	copying.Kill()
	w.Do(obstacle.Rollback())

	w.CLI("status", "--db", target).Want(1, "nothing has been indexed")
	w.CLI("migrate", "--from-sqlite", file, "--db", target).Want(0)
	w.CLI("status", "--db", target).Want(0, "1 final")
	if after := filesBeside(t, file); len(after) != len(before) || after["arcv.db"] != before["arcv.db"] {
		t.Errorf("the source's folder was %x, and is %x", before, after)
	}
}

func TestASourceThatIsNoSoundLedgerIsRefused(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{})
	file, folder, target := w.Env["ARCV_DB"], t.TempDir(), world.Postgres.Location(t)
	write := func(name string, content []byte) string {
		w.Do(os.WriteFile(filepath.Join(folder, name), content, 0o600))
		return filepath.Join(folder, name)
	}
	w.CLI("migrate").Want(0)
	unused := write("unused.db", world.Must(os.ReadFile(file))(t))
	w.SubmitAndPay("tides")
	w.CLI("sync").Want(0)
	w.CLI("backup", filepath.Join(folder, "backup.db")).Want(0)
	sound := world.Must(os.ReadFile(filepath.Join(folder, "backup.db")))(t)

	for source, says := range map[string]string{
		filepath.Join(folder, "absent.db"): "does not exist",
		folder:                             "is not a file",
		target:                             "looks like a URL",
		unused:                             "nothing has been indexed",
		write("empty.db", nil):             "no ledger",
		write("notes.txt", bytes.Repeat([]byte("notes\n"), 999)): "not a database",
		write("cut.db", sound[:len(sound)/2]):                    "damaged",
	} {
		w.CLI("migrate", "--from-sqlite", source, "--db", target).Want(2, says)
	}
	w.CLI("migrate", "--from-sqlite", file).Want(2, "copies into PostgreSQL")
	w.CLI("status", "--db", target).Want(1, "no ledger")
	w.CLI("migrate", "--from-sqlite", filepath.Join(folder, "backup.db"), "--db", target).Want(0)
}
