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

// RegistryMetaData contains all meta data concerning the Registry contract.
var RegistryMetaData = bind.MetaData{
	ABI: "[{\"inputs\":[],\"stateMutability\":\"nonpayable\",\"type\":\"constructor\"},{\"inputs\":[],\"name\":\"AccessControlBadConfirmation\",\"type\":\"error\"},{\"inputs\":[{\"internalType\":\"address\",\"name\":\"account\",\"type\":\"address\"},{\"internalType\":\"bytes32\",\"name\":\"neededRole\",\"type\":\"bytes32\"}],\"name\":\"AccessControlUnauthorizedAccount\",\"type\":\"error\"},{\"inputs\":[],\"name\":\"BountyClosed\",\"type\":\"error\"},{\"inputs\":[],\"name\":\"CapacityExhausted\",\"type\":\"error\"},{\"inputs\":[],\"name\":\"DatasetNotPending\",\"type\":\"error\"},{\"inputs\":[],\"name\":\"DuplicateArweaveTxId\",\"type\":\"error\"},{\"inputs\":[],\"name\":\"DuplicateHash\",\"type\":\"error\"},{\"inputs\":[],\"name\":\"InvalidAddress\",\"type\":\"error\"},{\"inputs\":[],\"name\":\"InvalidBounty\",\"type\":\"error\"},{\"inputs\":[],\"name\":\"InvalidPayload\",\"type\":\"error\"},{\"inputs\":[],\"name\":\"NotSponsor\",\"type\":\"error\"},{\"inputs\":[],\"name\":\"TransferFailed\",\"type\":\"error\"},{\"inputs\":[],\"name\":\"UnknownBounty\",\"type\":\"error\"},{\"anonymous\":false,\"inputs\":[{\"indexed\":true,\"internalType\":\"uint256\",\"name\":\"bountyId\",\"type\":\"uint256\"},{\"indexed\":true,\"internalType\":\"address\",\"name\":\"sponsor\",\"type\":\"address\"},{\"indexed\":false,\"internalType\":\"uint256\",\"name\":\"reward\",\"type\":\"uint256\"},{\"indexed\":false,\"internalType\":\"uint256\",\"name\":\"targetCount\",\"type\":\"uint256\"}],\"name\":\"BountyCreated\",\"type\":\"event\"},{\"anonymous\":false,\"inputs\":[{\"indexed\":true,\"internalType\":\"uint256\",\"name\":\"bountyId\",\"type\":\"uint256\"},{\"indexed\":true,\"internalType\":\"address\",\"name\":\"sponsor\",\"type\":\"address\"},{\"indexed\":false,\"internalType\":\"uint256\",\"name\":\"amount\",\"type\":\"uint256\"}],\"name\":\"BountyRefunded\",\"type\":\"event\"},{\"anonymous\":false,\"inputs\":[{\"indexed\":true,\"internalType\":\"uint256\",\"name\":\"bountyId\",\"type\":\"uint256\"},{\"indexed\":true,\"internalType\":\"address\",\"name\":\"funder\",\"type\":\"address\"},{\"indexed\":false,\"internalType\":\"uint256\",\"name\":\"amount\",\"type\":\"uint256\"}],\"name\":\"BountyToppedUp\",\"type\":\"event\"},{\"anonymous\":false,\"inputs\":[{\"indexed\":true,\"internalType\":\"uint256\",\"name\":\"datasetId\",\"type\":\"uint256\"},{\"indexed\":true,\"internalType\":\"address\",\"name\":\"contributor\",\"type\":\"address\"},{\"indexed\":false,\"internalType\":\"uint256\",\"name\":\"amount\",\"type\":\"uint256\"}],\"name\":\"DatasetPaid\",\"type\":\"event\"},{\"anonymous\":false,\"inputs\":[{\"indexed\":true,\"internalType\":\"uint256\",\"name\":\"datasetId\",\"type\":\"uint256\"}],\"name\":\"DatasetRejected\",\"type\":\"event\"},{\"anonymous\":false,\"inputs\":[{\"indexed\":true,\"internalType\":\"uint256\",\"name\":\"datasetId\",\"type\":\"uint256\"},{\"indexed\":true,\"internalType\":\"uint256\",\"name\":\"bountyId\",\"type\":\"uint256\"},{\"indexed\":false,\"internalType\":\"bytes32\",\"name\":\"dataSha256\",\"type\":\"bytes32\"},{\"indexed\":false,\"internalType\":\"string\",\"name\":\"arweaveTxId\",\"type\":\"string\"},{\"indexed\":true,\"internalType\":\"address\",\"name\":\"contributor\",\"type\":\"address\"}],\"name\":\"DatasetSubmitted\",\"type\":\"event\"},{\"anonymous\":false,\"inputs\":[{\"indexed\":true,\"internalType\":\"bytes32\",\"name\":\"role\",\"type\":\"bytes32\"},{\"indexed\":true,\"internalType\":\"bytes32\",\"name\":\"previousAdminRole\",\"type\":\"bytes32\"},{\"indexed\":true,\"internalType\":\"bytes32\",\"name\":\"newAdminRole\",\"type\":\"bytes32\"}],\"name\":\"RoleAdminChanged\",\"type\":\"event\"},{\"anonymous\":false,\"inputs\":[{\"indexed\":true,\"internalType\":\"bytes32\",\"name\":\"role\",\"type\":\"bytes32\"},{\"indexed\":true,\"internalType\":\"address\",\"name\":\"account\",\"type\":\"address\"},{\"indexed\":true,\"internalType\":\"address\",\"name\":\"sender\",\"type\":\"address\"}],\"name\":\"RoleGranted\",\"type\":\"event\"},{\"anonymous\":false,\"inputs\":[{\"indexed\":true,\"internalType\":\"bytes32\",\"name\":\"role\",\"type\":\"bytes32\"},{\"indexed\":true,\"internalType\":\"address\",\"name\":\"account\",\"type\":\"address\"},{\"indexed\":true,\"internalType\":\"address\",\"name\":\"sender\",\"type\":\"address\"}],\"name\":\"RoleRevoked\",\"type\":\"event\"},{\"inputs\":[],\"name\":\"BUNDLER_ROLE\",\"outputs\":[{\"internalType\":\"bytes32\",\"name\":\"\",\"type\":\"bytes32\"}],\"stateMutability\":\"view\",\"type\":\"function\"},{\"inputs\":[],\"name\":\"DEFAULT_ADMIN_ROLE\",\"outputs\":[{\"internalType\":\"bytes32\",\"name\":\"\",\"type\":\"bytes32\"}],\"stateMutability\":\"view\",\"type\":\"function\"},{\"inputs\":[],\"name\":\"VALIDATOR_ROLE\",\"outputs\":[{\"internalType\":\"bytes32\",\"name\":\"\",\"type\":\"bytes32\"}],\"stateMutability\":\"view\",\"type\":\"function\"},{\"inputs\":[{\"internalType\":\"uint256\",\"name\":\"\",\"type\":\"uint256\"}],\"name\":\"bounties\",\"outputs\":[{\"internalType\":\"address\",\"name\":\"sponsor\",\"type\":\"address\"},{\"internalType\":\"uint256\",\"name\":\"reward\",\"type\":\"uint256\"},{\"internalType\":\"uint256\",\"name\":\"targetCount\",\"type\":\"uint256\"},{\"internalType\":\"uint256\",\"name\":\"pendingCount\",\"type\":\"uint256\"},{\"internalType\":\"uint256\",\"name\":\"paidCount\",\"type\":\"uint256\"}],\"stateMutability\":\"view\",\"type\":\"function\"},{\"inputs\":[],\"name\":\"bountyCount\",\"outputs\":[{\"internalType\":\"uint256\",\"name\":\"\",\"type\":\"uint256\"}],\"stateMutability\":\"view\",\"type\":\"function\"},{\"inputs\":[{\"internalType\":\"uint256\",\"name\":\"\",\"type\":\"uint256\"}],\"name\":\"closed\",\"outputs\":[{\"internalType\":\"bool\",\"name\":\"\",\"type\":\"bool\"}],\"stateMutability\":\"view\",\"type\":\"function\"},{\"inputs\":[{\"internalType\":\"uint256\",\"name\":\"reward\",\"type\":\"uint256\"},{\"internalType\":\"uint256\",\"name\":\"targetCount\",\"type\":\"uint256\"}],\"name\":\"createBounty\",\"outputs\":[],\"stateMutability\":\"payable\",\"type\":\"function\"},{\"inputs\":[],\"name\":\"datasetCount\",\"outputs\":[{\"internalType\":\"uint256\",\"name\":\"\",\"type\":\"uint256\"}],\"stateMutability\":\"view\",\"type\":\"function\"},{\"inputs\":[{\"internalType\":\"uint256\",\"name\":\"\",\"type\":\"uint256\"}],\"name\":\"datasets\",\"outputs\":[{\"internalType\":\"uint256\",\"name\":\"bountyId\",\"type\":\"uint256\"},{\"internalType\":\"bytes32\",\"name\":\"dataSha256\",\"type\":\"bytes32\"},{\"internalType\":\"string\",\"name\":\"arweaveTxId\",\"type\":\"string\"},{\"internalType\":\"address\",\"name\":\"contributor\",\"type\":\"address\"},{\"internalType\":\"enumRegistry.Status\",\"name\":\"status\",\"type\":\"uint8\"}],\"stateMutability\":\"view\",\"type\":\"function\"},{\"inputs\":[{\"internalType\":\"bytes32\",\"name\":\"role\",\"type\":\"bytes32\"}],\"name\":\"getRoleAdmin\",\"outputs\":[{\"internalType\":\"bytes32\",\"name\":\"\",\"type\":\"bytes32\"}],\"stateMutability\":\"view\",\"type\":\"function\"},{\"inputs\":[{\"internalType\":\"bytes32\",\"name\":\"role\",\"type\":\"bytes32\"},{\"internalType\":\"address\",\"name\":\"account\",\"type\":\"address\"}],\"name\":\"grantRole\",\"outputs\":[],\"stateMutability\":\"nonpayable\",\"type\":\"function\"},{\"inputs\":[{\"internalType\":\"bytes32\",\"name\":\"role\",\"type\":\"bytes32\"},{\"internalType\":\"address\",\"name\":\"account\",\"type\":\"address\"}],\"name\":\"hasRole\",\"outputs\":[{\"internalType\":\"bool\",\"name\":\"\",\"type\":\"bool\"}],\"stateMutability\":\"view\",\"type\":\"function\"},{\"inputs\":[{\"internalType\":\"uint256\",\"name\":\"bountyId\",\"type\":\"uint256\"}],\"name\":\"refund\",\"outputs\":[],\"stateMutability\":\"nonpayable\",\"type\":\"function\"},{\"inputs\":[{\"internalType\":\"uint256\",\"name\":\"datasetId\",\"type\":\"uint256\"}],\"name\":\"rejectDataset\",\"outputs\":[],\"stateMutability\":\"nonpayable\",\"type\":\"function\"},{\"inputs\":[{\"internalType\":\"bytes32\",\"name\":\"role\",\"type\":\"bytes32\"},{\"internalType\":\"address\",\"name\":\"callerConfirmation\",\"type\":\"address\"}],\"name\":\"renounceRole\",\"outputs\":[],\"stateMutability\":\"nonpayable\",\"type\":\"function\"},{\"inputs\":[{\"internalType\":\"bytes32\",\"name\":\"role\",\"type\":\"bytes32\"},{\"internalType\":\"address\",\"name\":\"account\",\"type\":\"address\"}],\"name\":\"revokeRole\",\"outputs\":[],\"stateMutability\":\"nonpayable\",\"type\":\"function\"},{\"inputs\":[{\"internalType\":\"uint256\",\"name\":\"bountyId\",\"type\":\"uint256\"},{\"internalType\":\"bytes32\",\"name\":\"dataSha256\",\"type\":\"bytes32\"},{\"internalType\":\"string\",\"name\":\"arweaveTxId\",\"type\":\"string\"},{\"internalType\":\"address\",\"name\":\"contributor\",\"type\":\"address\"}],\"name\":\"submitDataset\",\"outputs\":[],\"stateMutability\":\"nonpayable\",\"type\":\"function\"},{\"inputs\":[{\"internalType\":\"bytes4\",\"name\":\"interfaceId\",\"type\":\"bytes4\"}],\"name\":\"supportsInterface\",\"outputs\":[{\"internalType\":\"bool\",\"name\":\"\",\"type\":\"bool\"}],\"stateMutability\":\"view\",\"type\":\"function\"},{\"inputs\":[{\"internalType\":\"uint256\",\"name\":\"bountyId\",\"type\":\"uint256\"}],\"name\":\"topUp\",\"outputs\":[],\"stateMutability\":\"payable\",\"type\":\"function\"},{\"inputs\":[{\"internalType\":\"bytes32\",\"name\":\"\",\"type\":\"bytes32\"}],\"name\":\"usedArweaveTxIds\",\"outputs\":[{\"internalType\":\"bool\",\"name\":\"\",\"type\":\"bool\"}],\"stateMutability\":\"view\",\"type\":\"function\"},{\"inputs\":[{\"internalType\":\"bytes32\",\"name\":\"\",\"type\":\"bytes32\"}],\"name\":\"usedHashes\",\"outputs\":[{\"internalType\":\"bool\",\"name\":\"\",\"type\":\"bool\"}],\"stateMutability\":\"view\",\"type\":\"function\"},{\"inputs\":[{\"internalType\":\"uint256\",\"name\":\"datasetId\",\"type\":\"uint256\"}],\"name\":\"validateAndDisburse\",\"outputs\":[],\"stateMutability\":\"nonpayable\",\"type\":\"function\"}]",
	ID:  "Registry",
}

