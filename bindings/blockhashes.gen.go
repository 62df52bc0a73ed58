// Code generated via abigen V2 - DO NOT EDIT.
// This file is a generated binding and any manual changes will be lost.

package bindings

import (
	"bytes"
	"errors"
	"math/big"

	"github.com/ethereum/go-ethereum/accounts/abi"
	"github.com/ethereum/go-ethereum/accounts/abi/bind/v2"
	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"
)

// Reference imports to suppress errors if they are not otherwise used.
var (
	_ = bytes.Equal
	_ = errors.New
	_ = big.NewInt
	_ = common.Big1
	_ = types.BloomLookup
	_ = abi.ConvertType
)

// BlockHashesMetaData contains all meta data concerning the BlockHashes contract.
var BlockHashesMetaData = bind.MetaData{
	ABI: "[{\"inputs\":[{\"internalType\":\"uint256[]\",\"name\":\"heights\",\"type\":\"uint256[]\"}],\"stateMutability\":\"nonpayable\",\"type\":\"constructor\"}]",
	ID:  "BlockHashes",
	Bin: "0x608060405234801561000f575f5ffd5b506040516101c53803806101c583398101604081905261002e916100e9565b5f5b81518110156100885761006182828151811061004e5761004e6101b0565b602002602001015161009460201b60201c565b5f1c828281518110610075576100756101b0565b6020908102919091010152600101610030565b50602060018251010281f35b804080156100a157919050565b815f5260205f60205f71f90827f1c53a10cb7a02335b1753200029355afa60203d148116156100cf575f5191505b50919050565b634e487b7160e01b5f52604160045260245ffd5b5f602082840312156100f9575f5ffd5b81516001600160401b0381111561010e575f5ffd5b8201601f8101841361011e575f5ffd5b80516001600160401b03811115610137576101376100d5565b604051600582901b90603f8201601f191681016001600160401b0381118282101715610165576101656100d5565b604052918252602081840181019290810187841115610182575f5ffd5b6020850194505b838510156101a557845180825260209586019590935001610189565b509695505050505050565b634e487b7160e01b5f52603260045260245ffdfe",
}

// BlockHashes is an auto generated Go binding around an Ethereum contract.
type BlockHashes struct {
	abi abi.ABI
}

// GetABI returns the ABI associated with this contract binding.
func (c *BlockHashes) GetABI() abi.ABI {
	return c.abi
}

// NewBlockHashes creates a new instance of BlockHashes.
func NewBlockHashes() *BlockHashes {
	parsed, err := BlockHashesMetaData.ParseABI()
	if err != nil {
		panic(errors.New("invalid ABI: " + err.Error()))
	}
	return &BlockHashes{abi: *parsed}
}

// Instance creates a wrapper for a deployed contract instance at the given address.
// Use this to create the instance object passed to abigen v2 library functions Call, Transact, etc.
func (c *BlockHashes) Instance(backend bind.ContractBackend, addr common.Address) *bind.BoundContract {
	return bind.NewBoundContract(addr, c.abi, backend, backend, backend)
}

// PackConstructor is the Go binding used to pack the parameters required for
// contract deployment.
//
// Solidity: constructor(uint256[] heights) returns()
func (blockHashes *BlockHashes) PackConstructor(heights []*big.Int) []byte {
	enc, err := blockHashes.abi.Pack("", heights)
	if err != nil {
		panic(err)
	}
	return enc
}
