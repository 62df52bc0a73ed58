// Package recorder made the ledgers beside it. It builds only in a checkout of the first release: see README.md.
package recorder

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"math/big"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"
	"github.com/ethereum/go-ethereum/crypto"
	"github.com/jmoiron/sqlx"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/anvil/tools"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/internal/operator"
)

var genesis = time.Date(2026, 1, 10, 12, 0, 0, 0, time.UTC)

type upload struct {
	ID       string `json:"id"`
	Content  string `json:"content"`
	NotMined bool   `json:"not_mined,omitempty"`
}

// ledger is one database, and the sections of its .txtar file.
type ledger struct {
	driver, location string
	printed          bytes.Buffer
}

func (l *ledger) add(name, content string) {
	fmt.Fprintf(&l.printed, "-- %s --\n%s\n", name, strings.TrimSpace(content))
}

// recording is one chain and gateway, which the binary follows into a ledger on each database.
type recording struct {
	*world.World
	t       *testing.T
	folder  string
	ledgers []*ledger
	uploads []*upload

	receiver *httptest.Server
	mu       sync.Mutex
	received []string
	refusing atomic.Bool
}

func newRecording(t *testing.T, name string) *recording {
	r := &recording{t: t, folder: filepath.Join(os.Getenv("OUTPUT"), name)}
	r.World = world.New(t, world.Options{
		Variant: anvil.Variant{Name: "RepricedRegistry", FirstID: 1},
		Node:    anvil.NodeOptions{SlotsInEpoch: 1, Genesis: genesis},
	})
	r.Do(os.MkdirAll(r.folder, 0o755))
	r.ledgers = []*ledger{
		{driver: "sqlite", location: world.SQLite.Location(t)},
		{driver: "postgres", location: world.Postgres.Location(t)},
	}
	r.receiver = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if r.refusing.Load() {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		body, _ := io.ReadAll(request.Body)
		r.mu.Lock()
		defer r.mu.Unlock()
		r.received = append(r.received, request.Header.Get("webhook-id")+" "+string(body))
	}))
	t.Cleanup(r.receiver.Close)
	r.Env["ARCV_WEBHOOK"] = r.receiver.URL
	r.Env["ARCV_WEBHOOK_SECRET"] = "whsec_AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA="
	r.Env["ARCV_CALL_RETENTION"] = "36500d"
	return r
}

func (r *recording) write(name string, content []byte) {
	r.Do(os.WriteFile(filepath.Join(r.folder, name), content, 0o644))
}

func (r *recording) useABI(abi []byte) {
	r.write("abi.json", append(abi, '\n'))
	r.Env["ARCV_ABI"] = filepath.Join(r.folder, "abi.json")
}

func (r *recording) serveGateway(handler http.HandlerFunc) {
	server := httptest.NewServer(handler)
	r.t.Cleanup(server.Close)
	r.Env["ARCV_GATEWAY"] = server.URL
}

func (r *recording) upload(content string) *upload {
	added := &upload{ID: r.Gateway.Put([]byte(content)), Content: content}
	r.uploads = append(r.uploads, added)
	return added
}

func (r *recording) submit(content string) uint64 {
	return r.SubmitArtifact(r.upload(content).ID, sha256.Sum256([]byte(content)))
}

func (r *recording) setReward(reward *big.Int) {
	world.Must(r.Registry.Transact(nil, "setReward", new(big.Int).SetUint64(r.Bounty), reward))(r.t)
}

func (r *recording) cli(l *ledger, args ...string) world.Result {
	r.Env["ARCV_DB"] = l.location
	result := r.CLI(args...)
	if result.Code != 0 && result.Code != 3 {
		result.Want(0)
	}
	return result
}

func (r *recording) sync(flags ...string) {
	for _, l := range r.ledgers {
		r.cli(l, append([]string{"sync"}, flags...)...)
	}
}

func (r *recording) runWebhooks() {
	for _, l := range r.ledgers {
		r.deliver(l)
	}
}

// deliver runs the binary until no webhook waits, and returns the messages.
func (r *recording) deliver(l *ledger) []string {
	r.received = nil
	run := r.Start("run", "--db", l.location)
	run.AwaitLog("sending webhooks")
	world.Eventually(r.t, "all is delivered", func() bool {
		return strings.Contains(r.cli(l, "webhook", "list").Stdout, "with 0 message")
	})
	run.Stop().Want(0)
	return slices.Compact(r.received)
}

func (r *recording) acknowledgeFindingOf(dataset string) {
	for _, l := range r.ledgers {
		var id string
		r.Do(r.open(l).Get(&id, `SELECT id FROM findings WHERE dataset_id = '`+dataset+`'`))
		r.cli(l, "acknowledge", id, "--by", "treasurer", "--reason", "the sponsor has been told")
	}
}

func (r *recording) callReverify(dataset string) {
	key := world.Must(crypto.ToECDSA(crypto.Keccak256([]byte("on-call"))))(r.t)
	for _, l := range r.ledgers {
		r.cli(l, "operator", "add", "on-call", crypto.PubkeyToAddress(key.PublicKey).Hex())
		r.cli(l, "operator", "add", "former", common.Address{0xf0}.Hex())
		r.cli(l, "operator", "revoke", common.Address{0xf0}.Hex())
		serve := r.Start("serve", "--db", l.location)
		client := operator.Client{
			URL: serve.URL(), Key: key, Domain: operator.Domain{ChainID: r.Node.ChainID, Registry: r.Registry.Address},
		}
		call := operator.Call{Action: "reverify", Params: `{"dataset_id":"` + dataset + `"}`, CallID: common.Hash{1}}
		l.add("call", r.json(world.Must(client.Send(r.t.Context(), call))(r.t)))
		serve.Stop().Want(0)
	}
}

