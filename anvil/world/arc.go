package world

import (
	"testing"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
)

// Arc is a generated chain that behaves as Arc does, with one bounty, and an indexer that is pointed at it.
// It is for what anvil cannot do: system logs, foreign headers and transactions, and long chains.
type Arc struct {
	*Indexer
	Chain       *genchain.Chain
	Contributor common.Address
}

// NewArc starts such a world.
func NewArc(t testing.TB, database Database, config genchain.Config) *Arc {
	t.Helper()
	chain := genchain.New(config)
	w := &Arc{Indexer: newIndexer(t, database, proxy.New(chain), chain.Registry()), Chain: chain, Contributor: common.Address{0xc0, 0x01}}
	w.Mine(genchain.CreateBounty{Reward: Reward, Target: 1_000_000})
	return w
}

// Mine adds a block in which nothing reverts.
func (w *Arc) Mine(transactions ...genchain.Tx) *genchain.Block {
	w.t.Helper()
	block := w.Chain.Mine(transactions...)
	w.Do(block.Err())
	return block
}

// Submission uploads a small file with this content, and returns the transaction that registers it.
func (w *Arc) Submission(content string) genchain.Submit {
	id, digest := w.Upload(content)
	return genchain.Submit{Bounty: 1, Digest: digest, ArweaveID: id, Contributor: w.Contributor}
}

// Submit mines a Submission, and returns the dataset's id.
func (w *Arc) Submit(content string) uint64 {
	w.t.Helper()
	return w.Mine(w.Submission(content)).DatasetCount()
}

// SubmitAndPay is Submit, then a block that pays.
func (w *Arc) SubmitAndPay(content string) uint64 {
	w.t.Helper()
	id := w.Submit(content)
	w.Mine(genchain.Pay{Dataset: id})
	return id
}
