package lineage

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
)

// maxFirstReadings bounds what is stored while no second endpoint serves. Blocks beyond it are read from two endpoints.
const maxFirstReadings = 64

// SecondReading is how far the final blocks' logs have been compared with another endpoint's.
type SecondReading struct {
	// From is the deployment's first block when the reading began, and Next the first block that is not compared yet.
	From uint64 `json:"from"`
	Next uint64 `json:"next"`
	// Returns counts the calls of ReturnTo, so that a comparison which was under way at one is not recorded.
	Returns uint64 `json:"returns,omitempty"`
	// FirstReadings say who served the blocks from Next on, in order.
	FirstReadings []FirstReading `json:"first_readings,omitempty"`
	// Unsettled are the differences that no proof has settled yet.
	Unsettled []Difference `json:"unsettled,omitempty"`
	// Refusal is set while the reading waits for an endpoint that is up.
	Refusal LogRefusal `json:"refusal,omitzero"`
}

// LogRefusal is the failure of an endpoint that has the final block, and has not pruned the range, to serve its logs.
type LogRefusal struct {
	Endpoint string `json:"endpoint"`
	Error    string `json:"error"`
}

// FirstReading is a run of blocks that one endpoint served to the indexer.
type FirstReading struct {
	Endpoint string `json:"endpoint"`
	First    uint64 `json:"first"`
	Last     uint64 `json:"last"`
}

// StartAt starts the reading over if the deployment's first block has changed.
func (r *SecondReading) StartAt(fromBlock uint64) {
	if r.From != fromBlock {
		r.From, r.Next = fromBlock, fromBlock
	}
}

// FirstReader is the endpoint that served all these blocks, or "" if that is not known of any one.
func (r *SecondReading) FirstReader(first, last uint64) string {
	for _, run := range r.FirstReadings {
		if run.First <= first && last <= run.Last {
			return run.Endpoint
		}
	}
	return ""
}

// AddFirstReading notes who has served the newest blocks. They replace any at the same heights.
func (r *SecondReading) AddFirstReading(run FirstReading) {
	r.forgetReadersFrom(run.First)
	if count := len(r.FirstReadings); count > 0 {
		last := &r.FirstReadings[count-1]
		if last.Endpoint == run.Endpoint && last.Last+1 == run.First {
			last.Last = run.Last
			return
		}
	}
	if len(r.FirstReadings) < maxFirstReadings {
		r.FirstReadings = append(r.FirstReadings, run)
	}
}

// Advance notes that blocks below next are compared. It does nothing if the reading has moved since that work began, at prior.
func (r *SecondReading) Advance(prior SecondReading, next uint64, unsettled []Difference) {
	if r.From != prior.From || r.Next != prior.Next || r.Returns != prior.Returns {
		return
	}
	r.Next, r.Unsettled = next, unsettled
	r.FirstReadings = slices.DeleteFunc(r.FirstReadings, func(run FirstReading) bool { return run.Last < next })
}

// ForgetFrom is for a ledger that gives up the blocks from a height on.
func (r *SecondReading) ForgetFrom(height uint64) {
	r.Next = max(r.From, min(r.Next, height))
	r.forgetReadersFrom(height)
	r.Unsettled = slices.DeleteFunc(r.Unsettled, func(d Difference) bool { return d.Height >= height })
}

// ReturnTo has the blocks from a height on compared again, since the ledger has taken one endpoint's word for more of their logs.
func (r *SecondReading) ReturnTo(height uint64) {
	r.ForgetFrom(height)
	r.Returns++
}

func (r *SecondReading) forgetReadersFrom(height uint64) {
	r.FirstReadings = slices.DeleteFunc(r.FirstReadings, func(run FirstReading) bool { return run.First >= height })
	for i := range r.FirstReadings {
		r.FirstReadings[i].Last = min(r.FirstReadings[i].Last, height-1)
	}
}

