package main

import (
	"crypto/sha256"
	"math/big"
	"time"

	"github.com/ethereum/go-ethereum/params"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/anvil/gateway"
)

// The chain's clock is fixed, so that every reader sees the dates and hashes that the tutorial shows.
var genesis = time.Date(2026, time.March, 2, 9, 0, 0, 0, time.UTC)

const secondsPerBlock = 24 * 60 * 60

// sandbox is a chain whose registry has one bounty and three datasets, and a gateway with their files.
type sandbox struct {
	node     *anvil.Node
	gateway  *gateway.Gateway
	registry *anvil.Registry
}

func open(rpcPort, gatewayPort int) (*sandbox, error) {
	node, err := anvil.StartNode(anvil.NodeOptions{Port: rpcPort, Genesis: genesis})
	if err != nil {
		return nil, err
	}
	s := &sandbox{node: node, gateway: gateway.New()}
	err = s.gateway.StartOn(gatewayPort)
	if err == nil {
		err = s.writeHistory()
	}
	if err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *sandbox) close() {
	s.gateway.Close()
	s.node.Close()
}

// writeHistory leaves dataset 1 paid, 2 ready to pay, and 3 with another file than the one that it commits to.
func (s *sandbox) writeHistory() (err error) {
	if err := s.node.Call(nil, "anvil_setBlockTimestampInterval", secondsPerBlock); err != nil {
		return err
	}
	if s.registry, err = s.node.Deploy(anvil.Reference); err != nil {
		return err
	}
	reward := new(big.Int).Mul(big.NewInt(25), big.NewInt(params.Ether))
	bounty, err := s.registry.CreateBounty(reward, 4)
	if err != nil {
		return err
	}
	for i, file := range []struct{ committed, uploaded string }{
		{"06:12,high\n", "06:12,high\n"},
		{"12:25,low\n", "12:25,low\n"},
		{"18:37,high\n", "18:37,low\n"},
	} {
		_, err := s.registry.Submit(anvil.Submission{
			BountyID: bounty, Contributor: s.node.Accounts[1+i],
			ArweaveTxID: s.gateway.Put([]byte(file.uploaded)), DataSHA256: sha256.Sum256([]byte(file.committed)),
		})
		if err != nil {
			return err
		}
	}
	_, err = s.registry.Pay(1)
	return err
}
