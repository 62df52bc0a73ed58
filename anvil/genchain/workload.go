package genchain

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"math/big"
	"math/rand/v2"
	"slices"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"
)

// Of each five blocks of a Workload one is the registry's, with five
// submissions and four payments, so there are as many blocks as datasets.
const (
	SubmissionsPerRound = 5
	PaymentsPerRound    = 4
	BlocksPerRound      = 5

	// ArtifactSize is the length of every artifact.
	ArtifactSize = 4 << 10

	firstBounties       = 20
	defaultContributors = 500
)

// Shape varies a Workload. The zero value has 20 bounties, 500 contributors, and the chain to itself.
type Shape struct {
	Contributors int
	// DatasetsPerBounty, if it is set, adds bounties so that there is one for so many datasets.
	DatasetsPerBounty uint64
	// Others is how many transactions of strangers share each of the registry's blocks.
	Others int
}

// Workload fills a fresh chain with a registry's steady traffic.
type Workload struct {
	chain               *Chain
	shape               Shape
	random              *rand.ChaCha8
	contributors        []common.Address
	bounties, submitted uint64
}

// NewWorkload prepares traffic for c, on which nothing else may be submitted.
func NewWorkload(c *Chain, shape Shape) *Workload {
	w := &Workload{chain: c, shape: shape, random: rand.NewChaCha8([32]byte{})}
	for range cmp.Or(shape.Contributors, defaultContributors) {
		w.contributors = append(w.contributors, w.address())
	}
	return w
}

// Grow mines whole rounds until at least this many more datasets exist.
func (w *Workload) Grow(datasets int) {
	for n := 0; n < datasets; n += SubmissionsPerRound {
		w.chain.MineEmpty(BlocksPerRound - 1)
		w.MineBusy()
	}
}

// MineBusy mines a block that submits five datasets and pays the first four.
// The fifth stays pending. The block also creates the bounties that are due.
func (w *Workload) MineBusy() *Block {
	txs := w.newBounties()
	for range SubmissionsPerRound {
		var id [32]byte
		_, _ = w.random.Read(id[:])
		txs = append(txs, Submit{
			Bounty:      1 + w.random.Uint64()%w.bounties,
			Digest:      sha256.Sum256(artifact(id)),
			ArweaveID:   base64.RawURLEncoding.EncodeToString(id[:]),
			Contributor: w.contributor(),
		})
	}
	for i := range uint64(PaymentsPerRound) {
		txs = append(txs, Pay{Dataset: w.submitted + 1 + i})
	}
	w.submitted += SubmissionsPerRound
	for i := range w.shape.Others {
		txs = slices.Insert(txs, int(w.random.Uint64()%uint64(len(txs))), w.strangersTransaction(i))
	}
	return w.chain.Mine(txs...)
}

func (w *Workload) newBounties() (txs []Tx) {
	wanted := uint64(firstBounties)
	if each := w.shape.DatasetsPerBounty; each > 0 {
		wanted = max(wanted, (w.submitted+SubmissionsPerRound)/each)
	}
	for ; w.bounties < wanted; w.bounties++ {
		// From 1.25 to 25 USDC, so that both amounts and sums overflow 64 bits.
		reward := times(big.NewInt(1_250_000_000_000_000_001), w.bounties%firstBounties+1)
		txs = append(txs, CreateBounty{Sponsor: w.contributor(), Reward: reward, Target: 1 << 30})
	}
	return txs
}

// strangersTransaction sends the chain's coin, with its system log. Every third is a swap, with two logs of a token too.
func (w *Workload) strangersTransaction(i int) Tx {
	transferOf := func(emitter common.Address) types.Log {
		amount := words{}.uint(w.random.Uint64())
		return *newLog(emitter, amount, topicTransfer, addressWord(w.address()), addressWord(w.address()))
	}
	logs := Emit{transferOf(systemEmitter)}
	if i%3 == 0 {
		token := w.address()
		logs = append(logs, transferOf(token), transferOf(token))
	}
	return logs
}

func (w *Workload) contributor() common.Address {
	return w.contributors[w.random.Uint64()%uint64(len(w.contributors))]
}

func (w *Workload) address() (address common.Address) {
	_, _ = w.random.Read(address[:])
	return address
}

// Artifact returns the bytes that a Workload committed to under an Arweave id.
// They follow from the id alone, so a gateway needs to store nothing. It
// reports false for an id that is not canonical.
func Artifact(arweaveID string) ([]byte, bool) {
	id, err := base64.RawURLEncoding.Strict().DecodeString(arweaveID)
	if err != nil || len(id) != sha256.Size {
		return nil, false
	}
	return artifact([32]byte(id)), true
}

func artifact(id [32]byte) []byte {
	random := rand.NewPCG(binary.BigEndian.Uint64(id[:]), binary.BigEndian.Uint64(id[8:]))
	content := make([]byte, 0, ArtifactSize)
	for len(content) < ArtifactSize {
		content = binary.LittleEndian.AppendUint64(content, random.Uint64())
	}
	return content
}
