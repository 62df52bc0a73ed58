package simulation

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/crypto"

	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
	"github.com/arcv-indexer/arcv-indexer/anvil/simulation/model"
)

var (
	topicPaid     = crypto.Keccak256Hash([]byte("DatasetPaid(uint256,address,uint256)"))
	topicToppedUp = crypto.Keccak256Hash([]byte("BountyToppedUp(uint256,address,uint256)"))
	topicTransfer = crypto.Keccak256Hash([]byte("Transfer(address,address,uint256)"))
	systemEmitter = common.HexToAddress("0xfffffffffffffffffffffffffffffffffffffffe")
)

// doubt notes heights whose true logs the indexer may not have been shown.
func (s *simulation) doubt(first, last uint64) {
	for height := first; height <= last; height++ {
		s.doubted[height] = true
	}
}

// someLogs matches the same share of all logs whenever it is asked, and notes their heights.
func (s *simulation) someLogs() proxy.LogMatch {
	salt, share := byte(s.random.Uint32()), pick[byte](s, 1, 2, 2, 4)
	return func(log types.Log) bool {
		hit := (log.TxHash[0]+byte(log.Index)+salt)%share == 0
		s.doubted[log.BlockNumber] = s.doubted[log.BlockNumber] || hit
		return hit
	}
}

func (s *simulation) omitLogs() { s.injectSomewhere("omits logs", proxy.OmitLogs(s.someLogs())) }

func flip(data []byte, i int) {
	if i >= 0 && i < len(data) {
		data[i] ^= 1
	}
}

type alteration struct {
	what   string
	change func(*types.Log)
}

var alterations = []alteration{
	{"id", func(l *types.Log) { l.Topics[1][31] ^= 3 }},
	{"bounty or recipient", func(l *types.Log) { l.Topics[min(2, len(l.Topics)-1)][31] ^= 3 }},
	{"contributor", func(l *types.Log) { l.Topics[len(l.Topics)-1][31] ^= 1 }},
	{"amount or digest", func(l *types.Log) { flip(l.Data, 31) }},
	{"storage id", func(l *types.Log) { flip(l.Data, 3*32) }},
	{"transaction hash", func(l *types.Log) { l.TxHash[31] ^= 1 }},
	{"transaction index", func(l *types.Log) { l.TxIndex ^= 1 }},
	{"log index", func(l *types.Log) { l.Index ^= 1 }},
	{"time", func(l *types.Log) { l.BlockTimestamp += 86400 }},
	{"block hash", func(l *types.Log) { l.BlockHash[31] ^= 1 }},
	{"block number", func(l *types.Log) { l.BlockNumber ^= 1 }},
}

func (s *simulation) alterLogs() {
	a := pick(s, alterations...)
	s.forgedLogs = true
	if s.chance(8) {
		s.garbledLogs = true
		a = alteration{"length", func(l *types.Log) { l.Data = append(l.Data, 0) }}
	}
	s.injectSomewhere("alters the "+a.what+" of logs", proxy.AlterLogs(s.someLogs(), func(log *types.Log) {
		a.change(log)
		s.doubted[log.BlockNumber] = true
	}))
}

func (s *simulation) someTransferLogs() proxy.LogMatch {
	some := s.someLogs()
	return func(log types.Log) bool { return proxy.SystemLog(log) && some(log) }
}

// hideTransfers leaves the registry's own logs alone, so that only the balance shows what is missing.
func (s *simulation) hideTransfers() {
	if s.logsTransfers() {
		s.injectSomewhere("omits transfer logs", proxy.OmitLogs(s.someTransferLogs()))
		return
	}
	s.falseAnswers++
	if s.chance(50) {
		s.injectSomewhere("has no traces", proxy.NoTraces())
		return
	}
	s.injectSomewhere("omits the inner calls of traces", s.falsifyTraces(func(frame *proxy.Frame) { frame.Calls = nil }))
}

func (s *simulation) alterTransfers() {
	if !s.logsTransfers() {
		s.falseAnswers++
		s.injectSomewhere("alters the amounts in traces", s.falsifyTraces(raiseInnerValues))
		return
	}
	a := pick(s,
		alteration{"amount", func(l *types.Log) { flip(l.Data, 30) }},
		alteration{"direction", func(l *types.Log) { l.Topics[1], l.Topics[2] = l.Topics[2], l.Topics[1] }},
		alteration{"recipient", func(l *types.Log) { l.Topics[2][31] ^= 1 }},
		alteration{"transaction", func(l *types.Log) { l.TxHash[31], l.TxIndex = l.TxHash[31]^1, l.TxIndex^1 }},
	)
	s.forgedLogs = true
	s.injectSomewhere("alters the "+a.what+" of transfer logs", proxy.AlterLogs(s.someTransferLogs(), a.change))
}

