package chain

import (
	"cmp"
	"context"
	"slices"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/crypto"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Arc's system emitters log every native transfer: with EIP-7708's event since the Zero5 fork, and with Arc's own
// before it. No contract can log from these addresses.
var (
	emitter       = common.HexToAddress("0xfffffffffffffffffffffffffffffffffffffffe")
	legacyEmitter = common.HexToAddress("0x1800000000000000000000000000000000000000")
)

// systemEvent identifies a kind of system log.
type systemEvent struct {
	emitter common.Address
	topic   common.Hash
}

// parties says which topic holds the sender, and which the recipient. 0 stands for the zero address, as in a mint.
type parties struct{ from, to int }

var transferTopic = topicOf("Transfer(address,address,uint256)")

var systemEvents = map[systemEvent]parties{
	{emitter, transferTopic}: {from: 1, to: 2},
	{legacyEmitter, topicOf("NativeCoinTransferred(address,address,uint256)")}: {from: 1, to: 2},
	{legacyEmitter, topicOf("NativeCoinMinted(address,uint256)")}:              {to: 1},
	{legacyEmitter, topicOf("NativeCoinBurned(address,uint256)")}:              {from: 1},
}

func topicOf(signature string) common.Hash { return crypto.Keccak256Hash([]byte(signature)) }

func isSystemLog(log *types.Log) bool { return log.Address == emitter || log.Address == legacyEmitter }

// decodeTransfer reads a system log or an ERC-20 Transfer. That of ERC-721 has the same topic, and one more in place of data.
func decodeTransfer(log *types.Log) (lineage.Transfer, bool) {
	if len(log.Topics) == 0 || len(log.Data) != common.HashLength {
		return lineage.Transfer{}, false
	}
	at, isTransfer := systemEvents[systemEvent{log.Address, log.Topics[0]}]
	if !isSystemLog(log) {
		at, isTransfer = parties{from: 1, to: 2}, log.Topics[0] == transferTopic
	}
	if !isTransfer || len(log.Topics) != max(at.from, at.to)+1 {
		return lineage.Transfer{}, false
	}
	var addresses [maxTopics]common.Address
	for i := 1; i < len(log.Topics); i++ {
		addresses[i] = common.BytesToAddress(log.Topics[i][:])
		if *topicFor(&addresses[i]) != log.Topics[i] {
			return lineage.Transfer{}, false
		}
	}
	return lineage.Transfer{
		From: addresses[at.from], To: addresses[at.to], Amount: lineage.Uint256FromBytes(log.Data),
		TxHash: log.TxHash, TxIndex: uint64(log.TxIndex), LogIndex: uint64(log.Index),
	}, true
}

func topicFor(account *common.Address) *common.Hash {
	if account == nil {
		return nil
	}
	return new(common.BytesToHash(account[:]))
}

// TransferLog is a transfer with its block.
type TransferLog struct {
	lineage.Transfer
	Block uint64
	// Time is in Unix seconds, or 0 where the node gave none.
	Time int64
}

// TransferLogs is one node's answer for a range of blocks. It may be short, and nothing in it is proved.
type TransferLogs struct {
	Items []TransferLog
	// Through is the last block of the range that was read.
	Through uint64
}

// TransfersOf reads the logs of an asset's transfers from and to an account, in chain order. It goes from block first
// as far towards block last as an endpoint takes in one call, and makes one call for each direction.
func (c *Client) TransfersOf(ctx context.Context, asset Asset, account common.Address, first, last uint64) (TransferLogs, error) {
	// An old mint or burn names its one account first, so it comes with the transfers out.
	all, err := c.TransfersBetween(ctx, asset, &account, nil, first, last)
	if err != nil {
		return TransferLogs{}, err
	}
	for first <= all.Through {
		received, err := c.TransfersBetween(ctx, asset, nil, &account, first, all.Through)
		if err != nil {
			return TransferLogs{}, err
		}
		all.Items = append(all.Items, received.Items...)
		first = received.Through + 1
	}
	all.Items = slices.DeleteFunc(all.Items, func(log TransferLog) bool { return !log.Involves(account) })
	slices.SortStableFunc(all.Items, func(a, b TransferLog) int {
		return cmp.Or(cmp.Compare(a.Block, b.Block), cmp.Compare(a.TxIndex, b.TxIndex), cmp.Compare(a.LogIndex, b.LogIndex))
	})
	return all, nil
}

// TransfersBetween makes one call for the asset's logs that name a sender and a recipient, either of which may be nil for any.
func (c *Client) TransfersBetween(ctx context.Context, asset Asset, from, to *common.Address, first, last uint64) (TransferLogs, error) {
	filter := logFilter{addresses: asset.emitters(), topics: []*common.Hash{nil, topicFor(from)}}
	if to != nil {
		filter.topics = append(filter.topics, topicFor(to))
	}
	logs, err := c.logs(ctx, filter, first, last)
	items := make([]*types.Log, len(logs.Items))
	for i := range logs.Items {
		items[i] = &logs.Items[i]
	}
	return TransferLogs{Items: asset.transferLogs(items), Through: logs.Through}, err
}
