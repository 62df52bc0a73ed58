package genchain

import (
	"github.com/ethereum/go-ethereum/common"
)

var multicall3 = common.HexToAddress("0xcA11bde05977b3631167028862bE2a173976CA11")

// placeholderCode is a Solidity preamble: enough to show that a contract is there.
var placeholderCode = common.FromHex("0x6080604052348015600e575f5ffd5b50")

func (b *Block) hasCode(address common.Address) bool {
	config := &b.chain.config
	return address == config.Registry && b.Number >= config.DeployBlock ||
		address == ValidatorRegistry && config.Validators != nil ||
		address == multicall3 && !config.NoMulticall
}

// call runs a view function as of block b. Any other function reverts.
func (b *Block) call(to common.Address, input []byte) (output words, ok bool) {
	if to == historyStorage {
		return b.callHistory(input)
	}
	if !b.hasCode(to) {
		return nil, true
	}
	if len(input) < len(selector{}) {
		return nil, false
	}
	function, args := selector(input), cursor{input[len(selector{}):], new(bool)}
	switch {
	case to == ValidatorRegistry:
		output, ok = b.activeValidators(), function == selActiveValidators
	case to != multicall3:
		output, ok = b.callRegistry(function, args)
	case function == selAggregate3:
		output, ok = b.aggregate3(args)
	case function == selBlockNumber:
		output, ok = words{}.uint(b.Number), true
	case function == selBlockHash:
		output, ok = words{}.hash(b.earlierHash(args.uint(0), evmWindow)), true
	case function == selEthBalance:
		output, ok = words{}.amount(b.balanceOf(args.address(0))), true
	case function == selParentHash && b.Number > 0:
		output, ok = words{}.hash(b.ancestor(b.Number-1).Hash), true
	}
	if !ok || *args.bad {
		return nil, false
	}
	return output, true
}

func (b *Block) callRegistry(function selector, args cursor) (words, bool) {
	r, out := &b.chain.registry, make(words, 0, 8*wordSize)
	switch function {
	case selDatasetCount:
		return out.uint(b.totals.datasets), true
	case selDatasets:
		d := r.dataset(args.uint(0), b)
		out = out.uint(d.Bounty).hash(d.Digest).uint(5 * wordSize).address(d.Contributor).uint(uint64(d.Status))
		return out.bytes([]byte(d.ArweaveID)), true
	case selBounties:
		bounty, _ := r.bounties.get(args.uint(0), b)
		return out.address(bounty.Sponsor).amount(bounty.Reward).uint(bounty.Target).uint(bounty.Pending).uint(bounty.Paid), true
	case selUsedHashes:
		return out.bool(r.digests.has(args.word(0), b)), true
	case selUsedIDs:
		return out.bool(r.arweaveIDs.has(args.word(0), b)), true
	default:
		return nil, false
	}
}

// aggregate3 takes (target, allowFailure, input)[] and returns (success, output)[].
func (b *Block) aggregate3(args cursor) (words, bool) {
	array := args.follow(0)
	count, calls := array.uint(0), array.skip(wordSize)
	offsets, results := words{}.uint(wordSize).uint(count), words{}
	for i := range count {
		call := calls.follow(i)
		output, ok := b.call(call.address(0), call.follow(2).bytes())
		if *args.bad || !ok && call.uint(1) == 0 {
			return nil, false
		}
		offsets = offsets.uint(count*wordSize + uint64(len(results)))
		results = results.bool(ok).uint(2 * wordSize).bytes(output)
	}
	return append(offsets, results...), true
}