func (r *recording) json(value any) string { return string(world.Must(json.Marshal(value))(r.t)) }

func (r *recording) open(l *ledger) *sqlx.DB {
	db := sqlx.MustOpen(l.driver, l.location)
	r.t.Cleanup(func() { db.Close() })
	return db
}

func (r *recording) save(datasets int) {
	r.saveChain()
	var lines []string
	for _, upload := range r.uploads {
		lines = append(lines, r.json(upload))
	}
	r.write("uploads.jsonl", []byte(strings.Join(lines, "\n")+"\n"))
	for _, l := range r.ledgers {
		// A short run leaves rows in River's tables, and no message is taken.
		r.refusing.Store(true)
		run := r.Start("run", "--db", l.location)
		run.AwaitLog("sending webhooks")
		time.Sleep(2 * time.Second)
		run.Stop().Want(0)
		r.refusing.Store(false)

		r.write(l.driver+".sql", r.dump(l))
		r.print(l, datasets)
		l.add("webhooks", strings.Join(r.deliver(l), "\n"))
		r.write(l.driver+".txtar", l.printed.Bytes())
	}
}

func (r *recording) saveChain() {
	var lines []string
	for number := range r.Head() + 1 {
		var block struct {
			Hash         common.Hash    `json:"hash"`
			Timestamp    hexutil.Uint64 `json:"timestamp"`
			Miner        common.Address `json:"miner"`
			BaseFee      hexutil.Uint64 `json:"baseFeePerGas"`
			Transactions []string       `json:"transactions"`
		}
		r.Do(r.Node.Call(&block, "eth_getBlockByNumber", hexutil.Uint64(number), false))
		for i, hash := range block.Transactions {
			r.Do(r.Node.Call(&block.Transactions[i], "eth_getRawTransactionByHash", hash))
		}
		lines = append(lines, r.json(block))
	}
	r.write("blocks.jsonl", []byte(strings.Join(lines, "\n")+"\n"))
}

// notSQL is pg_dump's comments, its commands for psql, and empty lines.
var notSQL = regexp.MustCompile(`(?m)^(--.*|\\.*|)\n`)

func (r *recording) dump(l *ledger) []byte {
	if l.driver == "sqlite" {
		return world.Must(exec.Command("sqlite3", l.location, ".dump").Output())(r.t)
	}
	pgDump := filepath.Join(world.Must(tools.Postgres())(r.t), "pg_dump")
	command := exec.Command(pgDump, "--no-owner", "--no-privileges", "--rows-per-insert=1000", l.location)
	dump := notSQL.ReplaceAll(world.Must(command.Output())(r.t), nil)
	// River names its clients after the machine.
	host := strings.ReplaceAll(world.Must(os.Hostname())(r.t), ".", "_")
	return bytes.ReplaceAll(dump, []byte(host+"_"), []byte("host_"))
}

func (r *recording) print(l *ledger, datasets int) {
	command := func(line string) string {
		stdout := r.cli(l, strings.Fields(line)...).Stdout
		l.add("arcv-indexer "+line, r.compact(stdout))
		return stdout
	}
	command("status --json")
	for id := range datasets {
		command(fmt.Sprintf("show %d --json", id+1))
	}
	command("findings --all --json")
	command("webhook list --json")
	for _, month := range []string{"2026-01", "2026-02"} {
		command("report --json --month " + month)
	}
	if filepath.Base(r.folder) != "sound" {
		return
	}
	command("report --json --month 2026-01 --as-of 12")
	command("operator list --json")
	command("operator audit --json")
	command("proof export 1")
	l.add("export.csv", r.cli(l, "export").Stdout)

	serve := r.Start("serve", "--db", l.location)
	for _, path := range []string{"/v1/changes?cursor=0&limit=1000", "/v1/bounties", "/v1/contributors"} {
		reply := world.Must(http.Get(serve.URL() + path))(r.t)
		l.add("GET "+path, r.compact(string(world.Must(io.ReadAll(reply.Body))(r.t))))
	}
	serve.Stop().Want(0)

	for _, view := range []string{
		"datasets ORDER BY dataset_id", "final_settlements ORDER BY dataset_id", "bounty_totals ORDER BY bounty_id",
		"contributor_totals ORDER BY contributor", "daily_totals ORDER BY day", "findings ORDER BY id", "sync_status",
	} {
		var lines []string
		rows := world.Must(r.open(l).Queryx("SELECT * FROM " + view))(r.t)
		for rows.Next() {
			row := map[string]any{}
			r.Do(rows.MapScan(row))
			for column, value := range row {
				switch value := value.(type) {
				case []byte:
					row[column] = string(value)
				case time.Time:
					row[column] = value.UTC()
				}
			}
			lines = append(lines, r.json(row))
		}
		l.add("SELECT * FROM "+view, strings.Join(lines, "\n"))
	}
}

// compact puts each JSON value on one line.
func (r *recording) compact(values string) string {
	var lines bytes.Buffer
	for decoder := json.NewDecoder(strings.NewReader(values)); decoder.More(); {
		var value json.RawMessage
		r.Do(decoder.Decode(&value))
		r.Do(json.Compact(&lines, value))
		lines.WriteByte('\n')
	}
	return lines.String()
}
