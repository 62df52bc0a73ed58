package doctor

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"

	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/indexer"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// sampleRanges is how many ranges of logs are read from each end of the contract's history.
const sampleRanges = 4

// sample is the oldest and the newest logs of a contract.
type sample struct {
	logs   []types.Log
	events []lineage.Event
	// Every block from start up to, but without, openingEnd was read, and so was every one from closingStart to the head.
	start, openingEnd, closingStart uint64
	// unknownLogs counts the logs that no event of the ABI describes, and unknownTopic is the topic0 of one.
	unknownLogs  int
	unknownTopic common.Hash
	// otherEvents names, for a dataset, the newest event about it that is none of the four.
	otherEvents map[lineage.Uint256]string
	upgrades    lineage.Upgrades
	// unknownSinceUpgrade is set if an unknown log follows the last upgrade.
	unknownSinceUpgrade bool
	// firstLogBlock is where a proxy names its first implementation, which is no upgrade. It is nil until a log is seen.
	firstLogBlock *uint64
	// firstImplementation is that one, or zero.
	firstImplementation common.Address
	// undecoded is the first log that has one of our topics and does not decode. unread is why the oldest logs are missing.
	undecoded, unread error
}

func (s *sample) first(kind lineage.EventKind) *lineage.Event {
	if i := slices.IndexFunc(s.events, func(e lineage.Event) bool { return e.Kind == kind }); i >= 0 {
		return &s.events[i]
	}
	return nil
}

// lastPayment is the newest one up to a height that moved money, or nil.
func (s *sample) lastPayment(height uint64) *lineage.Event {
	for i, e := range slices.Backward(s.events) {
		if e.Kind == lineage.DatasetPaid && !e.Amount.IsZero() && e.Block.Number <= height {
			return &s.events[i]
		}
	}
	return nil
}

// read takes a few ranges, and returns the first block that it did not read.
func (s *sample) read(ctx context.Context, registry chain.Registry, from, head uint64) (uint64, error) {
	for i := 0; i < sampleRanges && from <= head; i++ {
		logs, err := registry.Client.Logs(ctx, registry.Address, from, head)
		if err != nil {
			return from, err
		}
		s.logs = append(s.logs, logs.Items...)
		for i := range logs.Items {
			s.take(registry.Contract, registry.Contract.Read(&logs.Items[i]))
		}
		from = logs.Through + 1
	}
	return from, nil
}

func (s *sample) take(contract *bindings.Contract, log lineage.Log) {
	s.firstLogBlock = cmp.Or(s.firstLogBlock, &log.Block.Number)
	if log.Kind != lineage.OtherEvent {
		s.events = append(s.events, log.Event)
		return
	}
	misfit := contract.Misfit(&log)
	upgrade, announcesCode := bindings.UpgradeIn(&log)
	description := contract.At(log.Block.Number).Describe(log.Content.Topics, log.Content.Data)
	switch {
	case misfit != nil:
		s.undecoded = cmp.Or(s.undecoded, misfit)
	case announcesCode && upgrade.Block > *s.firstLogBlock:
		s.upgrades, s.unknownSinceUpgrade = append(s.upgrades, upgrade), false
	case announcesCode:
		s.firstImplementation = upgrade.Implementation
	case description.DatasetID != nil:
		s.otherEvents[*description.DatasetID] = description.Name
	case description.Name == "" && len(log.Content.Topics) > 0:
		s.unknownLogs, s.unknownTopic = s.unknownLogs+1, log.Content.Topics[0]
		s.unknownSinceUpgrade = len(s.upgrades) > 0
	}
}

func takeSample(ctx context.Context, registry chain.Registry, start, head uint64) *sample {
	s := &sample{start: start, closingStart: start, otherEvents: map[lineage.Uint256]string{}}
	if s.openingEnd, s.unread = s.read(ctx, registry, start, head); s.openingEnd <= head {
		s.closingStart = max(s.openingEnd, head+1-min(head+1, registry.Client.LogSpan()*(sampleRanges-1)))
		if end, _ := s.read(ctx, registry, s.closingStart, head); end <= head { // The endpoint's own test tells why.
			s.closingStart = head + 1
		}
	}
	slices.SortStableFunc(s.events, func(a, b lineage.Event) int { return a.Compare(b.Position) })
	return s
}