// Registry is an auto generated Go binding around an Ethereum contract.
type Registry struct {
	abi abi.ABI
}

// GetABI returns the ABI associated with this contract binding.
func (c *Registry) GetABI() abi.ABI {
	return c.abi
}

// NewRegistry creates a new instance of Registry.
func NewRegistry() *Registry {
	parsed, err := RegistryMetaData.ParseABI()
	if err != nil {
		panic(errors.New("invalid ABI: " + err.Error()))
	}
	return &Registry{abi: *parsed}
}

// Instance creates a wrapper for a deployed contract instance at the given address.
// Use this to create the instance object passed to abigen v2 library functions Call, Transact, etc.
func (c *Registry) Instance(backend bind.ContractBackend, addr common.Address) *bind.BoundContract {
	return bind.NewBoundContract(addr, c.abi, backend, backend, backend)
}

// PackBUNDLERROLE is the Go binding used to pack the parameters required for calling
// the contract method with ID 0x6633f306.  This method will panic if any
// invalid/nil inputs are passed.
//
// Solidity: function BUNDLER_ROLE() view returns(bytes32)
func (registry *Registry) PackBUNDLERROLE() []byte {
	enc, err := registry.abi.Pack("BUNDLER_ROLE")
	if err != nil {
		panic(err)
	}
	return enc
}

// TryPackBUNDLERROLE is the Go binding used to pack the parameters required for calling
// the contract method with ID 0x6633f306.  This method will return an error
// if any inputs are invalid/nil.
//
// Solidity: function BUNDLER_ROLE() view returns(bytes32)
func (registry *Registry) TryPackBUNDLERROLE() ([]byte, error) {
	return registry.abi.Pack("BUNDLER_ROLE")
}

// UnpackBUNDLERROLE is the Go binding that unpacks the parameters returned
// from invoking the contract method with ID 0x6633f306.
//
// Solidity: function BUNDLER_ROLE() view returns(bytes32)
func (registry *Registry) UnpackBUNDLERROLE(data []byte) ([32]byte, error) {
	out, err := registry.abi.Unpack("BUNDLER_ROLE", data)
	if err != nil {
		return *new([32]byte), err
	}
	out0 := *abi.ConvertType(out[0], new([32]byte)).(*[32]byte)
	return out0, nil
}

// PackDEFAULTADMINROLE is the Go binding used to pack the parameters required for calling
// the contract method with ID 0xa217fddf.  This method will panic if any
// invalid/nil inputs are passed.
//
// Solidity: function DEFAULT_ADMIN_ROLE() view returns(bytes32)
func (registry *Registry) PackDEFAULTADMINROLE() []byte {
	enc, err := registry.abi.Pack("DEFAULT_ADMIN_ROLE")
	if err != nil {
		panic(err)
	}
	return enc
}

// TryPackDEFAULTADMINROLE is the Go binding used to pack the parameters required for calling
// the contract method with ID 0xa217fddf.  This method will return an error
// if any inputs are invalid/nil.
//
// Solidity: function DEFAULT_ADMIN_ROLE() view returns(bytes32)
func (registry *Registry) TryPackDEFAULTADMINROLE() ([]byte, error) {
	return registry.abi.Pack("DEFAULT_ADMIN_ROLE")
}

// UnpackDEFAULTADMINROLE is the Go binding that unpacks the parameters returned
// from invoking the contract method with ID 0xa217fddf.
//
// Solidity: function DEFAULT_ADMIN_ROLE() view returns(bytes32)
func (registry *Registry) UnpackDEFAULTADMINROLE(data []byte) ([32]byte, error) {
	out, err := registry.abi.Unpack("DEFAULT_ADMIN_ROLE", data)
	if err != nil {
		return *new([32]byte), err
	}
	out0 := *abi.ConvertType(out[0], new([32]byte)).(*[32]byte)
	return out0, nil
}

// PackVALIDATORROLE is the Go binding used to pack the parameters required for calling
// the contract method with ID 0xc49baebe.  This method will panic if any
// invalid/nil inputs are passed.
//
// Solidity: function VALIDATOR_ROLE() view returns(bytes32)
func (registry *Registry) PackVALIDATORROLE() []byte {
	enc, err := registry.abi.Pack("VALIDATOR_ROLE")
	if err != nil {
		panic(err)
	}
	return enc
}

