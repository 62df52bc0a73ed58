package chain

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/crypto"
	"github.com/ethereum/go-ethereum/rlp"
	"github.com/valyala/fastjson"
)

// Why a block is unproved. Block.Unproved may match both.
var (
	// ErrHeaderHash most often means that the chain's headers have a field that we do not know.
	ErrHeaderHash = errors.New("header does not hash to the block's hash")
	// ErrReceiptsRoot means that the receipts are altered or incomplete, or have an unknown encoding.
	ErrReceiptsRoot = errors.New("receipts do not hash to the block's receiptsRoot")
)

// Block is a header with all its receipts.
//
// When Unproved is nil, the block's hash commits to each receipt's type, status and logs, and to
// their order. A system receipt that the node lists, and the hash does not commit to, is left out.
// Transaction hashes and Receipt.BlockHash remain the node's word.
type Block struct {
	Header
	// RawHeader is the header's RLP.
	RawHeader []byte
	// Receipts have their position, and their logs all block and position fields, from the header
	// and the order of the list. Gas prices and contract addresses are left out.
	Receipts types.Receipts
	// Trie has the nodes of the receipts trie, by their hashes.
	Trie map[common.Hash][]byte
	// Unproved is nil if the header hashes to its hash and the receipts to its root.
	Unproved error
	Endpoint string
}

// ParseBlock does for recorded results of eth_getBlockByNumber and eth_getBlockReceipts what
// EachBlock does for a node's. It lets tests, here and in package receiptproof, use real blocks.
func ParseBlock(header, receipts []byte) (*Block, error) {
	headerText, _, badHeader := cutValue(header)
	receiptsText, _, badReceipts := cutValue(receipts)
	var p parser
	v, err := p.parse(headerText)
	if cmp.Or(badHeader, badReceipts, err) != nil {
		return nil, errors.New("the header or the receipts are not JSON")
	}
	known, err := decodeHeader(v)
	if err != nil {
		return nil, fmt.Errorf("header: %w", err)
	}
	outline, err := decodeBlockOutline(v, known)
	if err != nil {
		return nil, fmt.Errorf("header: %w", err)
	}
	list, err := new(receiptDecoder).decodeList(&p, receiptsText)
	if err != nil {
		return nil, err
	}
	if outline.lacks(list) {
		return nil, fmt.Errorf("%w: block %d has transactions but no receipts", ErrBehind, outline.Number)
	}
	return outline.assemble(list), nil
}

// blockOutline is a block as eth_getBlockByNumber gives it.
type blockOutline struct {
	Header
	consensus    *types.Header
	malformed    error // why consensus is incomplete
	transactions []common.Hash
}

func decodeBlockOutline(v *fastjson.Value, known Header) (*blockOutline, error) {
	items := v.GetArray("transactions")
	outline := &blockOutline{Header: known, transactions: make([]common.Hash, len(items))}
	outline.consensus, outline.malformed = decodeConsensusHeader(v, known)
	for i, item := range items {
		if err := decodeFixed(outline.transactions[i][:], cmp.Or(item.Get("hash"), item)); err != nil {
			return nil, fmt.Errorf("the hash of transaction %d %w", i, err)
		}
	}
	return outline, nil
}

// lacks reports whether the list is empty although the block is not.
func (outline *blockOutline) lacks(receipts []encodedReceipt) bool {
	root := outline.consensus.ReceiptHash
	rootHasReceipts := root != types.EmptyReceiptsHash && root != common.Hash{}
	onlySystemTransactions := root == types.EmptyReceiptsHash && outline.consensus.GasUsed == 0
	blockHasReceipts := rootHasReceipts || len(outline.transactions) > 0 && !onlySystemTransactions
	return blockHasReceipts && len(receipts) == 0
}

// nameTransactions prefers the block's own list of hashes to the receipts', if it is a list of just these.
func (outline *blockOutline) nameTransactions(receipts []encodedReceipt) {
	if len(outline.transactions) != len(receipts) {
		return
	}
	for i, r := range receipts {
		r.TxHash = outline.transactions[i]
	}
}

// committed is the trie of the receipts that hash to the header's root, or else of all. Some chains list system
// receipts that lie outside it, as Polygon does last. Lack of gas only suggests which those are: the root decides.
func (outline *blockOutline) committed(all []encodedReceipt) receiptsTrie {
	want := outline.consensus.ReceiptHash
	whole := trieOf(all)
	if whole.root == want {
		return whole
	}
	var withGas []encodedReceipt
	var gasBefore uint64
	lastHasGas := true
	for _, r := range all {
		if lastHasGas = !r.gasless && r.CumulativeGasUsed > gasBefore; lastHasGas {
			withGas, gasBefore = append(withGas, r), r.CumulativeGasUsed
		}
	}
	if !lastHasGas {
		if withoutLast := trieOf(all[:len(all)-1]); withoutLast.root == want {
			return withoutLast
		}
	}
	if len(withGas) < len(all) {
		if paying := trieOf(withGas); paying.root == want {
			return paying
		}
	}
	return whole
}

func (outline *blockOutline) assemble(listed []encodedReceipt) *Block {
	committed := outline.committed(listed)
	receipts, root := committed.receipts, committed.root
	outline.nameTransactions(listed)
	outline.nameTransactions(receipts)
	block := &Block{Header: outline.Header, Receipts: make(types.Receipts, len(receipts)), Trie: committed.nodes}
	var logIndex uint
	var gasBefore uint64
	for i, r := range receipts {
		r.BlockNumber, r.TransactionIndex = outline.consensus.Number, uint(i)
		r.GasUsed, gasBefore = r.CumulativeGasUsed-gasBefore, r.CumulativeGasUsed
		for _, log := range r.Logs {
			log.BlockNumber, log.BlockHash, log.BlockTimestamp = outline.Number, outline.Hash, uint64(outline.Timestamp)
			log.TxHash, log.TxIndex, log.Index = r.TxHash, uint(i), logIndex
			logIndex++
		}
		block.Receipts[i] = r.Receipt
	}

	raw, err := rlp.EncodeToBytes(outline.consensus)
	block.RawHeader = raw
	if err = cmp.Or(outline.malformed, err); err != nil {
		block.Unproved = fmt.Errorf("%w: %w", ErrHeaderHash, err)
	} else if hash := crypto.Keccak256Hash(raw); hash != outline.Hash {
		block.Unproved = fmt.Errorf("%w: got %s, want %s; it may have a field that is not Ethereum's", ErrHeaderHash, hash, outline.Hash)
	}
	if root != outline.consensus.ReceiptHash {
		missed := fmt.Errorf("%w: got %s, want %s", ErrReceiptsRoot, root, outline.consensus.ReceiptHash)
		if block.Unproved != nil {
			missed = fmt.Errorf("%w; %w", block.Unproved, missed)
		}
		block.Unproved = missed
	}
	return block
}