// Causes has one finding while any difference is unsettled, and one while the reading is refused.
func (r *SecondReading) Causes() (causes []Cause) {
	if len(r.Unsettled) > 0 {
		causes = append(causes, r.unsettledCause())
	}
	if endpoint := r.Refusal.Endpoint; endpoint != "" {
		causes = append(causes, disagreement("second reading", []string{endpoint},
			"%s is up, but does not serve the second reading of the logs (%s), so a log that one endpoint left out may go unnoticed: "+
				"let it serve eth_getLogs, or replace its --rpc with one that does", endpoint, r.Refusal.Error))
	}
	return causes
}

func (r *SecondReading) unsettledCause() Cause {
	first := r.Unsettled[0]
	return Cause{
		Kind: FindingEndpointsDisagree,
		Key:  "logs",
		Detail: fmt.Sprintf("%s gives other logs than the ledger holds in %d block(s), from block %d on, "+
			"and no endpoint proves which are right: add an --rpc that keeps those blocks and their receipts",
			first.Endpoint, len(r.Unsettled), first.Height),
		Evidence: map[string]string{"endpoint": first.Endpoint, "first_block": strconv.FormatUint(first.Height, 10)},
	}
}

// Unsettled picks the differences that stand when no proof could be had for some heights. If the receipts are pruned,
// a block for which the second endpoint only lacks logs is let go: it may have pruned those too, and that contradicts nothing.
func Unsettled(differences []Difference, unproved []uint64, receiptsPruned bool) (unsettled []Difference) {
	for _, difference := range differences {
		excused := receiptsPruned && !difference.Unheld
		if slices.Contains(unproved, difference.Height) && !excused {
			unsettled = append(unsettled, difference)
		}
	}
	return unsettled
}

// Difference is a final block for which a second endpoint gives other events than the ledger holds.
type Difference struct {
	Height   uint64 `json:"height"`
	Endpoint string `json:"endpoint"`
	// Unheld is set if the endpoint has an event that the ledger lacks, and not only the reverse.
	Unheld bool `json:"unheld,omitempty"`
	// TxHash is set if they name different transactions for one log. The receipts root does not cover those.
	TxHash bool `json:"tx_hash,omitempty"`
}

// Differences compares the ledger's canonical events in a range with a second reading of it, block by
// block. A second event with no time matches any time, since some nodes leave that out of their logs.
func Differences(held, second []Log, endpoint string) []Difference {
	unmatched := make(map[Position]Log, len(held))
	for _, event := range held {
		unmatched[event.Position] = event
	}
	byHeight := map[uint64]Difference{}
	note := func(height uint64, unheld, txHash bool) {
		before := byHeight[height]
		byHeight[height] = Difference{Height: height, Endpoint: endpoint, Unheld: before.Unheld || unheld, TxHash: before.TxHash || txHash}
	}
	for _, event := range second {
		ours, isHeld := unmatched[event.Position]
		delete(unmatched, event.Position)
		event.Timestamp = cmp.Or(event.Timestamp, ours.Timestamp)
		if !isHeld || !event.Agrees(&ours) {
			note(event.Block.Number, true, isHeld && event.TxHash != ours.TxHash)
		}
	}
	for position := range unmatched {
		note(position.Block.Number, false, false)
	}
	return slices.SortedFunc(maps.Values(byHeight), func(a, b Difference) int { return cmp.Compare(a.Height, b.Height) })
}

// OmittedBlocks lists in order the heights at which a log is held, and none was served in its position.
func OmittedBlocks(held, served []Log) (heights []uint64) {
	isServed := make(map[Position]bool, len(served))
	for i := range served {
		isServed[served[i].Position] = true
	}
	for i := range held {
		if !isServed[held[i].Position] {
			heights = append(heights, held[i].Block.Number)
		}
	}
	slices.Sort(heights)
	return slices.Compact(heights)
}

// DiffersOnlyInTxHash reports whether two events are one log under two transaction hashes.
func (e Event) DiffersOnlyInTxHash(other Event) bool {
	differs := e.TxHash != other.TxHash
	e.TxHash = other.TxHash
	return differs && e == other
}
