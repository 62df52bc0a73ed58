package anvil

import (
	"bytes"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"

	"github.com/ethereum/go-ethereum/accounts/abi"
	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"
)

// compiledFiles are written by make generate, from contracts/.
//
//go:embed compiled/*.json
var compiledFiles embed.FS

type compiled struct {
	abiJSON  json.RawMessage
	abi      abi.ABI
	bytecode []byte
}

// mustLoad panics only if the embedded files are not what make generate writes.
func mustLoad(name string) compiled {
	var file struct {
		ABI json.RawMessage
		EVM struct{ Bytecode struct{ Object string } }
	}
	content, readErr := compiledFiles.ReadFile("compiled/" + name + ".json")
	jsonErr := json.Unmarshal(content, &file)
	parsed, abiErr := abi.JSON(bytes.NewReader(file.ABI))
	if err := errors.Join(readErr, jsonErr, abiErr); err != nil {
		panic(fmt.Sprintf("compiled contract %s: %v; run make generate", name, err))
	}
	return compiled{file.ABI, parsed, common.FromHex(file.EVM.Bytecode.Object)}
}

// Contract is a deployed contract, called through go-ethereum's own encoder, so that tests do not
// check package bindings against itself.
type Contract struct {
	Address common.Address
	// Block is the height of its deployment.
	Block uint64

	node   *Node
	abi    abi.ABI
	sender common.Address
}

func (n *Node) deploy(code compiled) (Contract, error) {
	hash, err := n.Send(Message{From: n.Accounts[0], Data: code.bytecode})
	if err != nil {
		return Contract{}, fmt.Errorf("deploy: %w", err)
	}
	receipt, err := n.Receipt(hash)
	if err != nil {
		return Contract{}, fmt.Errorf("deploy: %w", err)
	}
	block := receipt.BlockNumber.Uint64()
	return Contract{Address: receipt.ContractAddress, Block: block, node: n, abi: code.abi, sender: n.Accounts[0]}, nil
}

// DeployRefusingRecipient deploys a contributor that refuses value until Transact(nil, "accept").
func (n *Node) DeployRefusingRecipient() (Contract, error) {
	return n.deploy(mustLoad("RefusingRecipient"))
}

// Transact sends a transaction to any of the contract's functions, as Node.Send does. value may be nil.
func (c *Contract) Transact(value *big.Int, method string, args ...any) (common.Hash, error) {
	c.node.mu.Lock()
	defer c.node.mu.Unlock()
	return c.transact(value, method, args...)
}

func (c *Contract) transact(value *big.Int, method string, args ...any) (common.Hash, error) {
	data, err := c.abi.Pack(method, args...)
	if err != nil {
		return common.Hash{}, fmt.Errorf("%s: %w", method, err)
	}
	hash, err := c.node.send(Message{From: c.sender, To: &c.Address, Data: data, Value: (*hexutil.Big)(value)})
	return hash, c.explain(method, err)
}

// View calls any of the contract's functions at the head, and returns its outputs.
func (c *Contract) View(method string, args ...any) ([]any, error) {
	data, err := c.abi.Pack(method, args...)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", method, err)
	}
	output, err := c.node.Read(Message{From: c.sender, To: &c.Address, Data: data})
	if err != nil {
		return nil, c.explain(method, err)
	}
	return c.abi.Unpack(method, output)
}

func (c *Contract) explain(method string, err error) error {
	if err == nil {
		return nil
	}
	if revert, ok := errors.AsType[*RevertError](err); ok && len(revert.Data) >= 4 {
		if declared, err := c.abi.ErrorByID([4]byte(revert.Data)); err == nil {
			revert.Name = declared.Name
		}
	}
	return fmt.Errorf("%s: %w", method, err)
}
