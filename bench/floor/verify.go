package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"sync"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/trie"
	"golang.org/x/sync/errgroup"

	"github.com/arcv-indexer/arcv-indexer/bindings"
)

var multicall3 = common.HexToAddress("0xcA11bde05977b3631167028862bE2a173976CA11")

// These are about the indexer's own limits.
const (
	blocksPerBatch    = 33
	recordsPerCall    = 500
	parallelBatches   = 4
	parallelDownloads = 384
)

// payment is a paid dataset.
type payment struct {
	dataset, digest common.Hash
	arweaveID       string
}

// verify prints how much it has hashed.
func verify(n node, gateway string, certificates bool) error {
	payments, heights, err := n.findPayments()
	if err != nil {
		return err
	}
	var all errgroup.Group
	all.Go(func() error {
		hashBlocks := func(heights []hexutil.Uint64) error { return n.hashBlocks(heights, certificates) }
		return inParallel(parallelBatches, heights, blocksPerBatch, hashBlocks)
	})
	all.Go(func() error { return inParallel(parallelBatches, payments, recordsPerCall, n.readRecords) })
	all.Go(func() error {
		return inParallel(parallelDownloads, payments, 1, func(one []payment) error { return hashArtifact(gateway, one[0]) })
	})
	if err := all.Wait(); err != nil {
		return err
	}
	fmt.Printf("%d payments in %d blocks\n", len(payments), len(heights))
	return nil
}

func inParallel[T any](workers int, items []T, chunkSize int, work func([]T) error) error {
	var group errgroup.Group
	group.SetLimit(workers)
	for chunk := range slices.Chunk(items, chunkSize) {
		group.Go(func() error { return work(chunk) })
	}
	return group.Wait()
}

func (n node) findPayments() (payments []payment, heights []hexutil.Uint64, err error) {
	var mu sync.Mutex
	submissions, paidIn := map[common.Hash]*eventLog{}, map[common.Hash]hexutil.Uint64{}
	err = n.eachRange(func(logs []eventLog) error {
		mu.Lock()
		defer mu.Unlock()
		for i := range logs {
			switch l := &logs[i]; l.Topics[0] {
			case topicSubmitted:
				submissions[l.Topics[1]] = l
			case topicPaid:
				paidIn[l.Topics[1]] = l.BlockNumber
			}
		}
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	for dataset := range paidIn {
		digest, arweaveID := submissions[dataset].artifact()
		payments = append(payments, payment{dataset, digest, arweaveID})
	}
	return payments, slices.Compact(slices.Sorted(maps.Values(paidIn))), nil
}

// receipt holds the fields that a block's hash covers. types.Receipt's own UnmarshalJSON would scan each twice more.
type receipt struct {
	Type, Status, CumulativeGasUsed hexutil.Uint64
	BlockHash                       common.Hash
	LogsBloom                       types.Bloom
	Logs                            []struct {
		Address common.Address
		Topics  []common.Hash
		Data    hexutil.Bytes
	}
}

func (r *receipt) consensus() *types.Receipt {
	whole := &types.Receipt{
		Type: uint8(r.Type), Status: uint64(r.Status), CumulativeGasUsed: uint64(r.CumulativeGasUsed), Bloom: r.LogsBloom,
	}
	for _, l := range r.Logs {
		whole.Logs = append(whole.Logs, &types.Log{Address: l.Address, Topics: l.Topics, Data: l.Data})
	}
	return whole
}

func (n node) hashBlocks(heights []hexutil.Uint64, certificates bool) error {
	headers, receipts := make([]types.Header, len(heights)), make([][]receipt, len(heights))
	var b batch
	for i, height := range heights {
		b.add(&headers[i], "eth_getBlockByNumber", height, false)
		b.add(&receipts[i], "eth_getBlockReceipts", height)
		if certificates {
			b.add(new(json.RawMessage), "arc_getCertificate", uint64(height))
		}
	}
	if err := n.send(b); err != nil {
		return err
	}
	for i := range headers {
		var list types.Receipts
		for j := range receipts[i] {
			list = append(list, receipts[i][j].consensus())
		}
		root := types.DeriveSha(list, trie.NewStackTrie(nil))
		if root != headers[i].ReceiptHash || headers[i].Hash() != receipts[i][0].BlockHash {
			return fmt.Errorf("the receipts of block %d do not lead to its hash", heights[i])
		}
	}
	return nil
}

func (n node) readRecords(payments []payment) error {
	registry, multicall := bindings.NewRegistry(), bindings.NewMulticall3()
	calls := make([]bindings.Multicall3Call3, len(payments))
	for i, p := range payments {
		calls[i] = bindings.Multicall3Call3{Target: n.registry, CallData: registry.PackDatasets(p.dataset.Big())}
	}
	var output hexutil.Bytes
	message := map[string]any{"to": multicall3, "data": hexutil.Bytes(multicall.PackAggregate3(calls))}
	if err := n.call(&output, "eth_call", message, "latest"); err != nil {
		return err
	}
	records, err := multicall.UnpackAggregate3(output)
	if err != nil {
		return err
	}
	for i, p := range payments {
		if !bytes.Contains(records[i].ReturnData, p.digest[:]) {
			return fmt.Errorf("the record of dataset %s lacks its digest", p.dataset.Big())
		}
	}
	return nil
}

func hashArtifact(gateway string, p payment) error {
	reply, err := client.Get(gateway + "/raw/" + p.arweaveID)
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	body, err := io.ReadAll(reply.Body)
	if err != nil {
		return err
	}
	if sha256.Sum256(body) != p.digest {
		return fmt.Errorf("the artifact of dataset %s has another digest", p.dataset.Big())
	}
	return nil
}