// TryPackVALIDATORROLE is the Go binding used to pack the parameters required for calling
// the contract method with ID 0xc49baebe.  This method will return an error
// if any inputs are invalid/nil.
//
// Solidity: function VALIDATOR_ROLE() view returns(bytes32)
func (registry *Registry) TryPackVALIDATORROLE() ([]byte, error) {
	return registry.abi.Pack("VALIDATOR_ROLE")
}

// UnpackVALIDATORROLE is the Go binding that unpacks the parameters returned
// from invoking the contract method with ID 0xc49baebe.
//
// Solidity: function VALIDATOR_ROLE() view returns(bytes32)
func (registry *Registry) UnpackVALIDATORROLE(data []byte) ([32]byte, error) {
	out, err := registry.abi.Unpack("VALIDATOR_ROLE", data)
	if err != nil {
		return *new([32]byte), err
	}
	out0 := *abi.ConvertType(out[0], new([32]byte)).(*[32]byte)
	return out0, nil
}

// PackBounties is the Go binding used to pack the parameters required for calling
// the contract method with ID 0xdc2f8744.  This method will panic if any
// invalid/nil inputs are passed.
//
// Solidity: function bounties(uint256 ) view returns(address sponsor, uint256 reward, uint256 targetCount, uint256 pendingCount, uint256 paidCount)
func (registry *Registry) PackBounties(arg0 *big.Int) []byte {
	enc, err := registry.abi.Pack("bounties", arg0)
	if err != nil {
		panic(err)
	}
	return enc
}

// TryPackBounties is the Go binding used to pack the parameters required for calling
// the contract method with ID 0xdc2f8744.  This method will return an error
// if any inputs are invalid/nil.
//
// Solidity: function bounties(uint256 ) view returns(address sponsor, uint256 reward, uint256 targetCount, uint256 pendingCount, uint256 paidCount)
func (registry *Registry) TryPackBounties(arg0 *big.Int) ([]byte, error) {
	return registry.abi.Pack("bounties", arg0)
}

// BountiesOutput serves as a container for the return parameters of contract
// method Bounties.
type BountiesOutput struct {
	Sponsor      common.Address
	Reward       *big.Int
	TargetCount  *big.Int
	PendingCount *big.Int
	PaidCount    *big.Int
}

// UnpackBounties is the Go binding that unpacks the parameters returned
// from invoking the contract method with ID 0xdc2f8744.
//
// Solidity: function bounties(uint256 ) view returns(address sponsor, uint256 reward, uint256 targetCount, uint256 pendingCount, uint256 paidCount)
func (registry *Registry) UnpackBounties(data []byte) (BountiesOutput, error) {
	out, err := registry.abi.Unpack("bounties", data)
	outstruct := new(BountiesOutput)
	if err != nil {
		return *outstruct, err
	}
	outstruct.Sponsor = *abi.ConvertType(out[0], new(common.Address)).(*common.Address)
	outstruct.Reward = abi.ConvertType(out[1], new(big.Int)).(*big.Int)
	outstruct.TargetCount = abi.ConvertType(out[2], new(big.Int)).(*big.Int)
	outstruct.PendingCount = abi.ConvertType(out[3], new(big.Int)).(*big.Int)
	outstruct.PaidCount = abi.ConvertType(out[4], new(big.Int)).(*big.Int)
	return *outstruct, nil
}

// PackBountyCount is the Go binding used to pack the parameters required for calling
// the contract method with ID 0x3e362c96.  This method will panic if any
// invalid/nil inputs are passed.
//
// Solidity: function bountyCount() view returns(uint256)
func (registry *Registry) PackBountyCount() []byte {
	enc, err := registry.abi.Pack("bountyCount")
	if err != nil {
		panic(err)
	}
	return enc
}

// TryPackBountyCount is the Go binding used to pack the parameters required for calling
// the contract method with ID 0x3e362c96.  This method will return an error
// if any inputs are invalid/nil.
//
// Solidity: function bountyCount() view returns(uint256)
func (registry *Registry) TryPackBountyCount() ([]byte, error) {
	return registry.abi.Pack("bountyCount")
}

// UnpackBountyCount is the Go binding that unpacks the parameters returned
// from invoking the contract method with ID 0x3e362c96.
//
// Solidity: function bountyCount() view returns(uint256)
func (registry *Registry) UnpackBountyCount(data []byte) (*big.Int, error) {
	out, err := registry.abi.Unpack("bountyCount", data)
	if err != nil {
		return new(big.Int), err
	}
	out0 := abi.ConvertType(out[0], new(big.Int)).(*big.Int)
	return out0, nil
}

// PackClosed is the Go binding used to pack the parameters required for calling
// the contract method with ID 0x5c959b62.  This method will panic if any
// invalid/nil inputs are passed.
//
// Solidity: function closed(uint256 ) view returns(bool)
func (registry *Registry) PackClosed(arg0 *big.Int) []byte {
	enc, err := registry.abi.Pack("closed", arg0)
	if err != nil {
		panic(err)
	}
	return enc
}

// TryPackClosed is the Go binding used to pack the parameters required for calling
// the contract method with ID 0x5c959b62.  This method will return an error
// if any inputs are invalid/nil.
//
// Solidity: function closed(uint256 ) view returns(bool)
func (registry *Registry) TryPackClosed(arg0 *big.Int) ([]byte, error) {
	return registry.abi.Pack("closed", arg0)
}

// UnpackClosed is the Go binding that unpacks the parameters returned
// from invoking the contract method with ID 0x5c959b62.
//
// Solidity: function closed(uint256 ) view returns(bool)
func (registry *Registry) UnpackClosed(data []byte) (bool, error) {
	out, err := registry.abi.Unpack("closed", data)
	if err != nil {
		return *new(bool), err
	}
	out0 := *abi.ConvertType(out[0], new(bool)).(*bool)
	return out0, nil
}

// PackCreateBounty is the Go binding used to pack the parameters required for calling
// the contract method with ID 0x7925d420.  This method will panic if any
// invalid/nil inputs are passed.
//
// Solidity: function createBounty(uint256 reward, uint256 targetCount) payable returns()
func (registry *Registry) PackCreateBounty(reward *big.Int, targetCount *big.Int) []byte {
	enc, err := registry.abi.Pack("createBounty", reward, targetCount)
	if err != nil {
		panic(err)
	}
	return enc
}

// TryPackCreateBounty is the Go binding used to pack the parameters required for calling
// the contract method with ID 0x7925d420.  This method will return an error
// if any inputs are invalid/nil.
//
// Solidity: function createBounty(uint256 reward, uint256 targetCount) payable returns()
func (registry *Registry) TryPackCreateBounty(reward *big.Int, targetCount *big.Int) ([]byte, error) {
	return registry.abi.Pack("createBounty", reward, targetCount)
}

// PackDatasetCount is the Go binding used to pack the parameters required for calling
// the contract method with ID 0x3c8935b9.  This method will panic if any
// invalid/nil inputs are passed.
//
// Solidity: function datasetCount() view returns(uint256)
func (registry *Registry) PackDatasetCount() []byte {
	enc, err := registry.abi.Pack("datasetCount")
	if err != nil {
		panic(err)
	}
	return enc
}

// TryPackDatasetCount is the Go binding used to pack the parameters required for calling
// the contract method with ID 0x3c8935b9.  This method will return an error
// if any inputs are invalid/nil.
//
// Solidity: function datasetCount() view returns(uint256)
func (registry *Registry) TryPackDatasetCount() ([]byte, error) {
	return registry.abi.Pack("datasetCount")
}

// UnpackDatasetCount is the Go binding that unpacks the parameters returned
// from invoking the contract method with ID 0x3c8935b9.
//
// Solidity: function datasetCount() view returns(uint256)
func (registry *Registry) UnpackDatasetCount(data []byte) (*big.Int, error) {
	out, err := registry.abi.Unpack("datasetCount", data)
	if err != nil {
		return new(big.Int), err
	}
	out0 := abi.ConvertType(out[0], new(big.Int)).(*big.Int)
	return out0, nil
}

// PackDatasets is the Go binding used to pack the parameters required for calling
// the contract method with ID 0x1cff85e1.  This method will panic if any
// invalid/nil inputs are passed.
//
// Solidity: function datasets(uint256 ) view returns(uint256 bountyId, bytes32 dataSha256, string arweaveTxId, address contributor, uint8 status)
func (registry *Registry) PackDatasets(arg0 *big.Int) []byte {
	enc, err := registry.abi.Pack("datasets", arg0)
	if err != nil {
		panic(err)
	}
	return enc
}

// TryPackDatasets is the Go binding used to pack the parameters required for calling
// the contract method with ID 0x1cff85e1.  This method will return an error
// if any inputs are invalid/nil.
//
// Solidity: function datasets(uint256 ) view returns(uint256 bountyId, bytes32 dataSha256, string arweaveTxId, address contributor, uint8 status)
func (registry *Registry) TryPackDatasets(arg0 *big.Int) ([]byte, error) {
	return registry.abi.Pack("datasets", arg0)
}

// DatasetsOutput serves as a container for the return parameters of contract
// method Datasets.
type DatasetsOutput struct {
	BountyId    *big.Int
	DataSha256  [32]byte
	ArweaveTxId string
	Contributor common.Address
	Status      uint8
}

