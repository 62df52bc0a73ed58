package genchain

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"math/big"
	"math/rand/v2"

	"github.com/ethereum/go-ethereum/common"
)

// The shape of a Workload. Of each five blocks one is busy, with five
// submissions and four payments, so there are as many blocks as datasets.
const (
	WorkloadBounties     = 20
	WorkloadContributors = 500
	SubmissionsPerRound  = 5
	PaymentsPerRound     = 4
	BlocksPerRound       = 5

	// ArtifactSize is the length of every artifact.
	ArtifactSize = 4 << 10
)

// Workload fills a fresh chain with a registry's steady traffic.
type Workload struct {
	chain        *Chain
	random       *rand.ChaCha8
	contributors []common.Address
	submitted    uint64
}

// NewWorkload prepares traffic for c, on which nothing else may be submitted.
func NewWorkload(c *Chain) *Workload {
	w := &Workload{chain: c, random: rand.NewChaCha8([32]byte{}), contributors: make([]common.Address, WorkloadContributors)}
	for i := range w.contributors {
		_, _ = w.random.Read(w.contributors[i][:])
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
// The fifth stays pending. The first such block also creates the bounties.
func (w *Workload) MineBusy() *Block {
	var txs []Tx
	if w.submitted == 0 {
		for i := range int64(WorkloadBounties) {
			// From 1.25 to 25 USDC, so that both amounts and sums overflow 64 bits.
			reward := new(big.Int).Mul(big.NewInt(i+1), big.NewInt(1_250_000_000_000_000_001))
			txs = append(txs, CreateBounty{Sponsor: w.contributor(), Reward: reward, Target: 1 << 30})
		}
	}
	for range SubmissionsPerRound {
		var id [32]byte
		_, _ = w.random.Read(id[:])
		txs = append(txs, Submit{
			Bounty:      1 + w.random.Uint64()%WorkloadBounties,
			Digest:      sha256.Sum256(artifact(id)),
			ArweaveID:   base64.RawURLEncoding.EncodeToString(id[:]),
			Contributor: w.contributor(),
		})
	}
	for i := range uint64(PaymentsPerRound) {
		txs = append(txs, Pay{Dataset: w.submitted + 1 + i})
	}
	w.submitted += SubmissionsPerRound
	return w.chain.Mine(txs...)
}

func (w *Workload) contributor() common.Address {
	return w.contributors[w.random.Uint64()%WorkloadContributors]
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
