package geth

import (
	"context"
	"crypto/ecdsa"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"slices"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/crypto"
	"github.com/ethereum/go-ethereum/eth"
	"github.com/ethereum/go-ethereum/eth/catalyst"
	"github.com/ethereum/go-ethereum/params"

	"github.com/arcv-indexer/arcv-indexer/anvil"
)

// The services here give the harness anvil's methods for sending and mining. All that an indexer asks is go-ethereum's own.

type keys map[common.Address]*ecdsa.PrivateKey

func newKeys() keys {
	all := keys{}
	for i := range 3 {
		key := crypto.ToECDSAUnsafe(crypto.Keccak256(fmt.Append(nil, "test account ", i)))
		all[crypto.PubkeyToAddress(key.PublicKey)] = key
	}
	return all
}

type wallet struct {
	backend *eth.Ethereum
	keys    keys
}

func (w *wallet) Accounts() []common.Address {
	return slices.SortedFunc(maps.Keys(w.keys), common.Address.Cmp)
}

func (w *wallet) SendTransaction(ctx context.Context, message anvil.Message) (common.Hash, error) {
	if err := w.backend.TxPool().Sync(); err != nil {
		return common.Hash{}, err
	}
	rules := w.backend.BlockChain().Config()
	gas := params.MaxTxGas
	if rules.AmsterdamTime != nil {
		// New state costs far more there, and does not count towards the cap.
		gas = blockGas / 2
	}
	transaction, err := types.SignNewTx(w.keys[message.From], types.LatestSigner(rules), &types.DynamicFeeTx{
		ChainID: rules.ChainID, Nonce: w.backend.TxPool().PoolNonce(message.From),
		Gas: gas, GasTipCap: big.NewInt(params.GWei), GasFeeCap: big.NewInt(100 * params.GWei),
		To: message.To, Value: message.Value.ToInt(), Data: message.Data,
	})
	if err != nil {
		return common.Hash{}, err
	}
	return transaction.Hash(), w.backend.APIBackend.SendTx(ctx, transaction)
}

type miner struct {
	backend *eth.Ethereum
	beacon  *catalyst.SimulatedBeacon
}

// SetAutomine has nothing to switch: this node mines only when it is asked to.
func (m *miner) SetAutomine(bool) {}

// SetCoinbase is not needed to tell two branches apart: each block here has a random value of its own.
func (m *miner) SetCoinbase(common.Address) {}

func (m *miner) Mine(blocks hexutil.Uint64) error {
	for range blocks {
		if before := m.Snapshot(); m.beacon.Commit() == before {
			return errors.New("go-ethereum made no block")
		}
	}
	return nil
}

func (m *miner) Snapshot() common.Hash { return m.backend.BlockChain().CurrentBlock().Hash() }

// Revert drops the transactions of the later blocks too, which the node would mine again.
func (m *miner) Revert(block common.Hash) (bool, error) {
	if err := m.beacon.Fork(block); err != nil {
		return false, err
	}
	err := m.backend.TxPool().Sync()
	m.beacon.Rollback()
	return true, err
}