// UnpackDatasets is the Go binding that unpacks the parameters returned
// from invoking the contract method with ID 0x1cff85e1.
//
// Solidity: function datasets(uint256 ) view returns(uint256 bountyId, bytes32 dataSha256, string arweaveTxId, address contributor, uint8 status)
func (registry *Registry) UnpackDatasets(data []byte) (DatasetsOutput, error) {
	out, err := registry.abi.Unpack("datasets", data)
	outstruct := new(DatasetsOutput)
	if err != nil {
		return *outstruct, err
	}
	outstruct.BountyId = abi.ConvertType(out[0], new(big.Int)).(*big.Int)
	outstruct.DataSha256 = *abi.ConvertType(out[1], new([32]byte)).(*[32]byte)
	outstruct.ArweaveTxId = *abi.ConvertType(out[2], new(string)).(*string)
	outstruct.Contributor = *abi.ConvertType(out[3], new(common.Address)).(*common.Address)
	outstruct.Status = *abi.ConvertType(out[4], new(uint8)).(*uint8)
	return *outstruct, nil
}

// PackGetRoleAdmin is the Go binding used to pack the parameters required for calling
// the contract method with ID 0x248a9ca3.  This method will panic if any
// invalid/nil inputs are passed.
//
// Solidity: function getRoleAdmin(bytes32 role) view returns(bytes32)
func (registry *Registry) PackGetRoleAdmin(role [32]byte) []byte {
	enc, err := registry.abi.Pack("getRoleAdmin", role)
	if err != nil {
		panic(err)
	}
	return enc
}

// TryPackGetRoleAdmin is the Go binding used to pack the parameters required for calling
// the contract method with ID 0x248a9ca3.  This method will return an error
// if any inputs are invalid/nil.
//
// Solidity: function getRoleAdmin(bytes32 role) view returns(bytes32)
func (registry *Registry) TryPackGetRoleAdmin(role [32]byte) ([]byte, error) {
	return registry.abi.Pack("getRoleAdmin", role)
}

// UnpackGetRoleAdmin is the Go binding that unpacks the parameters returned
// from invoking the contract method with ID 0x248a9ca3.
//
// Solidity: function getRoleAdmin(bytes32 role) view returns(bytes32)
func (registry *Registry) UnpackGetRoleAdmin(data []byte) ([32]byte, error) {
	out, err := registry.abi.Unpack("getRoleAdmin", data)
	if err != nil {
		return *new([32]byte), err
	}
	out0 := *abi.ConvertType(out[0], new([32]byte)).(*[32]byte)
	return out0, nil
}

// PackGrantRole is the Go binding used to pack the parameters required for calling
// the contract method with ID 0x2f2ff15d.  This method will panic if any
// invalid/nil inputs are passed.
//
// Solidity: function grantRole(bytes32 role, address account) returns()
func (registry *Registry) PackGrantRole(role [32]byte, account common.Address) []byte {
	enc, err := registry.abi.Pack("grantRole", role, account)
	if err != nil {
		panic(err)
	}
	return enc
}

// TryPackGrantRole is the Go binding used to pack the parameters required for calling
// the contract method with ID 0x2f2ff15d.  This method will return an error
// if any inputs are invalid/nil.
//
// Solidity: function grantRole(bytes32 role, address account) returns()
func (registry *Registry) TryPackGrantRole(role [32]byte, account common.Address) ([]byte, error) {
	return registry.abi.Pack("grantRole", role, account)
}

// PackHasRole is the Go binding used to pack the parameters required for calling
// the contract method with ID 0x91d14854.  This method will panic if any
// invalid/nil inputs are passed.
//
// Solidity: function hasRole(bytes32 role, address account) view returns(bool)
func (registry *Registry) PackHasRole(role [32]byte, account common.Address) []byte {
	enc, err := registry.abi.Pack("hasRole", role, account)
	if err != nil {
		panic(err)
	}
	return enc
}

// TryPackHasRole is the Go binding used to pack the parameters required for calling
// the contract method with ID 0x91d14854.  This method will return an error
// if any inputs are invalid/nil.
//
// Solidity: function hasRole(bytes32 role, address account) view returns(bool)
func (registry *Registry) TryPackHasRole(role [32]byte, account common.Address) ([]byte, error) {
	return registry.abi.Pack("hasRole", role, account)
}

// UnpackHasRole is the Go binding that unpacks the parameters returned
// from invoking the contract method with ID 0x91d14854.
//
// Solidity: function hasRole(bytes32 role, address account) view returns(bool)
func (registry *Registry) UnpackHasRole(data []byte) (bool, error) {
	out, err := registry.abi.Unpack("hasRole", data)
	if err != nil {
		return *new(bool), err
	}
	out0 := *abi.ConvertType(out[0], new(bool)).(*bool)
	return out0, nil
}

// PackRefund is the Go binding used to pack the parameters required for calling
// the contract method with ID 0x278ecde1.  This method will panic if any
// invalid/nil inputs are passed.
//
// Solidity: function refund(uint256 bountyId) returns()
func (registry *Registry) PackRefund(bountyId *big.Int) []byte {
	enc, err := registry.abi.Pack("refund", bountyId)
	if err != nil {
		panic(err)
	}
	return enc
}

// TryPackRefund is the Go binding used to pack the parameters required for calling
// the contract method with ID 0x278ecde1.  This method will return an error
// if any inputs are invalid/nil.
//
// Solidity: function refund(uint256 bountyId) returns()
func (registry *Registry) TryPackRefund(bountyId *big.Int) ([]byte, error) {
	return registry.abi.Pack("refund", bountyId)
}

// PackRejectDataset is the Go binding used to pack the parameters required for calling
// the contract method with ID 0x16abeda5.  This method will panic if any
// invalid/nil inputs are passed.
//
// Solidity: function rejectDataset(uint256 datasetId) returns()
func (registry *Registry) PackRejectDataset(datasetId *big.Int) []byte {
	enc, err := registry.abi.Pack("rejectDataset", datasetId)
	if err != nil {
		panic(err)
	}
	return enc
}

// TryPackRejectDataset is the Go binding used to pack the parameters required for calling
// the contract method with ID 0x16abeda5.  This method will return an error
// if any inputs are invalid/nil.
//
// Solidity: function rejectDataset(uint256 datasetId) returns()
func (registry *Registry) TryPackRejectDataset(datasetId *big.Int) ([]byte, error) {
	return registry.abi.Pack("rejectDataset", datasetId)
}

// PackRenounceRole is the Go binding used to pack the parameters required for calling
// the contract method with ID 0x36568abe.  This method will panic if any
// invalid/nil inputs are passed.
//
// Solidity: function renounceRole(bytes32 role, address callerConfirmation) returns()
func (registry *Registry) PackRenounceRole(role [32]byte, callerConfirmation common.Address) []byte {
	enc, err := registry.abi.Pack("renounceRole", role, callerConfirmation)
	if err != nil {
		panic(err)
	}
	return enc
}

// TryPackRenounceRole is the Go binding used to pack the parameters required for calling
// the contract method with ID 0x36568abe.  This method will return an error
// if any inputs are invalid/nil.
//
// Solidity: function renounceRole(bytes32 role, address callerConfirmation) returns()
func (registry *Registry) TryPackRenounceRole(role [32]byte, callerConfirmation common.Address) ([]byte, error) {
	return registry.abi.Pack("renounceRole", role, callerConfirmation)
}

// PackRevokeRole is the Go binding used to pack the parameters required for calling
// the contract method with ID 0xd547741f.  This method will panic if any
// invalid/nil inputs are passed.
//
// Solidity: function revokeRole(bytes32 role, address account) returns()
func (registry *Registry) PackRevokeRole(role [32]byte, account common.Address) []byte {
	enc, err := registry.abi.Pack("revokeRole", role, account)
	if err != nil {
		panic(err)
	}
	return enc
}

// TryPackRevokeRole is the Go binding used to pack the parameters required for calling
// the contract method with ID 0xd547741f.  This method will return an error
// if any inputs are invalid/nil.
//
// Solidity: function revokeRole(bytes32 role, address account) returns()
func (registry *Registry) TryPackRevokeRole(role [32]byte, account common.Address) ([]byte, error) {
	return registry.abi.Pack("revokeRole", role, account)
}

// PackSubmitDataset is the Go binding used to pack the parameters required for calling
// the contract method with ID 0x6d0ba4f9.  This method will panic if any
// invalid/nil inputs are passed.
//
// Solidity: function submitDataset(uint256 bountyId, bytes32 dataSha256, string arweaveTxId, address contributor) returns()
func (registry *Registry) PackSubmitDataset(bountyId *big.Int, dataSha256 [32]byte, arweaveTxId string, contributor common.Address) []byte {
	enc, err := registry.abi.Pack("submitDataset", bountyId, dataSha256, arweaveTxId, contributor)
	if err != nil {
		panic(err)
	}
	return enc
}

