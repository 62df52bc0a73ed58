package anvil

import (
	"errors"
	"fmt"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/rpc"
)

// gasAllowance is enough to deploy any of our contracts. A fixed figure saves an estimate, which
// runs the transaction many times.
const gasAllowance = 15_000_000

// Message is a transaction or a call. From must be among the node's Accounts to be sent.
type Message struct {
	From  common.Address  `json:"from"`
	To    *common.Address `json:"to,omitempty"`
	Data  hexutil.Bytes   `json:"data,omitempty"`
	Value *hexutil.Big    `json:"value,omitempty"`
}

// RevertError is a call or transaction that the contract refused.
type RevertError struct {
	// Name is the custom error's, where the contract's ABI is known.
	Name string
	Data []byte
}

func (e *RevertError) Error() string {
	if e.Name != "" {
		return "reverted with " + e.Name
	}
	return fmt.Sprintf("reverted with data %#x", e.Data)
}

// unminedBlock holds what was sent for a block that is not mined yet.
type unminedBlock struct {
	transactions []common.Hash
	// issued counts the ids that those transactions will take.
	issued map[counter]uint64
}

// Read runs a message against the head's state and returns its output.
func (n *Node) Read(message Message) ([]byte, error) {
	var output hexutil.Bytes
	err := n.Call(&output, "eth_call", message, rpc.LatestBlockNumber)
	if refusal, ok := errors.AsType[rpc.DataError](err); ok {
		if data, ok := refusal.ErrorData().(string); ok {
			return nil, &RevertError{Data: common.FromHex(data)}
		}
	}
	return output, err
}

// Send mines a transaction and returns its hash. One that would revert is a RevertError and mines
// nothing. Within InOneBlock it is only queued.
func (n *Node) Send(message Message) (common.Hash, error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.send(message)
}

func (n *Node) send(message Message) (common.Hash, error) {
	if n.open != nil {
		return n.queue(message)
	}
	if _, err := n.Read(message); err != nil {
		return common.Hash{}, err
	}
	// anvil's automatic miner shows a receipt before it has cleared its pool, and a reorg in that
	// moment loses the next transaction. Mining by request is done when it returns.
	if err := n.openBlock(); err != nil {
		return common.Hash{}, err
	}
	hash, err := n.queue(message)
	return hash, errors.Join(err, n.closeBlock())
}

// InOneBlock switches automatic mining off while send runs, then mines all that it sent, in order,
// in one block. It fails if any of those transactions reverted.
func (n *Node) InOneBlock(send func() error) error {
	n.mu.Lock()
	err := n.openBlock()
	n.mu.Unlock()
	if err != nil {
		return err
	}
	err = send()
	n.mu.Lock()
	defer n.mu.Unlock()
	return errors.Join(err, n.closeBlock())
}

func (n *Node) openBlock() error {
	if n.open != nil {
		return errors.New("InOneBlock is already running")
	}
	if err := n.Call(nil, "evm_setAutomine", false); err != nil {
		return err
	}
	n.open = &unminedBlock{issued: map[counter]uint64{}}
	return nil
}

func (n *Node) queue(message Message) (common.Hash, error) {
	transaction := struct {
		Message
		Gas hexutil.Uint64 `json:"gas"`
	}{message, gasAllowance}
	var hash common.Hash
	if err := n.Call(&hash, "eth_sendTransaction", transaction); err != nil {
		return common.Hash{}, err
	}
	n.open.transactions = append(n.open.transactions, hash)
	return hash, nil
}

func (n *Node) closeBlock() error {
	sent := n.open.transactions
	n.open = nil
	if err := errors.Join(n.Mine(1), n.Call(nil, "evm_setAutomine", true)); err != nil {
		return err
	}
	for i, hash := range sent {
		receipt, err := n.Receipt(hash)
		if err != nil {
			return err
		}
		if receipt.Status != types.ReceiptStatusSuccessful {
			return fmt.Errorf("transaction %d of block %s reverted", receipt.TransactionIndex, receipt.BlockNumber)
		}
		if receipt.TransactionIndex < uint(i) {
			return fmt.Errorf("transaction %s was mined out of turn, in block %s", hash, receipt.BlockNumber)
		}
	}
	return nil
}

// Receipt is a mined transaction's.
func (n *Node) Receipt(hash common.Hash) (*types.Receipt, error) {
	var receipt *types.Receipt
	if err := n.Call(&receipt, "eth_getTransactionReceipt", hash); err != nil {
		return nil, err
	}
	if receipt == nil {
		return nil, fmt.Errorf("transaction %s is not in the chain", hash)
	}
	return receipt, nil
}
