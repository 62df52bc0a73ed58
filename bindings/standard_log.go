package bindings

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/crypto"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

const (
	arweaveIDLength   = 43
	arweaveIDAlphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"
)

// Stored ledgers rely on these, so they must not follow a change of the reference ABI.
var (
	standardSubmitted = crypto.Keccak256Hash([]byte("DatasetSubmitted(uint256,uint256,bytes32,string,address)"))
	standardPaid      = crypto.Keccak256Hash([]byte("DatasetPaid(uint256,address,uint256)"))
)

var referenceContract = sync.OnceValue(func() *Contract {
	c, err := Fit(Spec{})
	if err != nil {
		panic(err) // The reference ABI is part of the program.
	}
	return c
})

// IsStandard reports whether a log is a submission or a payment that StandardContent and StandardDescription give back
// from its event alone, so that a ledger need not store those. Its values are also plain enough for SQL to do the same.
func (c *Contract) IsStandard(log *lineage.Log) bool {
	if log.Content == nil || !hasPlainValues(&log.Event) {
		return false
	}
	standard := StandardContent(&log.Event)
	sameBytes := slices.Equal(standard.Topics, log.Content.Topics) && bytes.Equal(standard.Data, log.Content.Data)
	if !sameBytes {
		return false
	}
	reference, ours := referenceContract().described[standard.Topics[0]][0], c.described[standard.Topics[0]]
	return len(ours) > 0 && !slices.ContainsFunc(ours, reference.differsFrom)
}

func hasPlainValues(e *lineage.Event) bool {
	isSmall := func(id lineage.Uint256) bool { return id.Compare(lineage.NewUint256(math.MaxInt64)) <= 0 }
	switch e.Kind {
	case lineage.DatasetPaid:
		return isSmall(e.DatasetID)
	case lineage.DatasetSubmitted:
		isPlainID := len(e.ArweaveTxID) == arweaveIDLength && strings.TrimLeft(e.ArweaveTxID, arweaveIDAlphabet) == ""
		return isPlainID && isSmall(e.DatasetID) && isSmall(e.BountyID)
	default:
		return false
	}
}

// differsFrom compares two events of one signature.
func (e *describedEvent) differsFrom(other *describedEvent) bool {
	sameParameter := func(a, b *parameter) bool { return a.name == b.name && a.indexed == b.indexed }
	sameIDs := e.datasetLeaf == other.datasetLeaf && e.bountyLeaf == other.bountyLeaf
	return !sameIDs || !slices.EqualFunc(e.codec.parameters, other.codec.parameters, sameParameter)
}

// StandardContent is the bytes of a standard log.
func StandardContent(e *lineage.Event) *lineage.LogContent {
	if e.Kind == lineage.DatasetPaid {
		amount := e.Amount.Bytes32()
		return &lineage.LogContent{Topics: []common.Hash{standardPaid, e.DatasetID.Bytes32(), addressTopic(e.Account)}, Data: amount[:]}
	}
	// The words are the digest, the id's offset, its length, and two for its characters.
	data := make([]byte, 5*word)
	copy(data, e.DataSHA256[:])
	data[2*word-1], data[3*word-1] = 2*word, arweaveIDLength
	copy(data[3*word:], e.ArweaveTxID)
	topics := []common.Hash{standardSubmitted, e.DatasetID.Bytes32(), e.BountyID.Bytes32(), addressTopic(e.Account)}
	return &lineage.LogContent{Topics: topics, Data: data}
}

// StandardKind is the kind of the standard logs that have a topic0, or empty if none has.
func StandardKind(topic common.Hash) lineage.EventKind {
	return map[common.Hash]lineage.EventKind{standardSubmitted: lineage.DatasetSubmitted, standardPaid: lineage.DatasetPaid}[topic]
}

// StandardName is the name of a standard log.
func StandardName(kind lineage.EventKind) string {
	if kind == lineage.DatasetPaid {
		return "DatasetPaid"
	}
	return "DatasetSubmitted"
}

// StandardDescription is what Describe says of a standard log.
func StandardDescription(e *lineage.Event) Description { return referenceContract().DescribeEvent(e) }