// TryPackSubmitDataset is the Go binding used to pack the parameters required for calling
// the contract method with ID 0x6d0ba4f9.  This method will return an error
// if any inputs are invalid/nil.
//
// Solidity: function submitDataset(uint256 bountyId, bytes32 dataSha256, string arweaveTxId, address contributor) returns()
func (registry *Registry) TryPackSubmitDataset(bountyId *big.Int, dataSha256 [32]byte, arweaveTxId string, contributor common.Address) ([]byte, error) {
	return registry.abi.Pack("submitDataset", bountyId, dataSha256, arweaveTxId, contributor)
}

// PackSupportsInterface is the Go binding used to pack the parameters required for calling
// the contract method with ID 0x01ffc9a7.  This method will panic if any
// invalid/nil inputs are passed.
//
// Solidity: function supportsInterface(bytes4 interfaceId) view returns(bool)
func (registry *Registry) PackSupportsInterface(interfaceId [4]byte) []byte {
	enc, err := registry.abi.Pack("supportsInterface", interfaceId)
	if err != nil {
		panic(err)
	}
	return enc
}

// TryPackSupportsInterface is the Go binding used to pack the parameters required for calling
// the contract method with ID 0x01ffc9a7.  This method will return an error
// if any inputs are invalid/nil.
//
// Solidity: function supportsInterface(bytes4 interfaceId) view returns(bool)
func (registry *Registry) TryPackSupportsInterface(interfaceId [4]byte) ([]byte, error) {
	return registry.abi.Pack("supportsInterface", interfaceId)
}

// UnpackSupportsInterface is the Go binding that unpacks the parameters returned
// from invoking the contract method with ID 0x01ffc9a7.
//
// Solidity: function supportsInterface(bytes4 interfaceId) view returns(bool)
func (registry *Registry) UnpackSupportsInterface(data []byte) (bool, error) {
	out, err := registry.abi.Unpack("supportsInterface", data)
	if err != nil {
		return *new(bool), err
	}
	out0 := *abi.ConvertType(out[0], new(bool)).(*bool)
	return out0, nil
}

// PackTopUp is the Go binding used to pack the parameters required for calling
// the contract method with ID 0x50017f3e.  This method will panic if any
// invalid/nil inputs are passed.
//
// Solidity: function topUp(uint256 bountyId) payable returns()
func (registry *Registry) PackTopUp(bountyId *big.Int) []byte {
	enc, err := registry.abi.Pack("topUp", bountyId)
	if err != nil {
		panic(err)
	}
	return enc
}

// TryPackTopUp is the Go binding used to pack the parameters required for calling
// the contract method with ID 0x50017f3e.  This method will return an error
// if any inputs are invalid/nil.
//
// Solidity: function topUp(uint256 bountyId) payable returns()
func (registry *Registry) TryPackTopUp(bountyId *big.Int) ([]byte, error) {
	return registry.abi.Pack("topUp", bountyId)
}

// PackUsedArweaveTxIds is the Go binding used to pack the parameters required for calling
// the contract method with ID 0xbc534d72.  This method will panic if any
// invalid/nil inputs are passed.
//
// Solidity: function usedArweaveTxIds(bytes32 ) view returns(bool)
func (registry *Registry) PackUsedArweaveTxIds(arg0 [32]byte) []byte {
	enc, err := registry.abi.Pack("usedArweaveTxIds", arg0)
	if err != nil {
		panic(err)
	}
	return enc
}

// TryPackUsedArweaveTxIds is the Go binding used to pack the parameters required for calling
// the contract method with ID 0xbc534d72.  This method will return an error
// if any inputs are invalid/nil.
//
// Solidity: function usedArweaveTxIds(bytes32 ) view returns(bool)
func (registry *Registry) TryPackUsedArweaveTxIds(arg0 [32]byte) ([]byte, error) {
	return registry.abi.Pack("usedArweaveTxIds", arg0)
}

// UnpackUsedArweaveTxIds is the Go binding that unpacks the parameters returned
// from invoking the contract method with ID 0xbc534d72.
//
// Solidity: function usedArweaveTxIds(bytes32 ) view returns(bool)
func (registry *Registry) UnpackUsedArweaveTxIds(data []byte) (bool, error) {
	out, err := registry.abi.Unpack("usedArweaveTxIds", data)
	if err != nil {
		return *new(bool), err
	}
	out0 := *abi.ConvertType(out[0], new(bool)).(*bool)
	return out0, nil
}

// PackUsedHashes is the Go binding used to pack the parameters required for calling
// the contract method with ID 0xaef18bf7.  This method will panic if any
// invalid/nil inputs are passed.
//
// Solidity: function usedHashes(bytes32 ) view returns(bool)
func (registry *Registry) PackUsedHashes(arg0 [32]byte) []byte {
	enc, err := registry.abi.Pack("usedHashes", arg0)
	if err != nil {
		panic(err)
	}
	return enc
}

// TryPackUsedHashes is the Go binding used to pack the parameters required for calling
// the contract method with ID 0xaef18bf7.  This method will return an error
// if any inputs are invalid/nil.
//
// Solidity: function usedHashes(bytes32 ) view returns(bool)
func (registry *Registry) TryPackUsedHashes(arg0 [32]byte) ([]byte, error) {
	return registry.abi.Pack("usedHashes", arg0)
}

// UnpackUsedHashes is the Go binding that unpacks the parameters returned
// from invoking the contract method with ID 0xaef18bf7.
//
// Solidity: function usedHashes(bytes32 ) view returns(bool)
func (registry *Registry) UnpackUsedHashes(data []byte) (bool, error) {
	out, err := registry.abi.Unpack("usedHashes", data)
	if err != nil {
		return *new(bool), err
	}
	out0 := *abi.ConvertType(out[0], new(bool)).(*bool)
	return out0, nil
}

// PackValidateAndDisburse is the Go binding used to pack the parameters required for calling
// the contract method with ID 0xd38ae1bb.  This method will panic if any
// invalid/nil inputs are passed.
//
// Solidity: function validateAndDisburse(uint256 datasetId) returns()
func (registry *Registry) PackValidateAndDisburse(datasetId *big.Int) []byte {
	enc, err := registry.abi.Pack("validateAndDisburse", datasetId)
	if err != nil {
		panic(err)
	}
	return enc
}

// TryPackValidateAndDisburse is the Go binding used to pack the parameters required for calling
// the contract method with ID 0xd38ae1bb.  This method will return an error
// if any inputs are invalid/nil.
//
// Solidity: function validateAndDisburse(uint256 datasetId) returns()
func (registry *Registry) TryPackValidateAndDisburse(datasetId *big.Int) ([]byte, error) {
	return registry.abi.Pack("validateAndDisburse", datasetId)
}

// RegistryBountyCreated represents a BountyCreated event raised by the Registry contract.
type RegistryBountyCreated struct {
	BountyId    *big.Int
	Sponsor     common.Address
	Reward      *big.Int
	TargetCount *big.Int
	Raw         *types.Log // Blockchain specific contextual infos
}

const RegistryBountyCreatedEventName = "BountyCreated"

// ContractEventName returns the user-defined event name.
func (RegistryBountyCreated) ContractEventName() string {
	return RegistryBountyCreatedEventName
}

// UnpackBountyCreatedEvent is the Go binding that unpacks the event data emitted
// by contract.
//
// Solidity: event BountyCreated(uint256 indexed bountyId, address indexed sponsor, uint256 reward, uint256 targetCount)
func (registry *Registry) UnpackBountyCreatedEvent(log *types.Log) (*RegistryBountyCreated, error) {
	event := "BountyCreated"
	if len(log.Topics) == 0 {
		return nil, bind.ErrNoEventSignature
	}
	if log.Topics[0] != registry.abi.Events[event].ID {
		return nil, bind.ErrEventSignatureMismatch
	}
	out := new(RegistryBountyCreated)
	if len(log.Data) > 0 {
		if err := registry.abi.UnpackIntoInterface(out, event, log.Data); err != nil {
			return nil, err
		}
	}
	var indexed abi.Arguments
	for _, arg := range registry.abi.Events[event].Inputs {
		if arg.Indexed {
			indexed = append(indexed, arg)
		}
	}
	if err := abi.ParseTopics(out, indexed, log.Topics[1:]); err != nil {
		return nil, err
	}
	out.Raw = log
	return out, nil
}

// RegistryBountyRefunded represents a BountyRefunded event raised by the Registry contract.
type RegistryBountyRefunded struct {
	BountyId *big.Int
	Sponsor  common.Address
	Amount   *big.Int
	Raw      *types.Log // Blockchain specific contextual infos
}

const RegistryBountyRefundedEventName = "BountyRefunded"

// ContractEventName returns the user-defined event name.
func (RegistryBountyRefunded) ContractEventName() string {
	return RegistryBountyRefundedEventName
}

