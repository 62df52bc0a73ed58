// Package world lets a test tell a story: datasets are uploaded, submitted and paid on a local chain,
// faults are put in the indexer's way, and the ledger is read. Everything listens on loopback and ends with the test.
package world

import (
	"math/big"
	"os"
	"path/filepath"
	"testing"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
)

// Reward is what a world's bounty pays: 25 coins, which is beyond 64 bits of base units.
var Reward = new(big.Int).Mul(big.NewInt(25), big.NewInt(1e18))

// bountyTarget leaves room for any test, at a cost that anvil's first account can fund many times.
const bountyTarget = 100

// Options describe a world. The zero value has SQLite, the reference registry, and blocks that are final at once.
type Options struct {
	Database Database
	Variant  anvil.Variant
	Node     anvil.NodeOptions
}

// World is the real anvil with a registry and one bounty, and an indexer that is pointed at it.
type World struct {
	*Indexer
	Node     *anvil.Node
	Registry *anvil.Registry
	Bounty   uint64
	// Contributor is who Submit names.
	Contributor common.Address
}

// New starts a world.
func New(t testing.TB, options Options) *World {
	t.Helper()
	return On(t, Must(anvil.StartNode(options.Node))(t), options)
}

// On starts a world on a node that is running, and closes that node with the test.
func On(t testing.TB, node *anvil.Node, options Options) *World {
	t.Helper()
	if options.Variant.Name == "" {
		options.Variant = anvil.Reference
	}
	t.Cleanup(node.Close)
	registry := Must(node.Deploy(options.Variant))(t)
	w := &World{
		Indexer: newIndexer(t, options.Database, proxy.To(node.HTTP), registry.Address),
		Node:    node, Registry: registry, Contributor: node.Accounts[1],
		Bounty: Must(registry.CreateBounty(Reward, bountyTarget))(t),
	}
	if w.Config.Spec = options.Variant.Spec(); w.Config.Spec.ABI != nil {
		file := filepath.Join(t.TempDir(), "abi.json")
		w.Do(os.WriteFile(file, options.Variant.ABI(), 0o600))
		w.useSpec(file)
	}
	return w
}

// OnBoth tells a story once on each database, in parallel with other tests.
func OnBoth(t *testing.T, options Options, story func(t *testing.T, w *World)) {
	t.Helper()
	EachDatabase(t, func(t *testing.T, database Database) {
		options := options
		options.Database = database
		story(t, New(t, options))
	})
}

// Must ends the test if a call failed: Must(call())(t).
func Must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// Submit uploads a small file with this content, and registers it.
func (w *World) Submit(content string) uint64 {
	w.t.Helper()
	return w.SubmitArtifact(w.Upload(content))
}

// SubmitArtifact registers any id and digest.
func (w *World) SubmitArtifact(arweaveID string, digest common.Hash) uint64 {
	w.t.Helper()
	submission := anvil.Submission{BountyID: w.Bounty, DataSHA256: digest, ArweaveTxID: arweaveID, Contributor: w.Contributor}
	return Must(w.Registry.Submit(submission))(w.t)
}

// Pay pays a dataset, and returns the transaction's hash.
func (w *World) Pay(id uint64) common.Hash {
	w.t.Helper()
	return Must(w.Registry.Pay(id))(w.t)
}

// SubmitAndPay is Submit, then Pay.
func (w *World) SubmitAndPay(content string) uint64 {
	w.t.Helper()
	id := w.Submit(content)
	w.Pay(id)
	return id
}

// Reject rejects a dataset, and returns the transaction's hash.
func (w *World) Reject(id uint64) common.Hash {
	w.t.Helper()
	return Must(w.Registry.Reject(id))(w.t)
}

// Mine adds empty blocks.
func (w *World) Mine(blocks uint64) {
	w.t.Helper()
	w.Do(w.Node.Mine(blocks))
}

// Finalize mines until the present head is final.
func (w *World) Finalize() {
	w.t.Helper()
	w.Do(w.Node.Finalize())
}

// Head is the chain's height.
func (w *World) Head() uint64 {
	w.t.Helper()
	return Must(w.Node.Head())(w.t).Number
}

// Snapshot marks a point for ReorgTo.
func (w *World) Snapshot() anvil.Snapshot {
	w.t.Helper()
	return Must(w.Node.Snapshot())(w.t)
}

// ReorgTo replaces the blocks after a snapshot with as many empty ones.
func (w *World) ReorgTo(fork anvil.Snapshot) {
	w.t.Helper()
	depth := w.Head() - fork.Head.Number
	w.Do(w.Node.Revert(fork))
	w.Mine(depth)
}