func (s *simulation) falsifyTraces(change func(*proxy.Frame)) proxy.Fault {
	return proxy.AlterTraces(func(transaction common.Hash, frame *proxy.Frame) {
		s.falselyTraced[transaction] = true
		change(frame)
	})
}

func raiseInnerValues(frame *proxy.Frame) {
	for _, inner := range frame.Calls {
		inner.Value.ToInt().Add(inner.Value.ToInt(), common.Big1)
	}
}

// nothingExposesFalseTrace reports whether a payment's trace was false, and the balance did not show that: either
// it was withheld, or an inflow in the same block was altered alike. A trace is then as good as state, until it is read again.
func (s *simulation) nothingExposesFalseTrace(d *model.Dataset) bool {
	return slices.ContainsFunc(d.Payments, func(payment *model.Event) bool {
		hasInflow := slices.ContainsFunc(payment.Block.Events, func(e *model.Event) bool { return e.Transfer.Signed().Sign() > 0 })
		return s.falselyTraced[payment.TxHash] && (hasInflow || s.balanceWithheld)
	})
}

// inventLog serves the log of a call that was never made, in a block that was or soon will be mined.
func (s *simulation) inventLog() {
	c := s.nextCall(s.head.Registry())
	// A silent sweep's only log is its transfer.
	if hasTransferLog := c.event.Kind == model.Sweep && s.logsTransfers(); c.event.Silent && !hasTransferLog {
		return
	}
	forged := s.logOf(c)
	forged.BlockNumber, forged.Index = s.between(max(s.head.Number, 3)-3, s.head.Number+2), pick[uint](s, 0, 1, 40)
	s.injectSomewhere(fmt.Sprintf("invents in block %d: %s", forged.BlockNumber, c), s.serveAlso(forged))
}

// logOf mines a call on a side branch that no node ever shows.
func (s *simulation) logOf(c call) types.Log {
	logs := s.chain.Mine(c.tx).Logs()
	s.chain.SetHead(s.served[s.head])
	return *logs[len(logs)-1]
}

func (s *simulation) serveAlso(forged types.Log) proxy.Fault {
	s.forgedLogs = true
	return proxy.Rewrite("eth_getLogs", func(c proxy.Call, next proxy.Next) proxy.Answer {
		answer := next(c)
		var logs []any
		from, to := c.Range()
		inRange := from <= forged.BlockNumber && forged.BlockNumber <= min(to, s.head.Number)
		asked := bytes.Contains(bytes.ToLower(c.Params[0]), []byte(hexutil.Encode(forged.Address[:])))
		if !inRange || !asked || json.Unmarshal(answer.Result, &logs) != nil {
			return answer
		}
		block := s.head.At(forged.BlockNumber)
		forged.BlockHash, forged.BlockTimestamp = block.Hash, uint64(block.Time.Unix())
		s.doubted[block.Number] = true
		return proxy.Result(slices.Insert(logs, 0, any(&forged)))
	})
}

func (s *simulation) alterReceipts() {
	switch s.random.IntN(6) {
	case 0:
		fail := func(r *types.Receipt) { r.Status = types.ReceiptStatusFailed }
		s.injectSomewhere("says that transactions failed", proxy.AlterReceipts(fail))
	case 1:
		dropFirst := func(r *types.Receipt) { r.Logs = r.Logs[min(1, len(r.Logs)):] }
		s.injectSomewhere("drops each receipt's first log", proxy.AlterReceipts(dropFirst))
	case 2:
		s.injectSomewhere("names another block in receipts", proxy.AlterReceipts(func(r *types.Receipt) { r.BlockHash[0] ^= 1 }))
	default:
		s.injectSomewhere("makes every payment's receipt look sound", proxy.AlterReceipts(s.forgeSoundReceipt))
	}
}

// forgeSoundReceipt is the lie that only the receipts root exposes.
func (s *simulation) forgeSoundReceipt(r *types.Receipt) {
	r.Status = types.ReceiptStatusSuccessful
	for _, log := range slices.Clone(r.Logs) {
		if log.Topics[0] == topicPaid && s.unbacked(log) {
			transfer := *log
			transfer.Address = systemEmitter
			transfer.Topics = []common.Hash{topicTransfer, common.BytesToHash(log.Address[:]), log.Topics[2]}
			r.Logs = append(r.Logs, &transfer)
		}
	}
}

func (s *simulation) unbacked(log *types.Log) bool {
	block := s.blocks[log.BlockHash]
	return block != nil && slices.ContainsFunc(block.Events, func(d *model.Event) bool { return d.Unbacked && d.TxHash == log.TxHash })
}