// UnpackBountyRefundedEvent is the Go binding that unpacks the event data emitted
// by contract.
//
// Solidity: event BountyRefunded(uint256 indexed bountyId, address indexed sponsor, uint256 amount)
func (registry *Registry) UnpackBountyRefundedEvent(log *types.Log) (*RegistryBountyRefunded, error) {
	event := "BountyRefunded"
	if len(log.Topics) == 0 {
		return nil, bind.ErrNoEventSignature
	}
	if log.Topics[0] != registry.abi.Events[event].ID {
		return nil, bind.ErrEventSignatureMismatch
	}
	out := new(RegistryBountyRefunded)
	if len(log.Data) > 0 {
		if err := registry.abi.UnpackIntoInterface(out, event, log.Data); err != nil {
			return nil, err
		}
	}
	var indexed abi.Arguments
	for _, arg := range registry.abi.Events[event].Inputs {
		if arg.Indexed {
			indexed = append(indexed, arg)
		}
	}
	if err := abi.ParseTopics(out, indexed, log.Topics[1:]); err != nil {
		return nil, err
	}
	out.Raw = log
	return out, nil
}

// RegistryBountyToppedUp represents a BountyToppedUp event raised by the Registry contract.
type RegistryBountyToppedUp struct {
	BountyId *big.Int
	Funder   common.Address
	Amount   *big.Int
	Raw      *types.Log // Blockchain specific contextual infos
}

const RegistryBountyToppedUpEventName = "BountyToppedUp"

// ContractEventName returns the user-defined event name.
func (RegistryBountyToppedUp) ContractEventName() string {
	return RegistryBountyToppedUpEventName
}

// UnpackBountyToppedUpEvent is the Go binding that unpacks the event data emitted
// by contract.
//
// Solidity: event BountyToppedUp(uint256 indexed bountyId, address indexed funder, uint256 amount)
func (registry *Registry) UnpackBountyToppedUpEvent(log *types.Log) (*RegistryBountyToppedUp, error) {
	event := "BountyToppedUp"
	if len(log.Topics) == 0 {
		return nil, bind.ErrNoEventSignature
	}
	if log.Topics[0] != registry.abi.Events[event].ID {
		return nil, bind.ErrEventSignatureMismatch
	}
	out := new(RegistryBountyToppedUp)
	if len(log.Data) > 0 {
		if err := registry.abi.UnpackIntoInterface(out, event, log.Data); err != nil {
			return nil, err
		}
	}
	var indexed abi.Arguments
	for _, arg := range registry.abi.Events[event].Inputs {
		if arg.Indexed {
			indexed = append(indexed, arg)
		}
	}
	if err := abi.ParseTopics(out, indexed, log.Topics[1:]); err != nil {
		return nil, err
	}
	out.Raw = log
	return out, nil
}

// RegistryDatasetPaid represents a DatasetPaid event raised by the Registry contract.
type RegistryDatasetPaid struct {
	DatasetId   *big.Int
	Contributor common.Address
	Amount      *big.Int
	Raw         *types.Log // Blockchain specific contextual infos
}

const RegistryDatasetPaidEventName = "DatasetPaid"

// ContractEventName returns the user-defined event name.
func (RegistryDatasetPaid) ContractEventName() string {
	return RegistryDatasetPaidEventName
}

// UnpackDatasetPaidEvent is the Go binding that unpacks the event data emitted
// by contract.
//
// Solidity: event DatasetPaid(uint256 indexed datasetId, address indexed contributor, uint256 amount)
func (registry *Registry) UnpackDatasetPaidEvent(log *types.Log) (*RegistryDatasetPaid, error) {
	event := "DatasetPaid"
	if len(log.Topics) == 0 {
		return nil, bind.ErrNoEventSignature
	}
	if log.Topics[0] != registry.abi.Events[event].ID {
		return nil, bind.ErrEventSignatureMismatch
	}
	out := new(RegistryDatasetPaid)
	if len(log.Data) > 0 {
		if err := registry.abi.UnpackIntoInterface(out, event, log.Data); err != nil {
			return nil, err
		}
	}
	var indexed abi.Arguments
	for _, arg := range registry.abi.Events[event].Inputs {
		if arg.Indexed {
			indexed = append(indexed, arg)
		}
	}
	if err := abi.ParseTopics(out, indexed, log.Topics[1:]); err != nil {
		return nil, err
	}
	out.Raw = log
	return out, nil
}

// RegistryDatasetRejected represents a DatasetRejected event raised by the Registry contract.
type RegistryDatasetRejected struct {
	DatasetId *big.Int
	Raw       *types.Log // Blockchain specific contextual infos
}

const RegistryDatasetRejectedEventName = "DatasetRejected"

// ContractEventName returns the user-defined event name.
func (RegistryDatasetRejected) ContractEventName() string {
	return RegistryDatasetRejectedEventName
}

// UnpackDatasetRejectedEvent is the Go binding that unpacks the event data emitted
// by contract.
//
// Solidity: event DatasetRejected(uint256 indexed datasetId)
func (registry *Registry) UnpackDatasetRejectedEvent(log *types.Log) (*RegistryDatasetRejected, error) {
	event := "DatasetRejected"
	if len(log.Topics) == 0 {
		return nil, bind.ErrNoEventSignature
	}
	if log.Topics[0] != registry.abi.Events[event].ID {
		return nil, bind.ErrEventSignatureMismatch
	}
	out := new(RegistryDatasetRejected)
	if len(log.Data) > 0 {
		if err := registry.abi.UnpackIntoInterface(out, event, log.Data); err != nil {
			return nil, err
		}
	}
	var indexed abi.Arguments
	for _, arg := range registry.abi.Events[event].Inputs {
		if arg.Indexed {
			indexed = append(indexed, arg)
		}
	}
	if err := abi.ParseTopics(out, indexed, log.Topics[1:]); err != nil {
		return nil, err
	}
	out.Raw = log
	return out, nil
}

// RegistryDatasetSubmitted represents a DatasetSubmitted event raised by the Registry contract.
type RegistryDatasetSubmitted struct {
	DatasetId   *big.Int
	BountyId    *big.Int
	DataSha256  [32]byte
	ArweaveTxId string
	Contributor common.Address
	Raw         *types.Log // Blockchain specific contextual infos
}

const RegistryDatasetSubmittedEventName = "DatasetSubmitted"

// ContractEventName returns the user-defined event name.
func (RegistryDatasetSubmitted) ContractEventName() string {
	return RegistryDatasetSubmittedEventName
}

// UnpackDatasetSubmittedEvent is the Go binding that unpacks the event data emitted
// by contract.
//
// Solidity: event DatasetSubmitted(uint256 indexed datasetId, uint256 indexed bountyId, bytes32 dataSha256, string arweaveTxId, address indexed contributor)
func (registry *Registry) UnpackDatasetSubmittedEvent(log *types.Log) (*RegistryDatasetSubmitted, error) {
	event := "DatasetSubmitted"
	if len(log.Topics) == 0 {
		return nil, bind.ErrNoEventSignature
	}
	if log.Topics[0] != registry.abi.Events[event].ID {
		return nil, bind.ErrEventSignatureMismatch
	}
	out := new(RegistryDatasetSubmitted)
	if len(log.Data) > 0 {
		if err := registry.abi.UnpackIntoInterface(out, event, log.Data); err != nil {
			return nil, err
		}
	}
	var indexed abi.Arguments
	for _, arg := range registry.abi.Events[event].Inputs {
		if arg.Indexed {
			indexed = append(indexed, arg)
		}
	}
	if err := abi.ParseTopics(out, indexed, log.Topics[1:]); err != nil {
		return nil, err
	}
	out.Raw = log
	return out, nil
}

// RegistryRoleAdminChanged represents a RoleAdminChanged event raised by the Registry contract.
type RegistryRoleAdminChanged struct {
	Role              [32]byte
	PreviousAdminRole [32]byte
	NewAdminRole      [32]byte
	Raw               *types.Log // Blockchain specific contextual infos
}

const RegistryRoleAdminChangedEventName = "RoleAdminChanged"

// ContractEventName returns the user-defined event name.
func (RegistryRoleAdminChanged) ContractEventName() string {
	return RegistryRoleAdminChangedEventName
}

// UnpackRoleAdminChangedEvent is the Go binding that unpacks the event data emitted
// by contract.
//
// Solidity: event RoleAdminChanged(bytes32 indexed role, bytes32 indexed previousAdminRole, bytes32 indexed newAdminRole)
func (registry *Registry) UnpackRoleAdminChangedEvent(log *types.Log) (*RegistryRoleAdminChanged, error) {
	event := "RoleAdminChanged"
	if len(log.Topics) == 0 {
		return nil, bind.ErrNoEventSignature
	}
	if log.Topics[0] != registry.abi.Events[event].ID {
		return nil, bind.ErrEventSignatureMismatch
	}
	out := new(RegistryRoleAdminChanged)
	if len(log.Data) > 0 {
		if err := registry.abi.UnpackIntoInterface(out, event, log.Data); err != nil {
			return nil, err
		}
	}
	var indexed abi.Arguments
	for _, arg := range registry.abi.Events[event].Inputs {
		if arg.Indexed {
			indexed = append(indexed, arg)
		}
	}
	if err := abi.ParseTopics(out, indexed, log.Topics[1:]); err != nil {
		return nil, err
	}
	out.Raw = log
	return out, nil
}

