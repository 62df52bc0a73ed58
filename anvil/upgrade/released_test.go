package upgrade

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"
	"github.com/jmoiron/sqlx"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/anvil/gateway"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
)

// registry is the first contract that anvil's first account deploys, in every story.
var registry = common.HexToAddress("0x5fbdb2315678afecb367f032d93f642f64180aa3")

// released is a ledger that the first release wrote, loaded into a new database and not yet migrated.
type released struct {
	t      *testing.T
	folder string
	db     *sqlx.DB
	env    map[string]string
	// printed is what the release gave for this ledger.
	printed []txtar.File
}

// onReleased loads one story's ledger, on each database.
func onReleased(t *testing.T, story string, test func(t *testing.T, r *released)) {
	t.Helper()
	world.EachDatabase(t, func(t *testing.T, database world.Database) {
		test(t, loadReleased(t, story, database))
	})
}

func loadReleased(t *testing.T, story string, database world.Database) *released {
	driver := "sqlite"
	if database == world.Postgres {
		driver = "postgres"
	}
	location := database.Location(t)
	r := &released{t: t, folder: filepath.Join("testdata", "format1", story)}
	r.env = map[string]string{
		"ARCV_DB": location, "ARCV_REGISTRY": registry.Hex(), "ARCV_LISTEN": "127.0.0.1:0",
		// The ledgers grow older, and no result may depend on their age.
		"ARCV_STALLED_AFTER": "36500d", "ARCV_REFETCH_BUDGET": "0",
	}
	r.printed = txtar.Parse(r.read(driver + ".txtar")).Files

	// A dump changes its session's settings, so it has a connection of its own.
	loader := sqlx.MustOpen(driver, location)
	world.Must(loader.Exec(string(r.read(driver + ".sql"))))(t)
	r.do(loader.Close())
	if database == world.SQLite {
		// A dump does not hold the journal mode.
		location += "?_pragma=busy_timeout(60000)&_pragma=journal_mode(wal)"
	}
	db := world.Must(sqlx.Connect(driver, location))(t)
	t.Cleanup(func() { _ = db.Close() })
	r.db = db
	// `migrate` takes no --stalled-after, so the ledger's own setting must be the same.
	db.MustExec(`UPDATE ledger_deployments SET settings = replace(settings, '"stall_after":86400000000000', '"stall_after":' || $1)`,
		fmt.Sprint(int64(36500*24*time.Hour)))
	return r
}

func (r *released) do(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *released) read(name string) []byte {
	r.t.Helper()
	return world.Must(os.ReadFile(filepath.Join(r.folder, name)))(r.t)
}

// section is one thing that the release printed.
func (r *released) section(name string) string {
	r.t.Helper()
	for _, file := range r.printed {
		if file.Name == name {
			return strings.TrimSpace(string(file.Data))
		}
	}
	r.t.Fatalf("%s has no section %q", r.folder, name)
	return ""
}

func (r *released) start(args ...string) *world.Process {
	r.t.Helper()
	return world.Start(r.t, r.env, args...)
}

func (r *released) cli(args ...string) world.Result {
	r.t.Helper()
	return r.start(args...).Wait()
}

// startChain mines the story's blocks again from their signed transactions, so that today's contracts play no part.
func (r *released) startChain() *anvil.Node {
	r.t.Helper()
	blocks := decodeAll[struct {
		Hash         common.Hash
		Timestamp    hexutil.Uint64
		Miner        common.Address
		BaseFee      hexutil.Uint64 `json:"baseFeePerGas"`
		Transactions []hexutil.Bytes
	}](r.t, string(r.read("blocks.jsonl")))
	genesis := time.Unix(int64(blocks[0].Timestamp), 0)
	node := world.Must(anvil.StartNode(anvil.NodeOptions{SlotsInEpoch: 1, Genesis: genesis}))(r.t)
	r.t.Cleanup(node.Close)
	r.do(node.Call(nil, "evm_setAutomine", false))
	for _, block := range blocks[1:] {
		r.do(node.Call(nil, "anvil_setNextBlockBaseFeePerGas", block.BaseFee))
		for _, transaction := range block.Transactions {
			r.do(node.Call(nil, "eth_sendRawTransaction", transaction))
		}
		r.do(node.Call(nil, "anvil_setCoinbase", block.Miner))
		r.do(node.SetNextTimestamp(time.Unix(int64(block.Timestamp), 0)))
		r.do(node.Mine(1))
		if head := world.Must(node.Head())(r.t); head.Hash != block.Hash {
			r.t.Fatalf("anvil mined block %s, and the ledger has %s: see testdata/format1/README.md", head, block.Hash)
		}
	}
	r.env["ARCV_RPC"] = node.HTTP
	return node
}

type upload struct {
	ID       string
	Content  string
	NotMined bool `json:"not_mined"`
}

func (r *released) uploads() []upload { return decodeAll[upload](r.t, string(r.read("uploads.jsonl"))) }

// startGateway serves the story's uploads as they were served to the release.
func (r *released) startGateway() *gateway.Gateway {
	r.t.Helper()
	g := gateway.New()
	for _, upload := range r.uploads() {
		if id := g.Put([]byte(upload.Content)); id != upload.ID {
			r.t.Fatalf("the gateway gave the id %s, and the ledger has %s: see testdata/format1/README.md", id, upload.ID)
		}
		g.SetFault(upload.ID, gateway.Fault{Unconfirmed: upload.NotMined})
	}
	r.do(g.Start())
	r.t.Cleanup(g.Close)
	r.env["ARCV_GATEWAY"] = g.URL()
	return g
}

// startFileServer serves the story's uploads, and answers 404 on every other route.
func (r *released) startFileServer() {
	routes := http.NewServeMux()
	for _, upload := range r.uploads() {
		routes.HandleFunc("/raw/"+upload.ID, func(w http.ResponseWriter, request *http.Request) {
			http.ServeContent(w, request, "", time.Time{}, strings.NewReader(upload.Content))
		})
	}
	server := httptest.NewServer(routes)
	r.t.Cleanup(server.Close)
	r.env["ARCV_GATEWAY"] = server.URL
}

// decodeAll reads JSON values that follow one another.
func decodeAll[T any](t *testing.T, text string) (values []T) {
	t.Helper()
	for decoder := json.NewDecoder(strings.NewReader(text)); decoder.More(); {
		var value T
		if err := decoder.Decode(&value); err != nil {
			t.Fatalf("%v in:\n%s", err, text)
		}
		values = append(values, value)
	}
	return values
}
