package main

import (
	"context"
	"crypto/sha256"
	"fmt"
	"math/big"
	"math/rand/v2"
	"time"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/anvil/gateway"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

const (
	// slotsInEpoch keeps a payment confirming for four blocks: long enough to watch, and to undo.
	slotsInEpoch = 2
	// bountyTarget lasts for months of the demo's flow.
	bountyTarget = 1_000_000
	day          = 24 * time.Hour
)

// rewards are the bounties', in hundredths of a coin.
var rewards = []int64{25, 40, 120}

func hundredths(n int64) *big.Int { return new(big.Int).Mul(big.NewInt(n), big.NewInt(1e16)) }

// market is everything but the indexer: the chain, the registry, the gateway, and those who use them.
type market struct {
	node     *anvil.Node
	registry *anvil.Registry
	gateway  *gateway.Gateway
	bounties []uint64
	random   *rand.Rand
	files    int
}

// openMarket starts a chain whose history covers last month and the dashboard's chart.
func openMarket(ctx context.Context, now time.Time) (_ *market, err error) {
	now = now.UTC()
	start := time.Date(now.Year(), now.Month()-1, 1, 0, 0, 0, 0, time.UTC).Add(-2 * day)
	m := &market{gateway: gateway.New(), random: rand.New(rand.NewPCG(1, 2))}
	if m.node, err = anvil.StartNode(anvil.NodeOptions{SlotsInEpoch: slotsInEpoch, Genesis: start}); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			m.close()
		}
	}()
	if err := m.gateway.Start(); err != nil {
		return nil, err
	}
	// The faulty registry is the reference, with an admin who can sweep it.
	if m.registry, err = m.node.Deploy(anvil.Faulty); err != nil {
		return nil, err
	}
	for _, reward := range rewards {
		bounty, err := m.registry.CreateBounty(hundredths(reward), bountyTarget)
		if err != nil {
			return nil, err
		}
		m.bounties = append(m.bounties, bounty)
	}
	for noon := start.Add(day / 2); noon.Before(now.Truncate(day)) && ctx.Err() == nil; noon = noon.Add(day) {
		if err := m.backdate(noon); err != nil {
			return nil, err
		}
	}
	if err := m.node.SetNextTimestamp(time.Now()); err != nil {
		return nil, err
	}
	return m, m.node.Finalize()
}

func (m *market) close() {
	m.gateway.Close()
	m.node.Close()
}

// backdate mines one day's work in two blocks: a few submissions, then the validator's decisions.
func (m *market) backdate(at time.Time) error {
	if err := m.node.SetNextTimestamp(at); err != nil {
		return err
	}
	ids := make([]uint64, 2+m.random.IntN(4))
	if err := m.node.InOneBlock(func() (err error) {
		for i := 0; i < len(ids) && err == nil; i++ {
			ids[i], err = m.submit(m.upload())
		}
		return err
	}); err != nil {
		return err
	}
	return m.node.InOneBlock(func() (err error) {
		for i := 0; i < len(ids) && err == nil; i++ {
			if m.random.IntN(25) == 0 {
				_, err = m.registry.Reject(ids[i])
			} else {
				_, err = m.registry.Pay(ids[i])
			}
		}
		return err
	})
}

// newFile is a small file that differs from all before it.
func (m *market) newFile() []byte {
	m.files++
	return fmt.Appendf(nil, `{"station": %d, "tide_cm": %d}`+"\n", m.files, m.random.IntN(400))
}

// upload puts a new file on the gateway.
func (m *market) upload() lineage.Artifact {
	file := m.newFile()
	return lineage.Artifact{ArweaveTxID: m.gateway.Put(file), DataSHA256: sha256.Sum256(file)}
}

// submit registers an artifact for one of the bounties, from one of six contributors.
func (m *market) submit(a lineage.Artifact) (uint64, error) {
	return m.registry.Submit(anvil.Submission{
		BountyID: m.bounties[m.random.IntN(len(m.bounties))], Contributor: m.node.Accounts[1+m.random.IntN(6)],
		ArweaveTxID: a.ArweaveTxID, DataSHA256: a.DataSHA256,
	})
}