// RegistryRoleGranted represents a RoleGranted event raised by the Registry contract.
type RegistryRoleGranted struct {
	Role    [32]byte
	Account common.Address
	Sender  common.Address
	Raw     *types.Log // Blockchain specific contextual infos
}

const RegistryRoleGrantedEventName = "RoleGranted"

// ContractEventName returns the user-defined event name.
func (RegistryRoleGranted) ContractEventName() string {
	return RegistryRoleGrantedEventName
}

// UnpackRoleGrantedEvent is the Go binding that unpacks the event data emitted
// by contract.
//
// Solidity: event RoleGranted(bytes32 indexed role, address indexed account, address indexed sender)
func (registry *Registry) UnpackRoleGrantedEvent(log *types.Log) (*RegistryRoleGranted, error) {
	event := "RoleGranted"
	if len(log.Topics) == 0 {
		return nil, bind.ErrNoEventSignature
	}
	if log.Topics[0] != registry.abi.Events[event].ID {
		return nil, bind.ErrEventSignatureMismatch
	}
	out := new(RegistryRoleGranted)
	if len(log.Data) > 0 {
		if err := registry.abi.UnpackIntoInterface(out, event, log.Data); err != nil {
			return nil, err
		}
	}
	var indexed abi.Arguments
	for _, arg := range registry.abi.Events[event].Inputs {
		if arg.Indexed {
			indexed = append(indexed, arg)
		}
	}
	if err := abi.ParseTopics(out, indexed, log.Topics[1:]); err != nil {
		return nil, err
	}
	out.Raw = log
	return out, nil
}

// RegistryRoleRevoked represents a RoleRevoked event raised by the Registry contract.
type RegistryRoleRevoked struct {
	Role    [32]byte
	Account common.Address
	Sender  common.Address
	Raw     *types.Log // Blockchain specific contextual infos
}

const RegistryRoleRevokedEventName = "RoleRevoked"

// ContractEventName returns the user-defined event name.
func (RegistryRoleRevoked) ContractEventName() string {
	return RegistryRoleRevokedEventName
}

// UnpackRoleRevokedEvent is the Go binding that unpacks the event data emitted
// by contract.
//
// Solidity: event RoleRevoked(bytes32 indexed role, address indexed account, address indexed sender)
func (registry *Registry) UnpackRoleRevokedEvent(log *types.Log) (*RegistryRoleRevoked, error) {
	event := "RoleRevoked"
	if len(log.Topics) == 0 {
		return nil, bind.ErrNoEventSignature
	}
	if log.Topics[0] != registry.abi.Events[event].ID {
		return nil, bind.ErrEventSignatureMismatch
	}
	out := new(RegistryRoleRevoked)
	if len(log.Data) > 0 {
		if err := registry.abi.UnpackIntoInterface(out, event, log.Data); err != nil {
			return nil, err
		}
	}
	var indexed abi.Arguments
	for _, arg := range registry.abi.Events[event].Inputs {
		if arg.Indexed {
			indexed = append(indexed, arg)
		}
	}
	if err := abi.ParseTopics(out, indexed, log.Topics[1:]); err != nil {
		return nil, err
	}
	out.Raw = log
	return out, nil
}

// UnpackError attempts to decode the provided error data using user-defined
// error definitions.
func (registry *Registry) UnpackError(raw []byte) (any, error) {
	if bytes.Equal(raw[:4], registry.abi.Errors["AccessControlBadConfirmation"].ID.Bytes()[:4]) {
		return registry.UnpackAccessControlBadConfirmationError(raw[4:])
	}
	if bytes.Equal(raw[:4], registry.abi.Errors["AccessControlUnauthorizedAccount"].ID.Bytes()[:4]) {
		return registry.UnpackAccessControlUnauthorizedAccountError(raw[4:])
	}
	if bytes.Equal(raw[:4], registry.abi.Errors["BountyClosed"].ID.Bytes()[:4]) {
		return registry.UnpackBountyClosedError(raw[4:])
	}
	if bytes.Equal(raw[:4], registry.abi.Errors["CapacityExhausted"].ID.Bytes()[:4]) {
		return registry.UnpackCapacityExhaustedError(raw[4:])
	}
	if bytes.Equal(raw[:4], registry.abi.Errors["DatasetNotPending"].ID.Bytes()[:4]) {
		return registry.UnpackDatasetNotPendingError(raw[4:])
	}
	if bytes.Equal(raw[:4], registry.abi.Errors["DuplicateArweaveTxId"].ID.Bytes()[:4]) {
		return registry.UnpackDuplicateArweaveTxIdError(raw[4:])
	}
	if bytes.Equal(raw[:4], registry.abi.Errors["DuplicateHash"].ID.Bytes()[:4]) {
		return registry.UnpackDuplicateHashError(raw[4:])
	}
	if bytes.Equal(raw[:4], registry.abi.Errors["InvalidAddress"].ID.Bytes()[:4]) {
		return registry.UnpackInvalidAddressError(raw[4:])
	}
	if bytes.Equal(raw[:4], registry.abi.Errors["InvalidBounty"].ID.Bytes()[:4]) {
		return registry.UnpackInvalidBountyError(raw[4:])
	}
	if bytes.Equal(raw[:4], registry.abi.Errors["InvalidPayload"].ID.Bytes()[:4]) {
		return registry.UnpackInvalidPayloadError(raw[4:])
	}
	if bytes.Equal(raw[:4], registry.abi.Errors["NotSponsor"].ID.Bytes()[:4]) {
		return registry.UnpackNotSponsorError(raw[4:])
	}
	if bytes.Equal(raw[:4], registry.abi.Errors["TransferFailed"].ID.Bytes()[:4]) {
		return registry.UnpackTransferFailedError(raw[4:])
	}
	if bytes.Equal(raw[:4], registry.abi.Errors["UnknownBounty"].ID.Bytes()[:4]) {
		return registry.UnpackUnknownBountyError(raw[4:])
	}
	return nil, errors.New("Unknown error")
}

// RegistryAccessControlBadConfirmation represents a AccessControlBadConfirmation error raised by the Registry contract.
type RegistryAccessControlBadConfirmation struct {
}

// ErrorID returns the hash of canonical representation of the error's signature.
//
// Solidity: error AccessControlBadConfirmation()
func RegistryAccessControlBadConfirmationErrorID() common.Hash {
	return common.HexToHash("0x6697b23232a647058342c0724fe7c415cab25915b54e5dbc03f233173d37b41c")
}

// UnpackAccessControlBadConfirmationError is the Go binding used to decode the provided
// error data into the corresponding Go error struct.
//
// Solidity: error AccessControlBadConfirmation()
func (registry *Registry) UnpackAccessControlBadConfirmationError(raw []byte) (*RegistryAccessControlBadConfirmation, error) {
	out := new(RegistryAccessControlBadConfirmation)
	if err := registry.abi.UnpackIntoInterface(out, "AccessControlBadConfirmation", raw); err != nil {
		return nil, err
	}
	return out, nil
}

// RegistryAccessControlUnauthorizedAccount represents a AccessControlUnauthorizedAccount error raised by the Registry contract.
type RegistryAccessControlUnauthorizedAccount struct {
	Account    common.Address
	NeededRole [32]byte
}

// ErrorID returns the hash of canonical representation of the error's signature.
//
// Solidity: error AccessControlUnauthorizedAccount(address account, bytes32 neededRole)
func RegistryAccessControlUnauthorizedAccountErrorID() common.Hash {
	return common.HexToHash("0xe2517d3fbfae6f8515ef5ff1ccedc3933ab0cbbda0b492c06eb54ad10ef03b3e")
}

// UnpackAccessControlUnauthorizedAccountError is the Go binding used to decode the provided
// error data into the corresponding Go error struct.
//
// Solidity: error AccessControlUnauthorizedAccount(address account, bytes32 neededRole)
func (registry *Registry) UnpackAccessControlUnauthorizedAccountError(raw []byte) (*RegistryAccessControlUnauthorizedAccount, error) {
	out := new(RegistryAccessControlUnauthorizedAccount)
	if err := registry.abi.UnpackIntoInterface(out, "AccessControlUnauthorizedAccount", raw); err != nil {
		return nil, err
	}
	return out, nil
}

// RegistryBountyClosed represents a BountyClosed error raised by the Registry contract.
type RegistryBountyClosed struct {
}

// ErrorID returns the hash of canonical representation of the error's signature.
//
// Solidity: error BountyClosed()
func RegistryBountyClosedErrorID() common.Hash {
	return common.HexToHash("0x88bb2354182a6ca67e832d28cdcaa701adc5375c4255833b21052d1bb619a1a0")
}

// UnpackBountyClosedError is the Go binding used to decode the provided
// error data into the corresponding Go error struct.
//
// Solidity: error BountyClosed()
func (registry *Registry) UnpackBountyClosedError(raw []byte) (*RegistryBountyClosed, error) {
	out := new(RegistryBountyClosed)
	if err := registry.abi.UnpackIntoInterface(out, "BountyClosed", raw); err != nil {
		return nil, err
	}
	return out, nil
}

// RegistryCapacityExhausted represents a CapacityExhausted error raised by the Registry contract.
type RegistryCapacityExhausted struct {
}

