package anvil

import (
	"errors"
	"fmt"
	"math/big"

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

// openBlock holds what was sent for a block that is not mined yet.
type openBlock struct {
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
	transaction := struct {
		Message
		Gas hexutil.Uint64 `json:"gas"`
	}{message, gasAllowance}
	if n.open != nil {
		var hash common.Hash
		if err := n.Call(&hash, "eth_sendTransaction", transaction); err != nil {
			return common.Hash{}, err
		}
		n.open.transactions = append(n.open.transactions, hash)
		return hash, nil
	}
	if _, err := n.Read(message); err != nil {
		return common.Hash{}, err
	}
	var receipt types.Receipt
	if err := n.Call(&receipt, "eth_sendTransactionSync", transaction); err != nil {
		return common.Hash{}, err
	}
	return receipt.TxHash, succeeded(&receipt)
}

// InOneBlock switches automatic mining off while send runs, then mines all that it sent, in order,
// in one block. It fails if any of those transactions reverted.
func (n *Node) InOneBlock(send func() error) error {
	block := &openBlock{issued: map[counter]uint64{}}
	if err := n.openBlock(block); err != nil {
		return err
	}
	if err := errors.Join(send(), n.closeBlock()); err != nil {
		return err
	}
	var receipts []*types.Receipt
	if err := n.Call(&receipts, "eth_getBlockReceipts", rpc.LatestBlockNumber); err != nil {
		return err
	}
	if len(receipts) != len(block.transactions) {
		return fmt.Errorf("the block holds %d of %d transactions", len(receipts), len(block.transactions))
	}
	for i, receipt := range receipts {
		if receipt.TxHash != block.transactions[i] {
			return fmt.Errorf("transaction %d of the block is %s, not %s", i, receipt.TxHash, block.transactions[i])
		}
		if err := succeeded(receipt); err != nil {
			return err
		}
	}
	return nil
}

func (n *Node) openBlock(block *openBlock) error {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.open != nil {
		return errors.New("InOneBlock is already running")
	}
	n.open = block
	return n.Call(nil, "evm_setAutomine", false)
}

func (n *Node) closeBlock() error {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.open = nil
	return errors.Join(n.Mine(1), n.Call(nil, "evm_setAutomine", true))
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

func succeeded(receipt *types.Receipt) error {
	if receipt.Status != types.ReceiptStatusSuccessful {
		return fmt.Errorf("transaction %d of block %s reverted", receipt.TransactionIndex, receipt.BlockNumber)
	}
	return nil
}

func bigID(id uint64) *big.Int { return new(big.Int).SetUint64(id) }