// sampleHistory also gives the first block that indexing would be told, if any, and whether the registry's deployment was found.
func (d *doctor) sampleHistory(ctx context.Context, registry chain.Registry) (s *sample, from *uint64, located bool) {
	head, from := d.node.head.Number, d.config.FromBlock
	resuming := d.known != nil && d.node.Identity().MayHaveGenesis(d.known.Genesis)
	if resuming && (from == nil || *from > d.known.FromBlock) {
		from = &d.known.FromBlock
	}
	// A search that fails leaves the deployment block unknown, as pruned state does.
	start, located, _ := indexer.DeploymentBlock(ctx, registry, head)
	if !located && from != nil {
		start = min(*from, head)
	}
	return takeSample(ctx, registry, start, head), from, located
}

// examineHistory tries the ABI and --from-block on real logs and datasets.
func (d *doctor) examineHistory(ctx context.Context) *sample {
	registry := chain.Registry{Client: d.node.Client, Address: d.config.Registry, Contract: d.contract}
	s, from, located := d.sampleHistory(ctx, registry)
	records, err := readRecords(ctx, registry, d.node.head.Number, s)
	if !d.examineUpgrades(s, err) {
		d.registry.skip("from_block", "it takes the right ABI to find the first dataset")
		return s
	}
	if d.examineLogs(s, records) && d.examineRecords(s, records, err) {
		d.examineEnum(s, records)
	} else if errors.Is(err, bindings.ErrWrongABI) || s.first(lineage.DatasetSubmitted) == nil {
		d.registry.skip("from_block", "it takes the right ABI to find the first dataset")
		return s
	}
	d.examineStart(s, records, from, located)
	return s
}

// examineStart looks for datasets that indexing from the first block would miss.
func (d *doctor) examineStart(s *sample, records []rawRecord, from *uint64, located bool) {
	note := func(result Grade, format string, args ...any) { d.registry.note("from_block", result, format, args...) }
	head, first := d.node.head.Number, s.first(lineage.DatasetSubmitted)
	oldest := slices.IndexFunc(records, func(r rawRecord) bool { return r.exists })
	sawFirst := first != nil && first.Block.Number < s.openingEnd
	olderInState := oldest >= 0 && sawFirst && records[oldest].id.Compare(first.DatasetID) < 0
	noneInAllLogs := oldest >= 0 && first == nil && s.openingEnd > head
	// The oldest dataset in state is lost if it is not among submissions that would hold it, had it come after the start.
	firstLost := olderInState || noneInAllLogs
	startsByDeployment := from == nil || (located && *from <= s.start)

	switch {
	case from != nil && *from > head:
		note(GradeFail, "--from-block %d is beyond the head, block %d: give the block in which the registry was deployed, or leave it out",
			*from, head)
	case from != nil && first != nil && first.Block.Number < *from:
		d.suggestFromBlock(s.events[0].Block.Number, "the registry's first log is in this block")
		note(GradeFail, "block %d is too late: dataset %s was submitted in block %d; use --from-block %d",
			*from, first.DatasetID, first.Block.Number, *d.FromBlock)
	case firstLost && !located && from != nil:
		note(GradeFail, "block %d is too late, or the endpoint has dropped old logs: dataset %s has no submission since; "+
			"lower --from-block to the block in which the registry was deployed",
			*from, records[oldest].id)
	case firstLost:
		note(GradeFail, "the endpoint serves no submission of dataset %s: add an --rpc that keeps all logs", records[oldest].id)
	case s.unread != nil:
		note(GradeFail, "the logs from block %d on cannot be read: %v", s.openingEnd, s.unread)
	case from == nil && !located:
		note(GradeWarn, "no old state shows when the registry was deployed, so all %d blocks will be read, in about %d calls: "+
			"give that block as --from-block",
			head, head/d.node.LogSpan()+1)
	case startsByDeployment || sawFirst || oldest < 0:
		note(GradeOK, "no dataset lies before block %d, where indexing starts", *cmp.Or(from, &s.start))
	case located:
		d.suggestFromBlock(s.start, "the registry was deployed in this block")
		note(GradeWarn, "the registry is older than block %d, and may have datasets from before: use --from-block %d", *from, s.start)
	default:
		note(GradeWarn,
			"the first submission is not among the blocks that were sampled, so block %d may be too late: sync's audit will tell", *from)
	}
}

func (d *doctor) suggestFromBlock(block uint64, evidence string) {
	d.FromBlock = &block
	d.suggest("from-block", evidence, strconv.FormatUint(block, 10))
}
