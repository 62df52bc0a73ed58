package upgrade

import (
	"crypto/rand"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/crypto"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/internal/operator"
)

func get(t *testing.T, url string) string {
	t.Helper()
	reply, err := http.Get(url)
	if err != nil {
		t.Fatal(err)
	}
	defer reply.Body.Close()
	body := string(world.Must(io.ReadAll(reply.Body))(t))
	if reply.StatusCode != http.StatusOK {
		t.Fatalf("GET %s: %s: %s", url, reply.Status, body)
	}
	return body
}

func TestAMigratedLedgerShowsAllThatTheReleaseShowed(t *testing.T) {
	onReleased(t, "sound", func(_ *testing.T, r *released) {
		r.cli("migrate").Want(0)
		r.wantAllThatWasShown()
	})
}

func (r *released) wantAllThatWasShown() {
	t := r.t
	r.cli("check").Want(0, "All 9 datasets")
	api := r.start("serve").URL()
	for _, section := range r.printed {
		var now string
		switch kind, rest, _ := strings.Cut(section.Name, " "); {
		case strings.HasPrefix(rest, "proof export"):
			// It needs the chain, and has a test of its own.
			continue
		case kind == "arcv-indexer":
			now = r.cli(strings.Fields(rest)...).Stdout
		case kind == "GET":
			now = get(t, api+rest)
		case kind == "SELECT" && r.db != nil:
			now = r.queryAsJSON(section.Name)
		default:
			continue
		}
		wantKept(t, section.Name, string(section.Data), now)
	}
	wantKept(t, "export", csvAsJSON(t, r.section("export.csv")), csvAsJSON(t, r.cli("export").Want(0).Stdout))

	r.wantCursorsToResume(api)
	r.wantRetriedCallToGetItsReceipt(api)
}

func (r *released) wantCursorsToResume(api string) {
	r.t.Helper()
	type feed struct{ Items []struct{ Cursor string } }
	changes := decodeAll[feed](r.t, r.section("GET /v1/changes?cursor=0&limit=1000"))[0].Items
	for i, change := range changes[:len(changes)-1] {
		next := decodeAll[feed](r.t, get(r.t, api+"/v1/changes?limit=1&cursor="+change.Cursor))[0].Items
		if len(next) != 1 || next[0] != changes[i+1] {
			r.t.Errorf("after the cursor %s comes %v, want %v", change.Cursor, next, changes[i+1])
		}
	}
}

func (r *released) wantRetriedCallToGetItsReceipt(api string) {
	r.t.Helper()
	client := operator.Client{
		URL:    api,
		Key:    world.Must(crypto.ToECDSA(crypto.Keccak256([]byte("on-call"))))(r.t),
		Domain: operator.Domain{ChainID: anvil.DefaultChainID, Registry: registry},
	}
	call := operator.Call{Action: "reverify", Params: `{"dataset_id":"4"}`, CallID: common.Hash{1}}
	answer := world.Must(client.Send(r.t.Context(), call))(r.t)
	wantKept(r.t, "the retried call", r.section("call"), string(world.Must(json.Marshal(answer))(r.t)))
	audit := r.cli("operator", "audit", "--json").Want(0).Stdout
	wantKept(r.t, "the audit after the retry", r.section("arcv-indexer operator audit --json"), audit)
}

func TestAUsersViewAndAReadersGrantsSurviveMigration(t *testing.T) {
	onReleased(t, "sound", func(t *testing.T, r *released) {
		views := []string{
			"datasets", "final_settlements", "bounty_totals", "contributor_totals", "daily_totals", "findings",
			"sync_status", "our_books",
		}
		r.db.MustExec(`CREATE VIEW our_books AS SELECT * FROM datasets WHERE status = 'final'`)
		books := r.queryAsJSON(`SELECT * FROM our_books ORDER BY dataset_id`)
		// A role belongs to the whole server, so each test has its own.
		role := "reader_" + strings.ToLower(rand.Text())
		hasRoles := r.db.DriverName() == "postgres"
		if hasRoles {
			r.db.MustExec(`CREATE ROLE ` + role)
			t.Cleanup(func() { r.db.MustExec(`DROP OWNED BY ` + role + `; DROP ROLE ` + role) })
			r.db.MustExec(`GRANT SELECT ON ` + strings.Join(views, ", ") + ` TO ` + role)
		}

		r.cli("migrate").Want(0)

		wantKept(t, "our_books", books, r.queryAsJSON(`SELECT * FROM our_books ORDER BY dataset_id`))
		reader := r.db.MustBegin()
		defer func() { _ = reader.Rollback() }()
		if hasRoles {
			reader.MustExec(`SET LOCAL ROLE ` + role)
		}
		for _, view := range views {
			var rows int
			if err := reader.Get(&rows, `SELECT count(*) FROM `+view); err != nil || rows == 0 {
				t.Errorf("the reader gets %d rows of %s: %v", rows, view, err)
			}
		}
	})
}

func TestTheReleasesProofStillChecksAndItsKeptReceiptStillExports(t *testing.T) {
	onReleased(t, "sound", func(t *testing.T, r *released) {
		r.cli("migrate").Want(0)
		folder := t.TempDir()
		write := func(name, content string) string {
			path := filepath.Join(folder, name)
			r.do(os.WriteFile(path, []byte(content), 0o600))
			return path
		}
		oldProof := write("old.json", r.section("arcv-indexer proof export 1"))
		artifact := write("artifact", r.uploads()[0].Content)
		type log struct {
			BlockHash string `json:"block_hash"`
		}
		logs := decodeAll[struct{ Submission, Payment log }](t, r.section("arcv-indexer show 1 --json"))[0]
		wantVerdict := func(want, file string, flags ...string) {
			t.Helper()
			var report struct{ Verdict string }
			r.cli(append([]string{"proof", "check", file, "--json"}, flags...)...).Want(0).JSON(&report)
			if report.Verdict != want {
				t.Errorf("%s with %q is %s, want %s", filepath.Base(file), flags, report.Verdict, want)
			}
		}

		wantVerdict("proved", oldProof, "--artifact", artifact,
			"--block-hash", logs.Payment.BlockHash, "--submission-block-hash", logs.Submission.BlockHash)
		// With no node, the payment's receipt can only be the one that the release kept.
		keptProof := write("kept.json", r.cli("proof", "export", "1").Want(0).Stdout)
		wantVerdict("payment_proved", keptProof, "--block-hash", logs.Payment.BlockHash)

		r.startChain()
		wantVerdict("proved", oldProof, "--artifact", artifact)
		newProof := write("new.json", r.cli("proof", "export", "1").Want(0).Stdout)
		wantVerdict("proved", newProof, "--artifact", artifact)

		// One sync gains the submission's proof, so that a whole file needs no node.
		r.startGateway()
		r.cli("sync")
		delete(r.env, "ARCV_RPC")
		whole := r.cli("proof", "export", "1").Want(0).Stdout
		wantVerdict("proved", write("whole.json", whole), "--artifact", artifact,
			"--block-hash", logs.Payment.BlockHash, "--submission-block-hash", logs.Submission.BlockHash)
	})
}