// ErrorID returns the hash of canonical representation of the error's signature.
//
// Solidity: error CapacityExhausted()
func RegistryCapacityExhaustedErrorID() common.Hash {
	return common.HexToHash("0xc3830d6bf2000064a2a160d7f4149cf896d15dba0eec13cef0795f8aa8afe214")
}

// UnpackCapacityExhaustedError is the Go binding used to decode the provided
// error data into the corresponding Go error struct.
//
// Solidity: error CapacityExhausted()
func (registry *Registry) UnpackCapacityExhaustedError(raw []byte) (*RegistryCapacityExhausted, error) {
	out := new(RegistryCapacityExhausted)
	if err := registry.abi.UnpackIntoInterface(out, "CapacityExhausted", raw); err != nil {
		return nil, err
	}
	return out, nil
}

// RegistryDatasetNotPending represents a DatasetNotPending error raised by the Registry contract.
type RegistryDatasetNotPending struct {
}

// ErrorID returns the hash of canonical representation of the error's signature.
//
// Solidity: error DatasetNotPending()
func RegistryDatasetNotPendingErrorID() common.Hash {
	return common.HexToHash("0x0db84caf7b2ce52d93801636a25e87e4bc15f42f43a4799cd08a591ebb3942d5")
}

// UnpackDatasetNotPendingError is the Go binding used to decode the provided
// error data into the corresponding Go error struct.
//
// Solidity: error DatasetNotPending()
func (registry *Registry) UnpackDatasetNotPendingError(raw []byte) (*RegistryDatasetNotPending, error) {
	out := new(RegistryDatasetNotPending)
	if err := registry.abi.UnpackIntoInterface(out, "DatasetNotPending", raw); err != nil {
		return nil, err
	}
	return out, nil
}

// RegistryDuplicateArweaveTxId represents a DuplicateArweaveTxId error raised by the Registry contract.
type RegistryDuplicateArweaveTxId struct {
}

// ErrorID returns the hash of canonical representation of the error's signature.
//
// Solidity: error DuplicateArweaveTxId()
func RegistryDuplicateArweaveTxIdErrorID() common.Hash {
	return common.HexToHash("0x616b4a1e512f7eaf2c0245dcb95db162e024bced3c0b8d72c1411372bb576f58")
}

// UnpackDuplicateArweaveTxIdError is the Go binding used to decode the provided
// error data into the corresponding Go error struct.
//
// Solidity: error DuplicateArweaveTxId()
func (registry *Registry) UnpackDuplicateArweaveTxIdError(raw []byte) (*RegistryDuplicateArweaveTxId, error) {
	out := new(RegistryDuplicateArweaveTxId)
	if err := registry.abi.UnpackIntoInterface(out, "DuplicateArweaveTxId", raw); err != nil {
		return nil, err
	}
	return out, nil
}

// RegistryDuplicateHash represents a DuplicateHash error raised by the Registry contract.
type RegistryDuplicateHash struct {
}

// ErrorID returns the hash of canonical representation of the error's signature.
//
// Solidity: error DuplicateHash()
func RegistryDuplicateHashErrorID() common.Hash {
	return common.HexToHash("0x1fc0b7e7f55ef5e7d39662908bd3161e4a5a716cb1393f16b4d8193734602773")
}

// UnpackDuplicateHashError is the Go binding used to decode the provided
// error data into the corresponding Go error struct.
//
// Solidity: error DuplicateHash()
func (registry *Registry) UnpackDuplicateHashError(raw []byte) (*RegistryDuplicateHash, error) {
	out := new(RegistryDuplicateHash)
	if err := registry.abi.UnpackIntoInterface(out, "DuplicateHash", raw); err != nil {
		return nil, err
	}
	return out, nil
}

// RegistryInvalidAddress represents a InvalidAddress error raised by the Registry contract.
type RegistryInvalidAddress struct {
}

// ErrorID returns the hash of canonical representation of the error's signature.
//
// Solidity: error InvalidAddress()
func RegistryInvalidAddressErrorID() common.Hash {
	return common.HexToHash("0xe6c4247b90bd06996a32d386bb770af9c0018dd1b0ebbb2df2c4499f1eda7b16")
}

// UnpackInvalidAddressError is the Go binding used to decode the provided
// error data into the corresponding Go error struct.
//
// Solidity: error InvalidAddress()
func (registry *Registry) UnpackInvalidAddressError(raw []byte) (*RegistryInvalidAddress, error) {
	out := new(RegistryInvalidAddress)
	if err := registry.abi.UnpackIntoInterface(out, "InvalidAddress", raw); err != nil {
		return nil, err
	}
	return out, nil
}

// RegistryInvalidBounty represents a InvalidBounty error raised by the Registry contract.
type RegistryInvalidBounty struct {
}

// ErrorID returns the hash of canonical representation of the error's signature.
//
// Solidity: error InvalidBounty()
func RegistryInvalidBountyErrorID() common.Hash {
	return common.HexToHash("0xce8338ed92a145814eb68b2f99981cc6deafcc276be6a60a69b520c20554ec60")
}

// UnpackInvalidBountyError is the Go binding used to decode the provided
// error data into the corresponding Go error struct.
//
// Solidity: error InvalidBounty()
func (registry *Registry) UnpackInvalidBountyError(raw []byte) (*RegistryInvalidBounty, error) {
	out := new(RegistryInvalidBounty)
	if err := registry.abi.UnpackIntoInterface(out, "InvalidBounty", raw); err != nil {
		return nil, err
	}
	return out, nil
}

// RegistryInvalidPayload represents a InvalidPayload error raised by the Registry contract.
type RegistryInvalidPayload struct {
}

// ErrorID returns the hash of canonical representation of the error's signature.
//
// Solidity: error InvalidPayload()
func RegistryInvalidPayloadErrorID() common.Hash {
	return common.HexToHash("0x7c6953f9f55fcfd713fe1d72e370e4757e17ae7187e1acdcc02b4b76b56a9a35")
}

// UnpackInvalidPayloadError is the Go binding used to decode the provided
// error data into the corresponding Go error struct.
//
// Solidity: error InvalidPayload()
func (registry *Registry) UnpackInvalidPayloadError(raw []byte) (*RegistryInvalidPayload, error) {
	out := new(RegistryInvalidPayload)
	if err := registry.abi.UnpackIntoInterface(out, "InvalidPayload", raw); err != nil {
		return nil, err
	}
	return out, nil
}

// RegistryNotSponsor represents a NotSponsor error raised by the Registry contract.
type RegistryNotSponsor struct {
}

// ErrorID returns the hash of canonical representation of the error's signature.
//
// Solidity: error NotSponsor()
func RegistryNotSponsorErrorID() common.Hash {
	return common.HexToHash("0xdf4795c7b0ff5ca3a86c87f5c6908d9f14d0b4f6d3810a636366d69bba83a330")
}

// UnpackNotSponsorError is the Go binding used to decode the provided
// error data into the corresponding Go error struct.
//
// Solidity: error NotSponsor()
func (registry *Registry) UnpackNotSponsorError(raw []byte) (*RegistryNotSponsor, error) {
	out := new(RegistryNotSponsor)
	if err := registry.abi.UnpackIntoInterface(out, "NotSponsor", raw); err != nil {
		return nil, err
	}
	return out, nil
}

// RegistryTransferFailed represents a TransferFailed error raised by the Registry contract.
type RegistryTransferFailed struct {
}

// ErrorID returns the hash of canonical representation of the error's signature.
//
// Solidity: error TransferFailed()
func RegistryTransferFailedErrorID() common.Hash {
	return common.HexToHash("0x90b8ec1877afffd816d05d9b13947f3ff18ec5851c38bad15ec2b710f92391b1")
}

// UnpackTransferFailedError is the Go binding used to decode the provided
// error data into the corresponding Go error struct.
//
// Solidity: error TransferFailed()
func (registry *Registry) UnpackTransferFailedError(raw []byte) (*RegistryTransferFailed, error) {
	out := new(RegistryTransferFailed)
	if err := registry.abi.UnpackIntoInterface(out, "TransferFailed", raw); err != nil {
		return nil, err
	}
	return out, nil
}

// RegistryUnknownBounty represents a UnknownBounty error raised by the Registry contract.
type RegistryUnknownBounty struct {
}

// ErrorID returns the hash of canonical representation of the error's signature.
//
// Solidity: error UnknownBounty()
func RegistryUnknownBountyErrorID() common.Hash {
	return common.HexToHash("0x78b1bafe2c24ba4aefb8722decc04945451aa4523167f59f79e9000ace4a3b5d")
}

// UnpackUnknownBountyError is the Go binding used to decode the provided
// error data into the corresponding Go error struct.
//
// Solidity: error UnknownBounty()
func (registry *Registry) UnpackUnknownBountyError(raw []byte) (*RegistryUnknownBounty, error) {
	out := new(RegistryUnknownBounty)
	if err := registry.abi.UnpackIntoInterface(out, "UnknownBounty", raw); err != nil {
		return nil, err
	}
	return out, nil
}
