package app

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/indexer"
	"github.com/arcv-indexer/arcv-indexer/internal/advice"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

const (
	// Waiting starts briskly, for an upload that is about to appear, and slows, since confirmation takes most of an hour.
	firstPause, longestPause = 500 * time.Millisecond, 30 * time.Second
	// maxTwins bounds the datasets that are read as possible duplicates. One is enough for a no.
	maxTwins = 8
)

// Payability says whether a validator may pay a dataset.
type Payability struct {
	ChainID   uint64          `json:"chain_id"`
	Registry  common.Address  `json:"registry"`
	DatasetID lineage.Uint256 `json:"dataset_id"`
	Answer    Answer          `json:"answer"`
	// Reason is a fixed code, and empty for a yes.
	Reason string `json:"reason"`
	Detail string `json:"detail"`
	// State is the contract's record at Block. Both are nil if no node answered in time.
	Block *finality.BlockRef `json:"block"`
	State *lineage.Record    `json:"state"`
	// Artifact is nil if the answer did not depend on it.
	Artifact *lineage.ArtifactEvidence `json:"artifact"`
	// Waiver is set if the answer passes over an unsupported manifest, because a person has waived it.
	Waiver *lineage.Waiver `json:"waiver,omitempty"`
	// Ledger reports whether there was one to search for lineage conflicts.
	Ledger bool `json:"ledger"`
}

func (p Payability) answer(answer Answer, reason, format string, args ...any) Payability {
	p.Answer, p.Reason, p.Detail = answer, reason, fmt.Sprintf(format, args...)
	return p
}

// question is one dataset's, and remembers its downloads from one asking to the next.
type question struct {
	*Inquiry
	blank    Payability
	artifact lineage.Artifact
	evidence *lineage.ArtifactEvidence
	shards   shardMemory
	// waiver is the ledger's, if a person has let this artifact's manifest go unchecked.
	waiver *lineage.Waiver
}

// Payable answers from the newest contract state and the artifact that it names. With wait it asks
// until the answer is yes or no. If ctx's deadline passes first, the answer is Unknown.
func (q *Inquiry) Payable(ctx context.Context, id lineage.Uint256, wait bool) (Payability, error) {
	blank := Payability{ChainID: q.registry.Client.Identity().ChainID, Registry: q.registry.Address, DatasetID: id, Ledger: q.ledger != nil}
	asking, last := &question{Inquiry: q, blank: blank}, blank.answer(Unknown, "timeout", "the checks did not end in time")
	pauses := backoff.ExponentialBackOff{InitialInterval: firstPause, MaxInterval: longestPause, Multiplier: 2}
	for {
		switch result, err := asking.ask(ctx); {
		case err == nil && (result.Answer != Unknown || !wait):
			return result, nil
		case err == nil:
			if result.Reason != last.Reason {
				q.config.Logger.Info("waiting", "reason", result.Reason, "detail", result.Detail)
			}
			last = result
		case ctx.Err() != nil:
		case !wait || indexer.Fatal(err):
			return Payability{}, err
		default:
			q.config.Logger.Warn("could not ask; trying again", "error", err)
		}
		select {
		case <-ctx.Done():
			if errors.Is(ctx.Err(), context.DeadlineExceeded) {
				return last, nil
			}
			return Payability{}, ctx.Err()
		case <-time.After(pauses.NextBackOff()):
		}
	}
}

// ask reads state again after every download, which may have taken hours.
func (q *question) ask(ctx context.Context) (Payability, error) {
	for checked := false; ; checked = true {
		p := q.blank
		record, head, err := q.record(ctx, p.DatasetID)
		if errors.Is(err, indexer.ErrEndpointsDisagree) {
			return p.answer(Unknown, string(lineage.FindingEndpointsDisagree), "%v", advice.Add(err)), nil
		} else if err != nil {
			return p, err
		}
		p.State, p.Block = &record, &head
		switch record.Status {
		case lineage.RecordPending:
		case lineage.RecordNone:
			return p.answer(Unknown, "unknown_dataset", "the contract has no such dataset as of block %d: check the id, or wait for its submission", head.Number), nil
		default:
			return p.answer(No, string(record.Status), "it is already %s", record.Status), nil
		}

		if artifact := (lineage.Artifact{ArweaveTxID: record.ArweaveTxID, DataSHA256: record.DataSHA256}); artifact != q.artifact {
			q.artifact, q.evidence, q.shards, checked = artifact, nil, shardMemory{}, false
			q.waiver = nil
		}
		if q.ledger != nil {
			if p, err = q.consultLedger(ctx, p); err != nil || p.Answer != "" {
				return p, err
			}
		}
		if q.evidence != nil {
			if p = p.byArtifact(q.evidence.Under(q.rules), q.waiver); checked || p.Answer != Unknown {
				return p, nil
			}
		}
		if err := q.checkArtifact(ctx); err != nil {
			return p, err
		}
	}
}

func (q *question) checkArtifact(ctx context.Context) error {
	if (lineage.ArtifactTask{Prior: q.evidence}).OnlyAwaitsArchive() {
		q.evidence.SetConfirmation(q.artifacts.Confirmation(ctx, q.artifact.ArweaveTxID))
		return ctx.Err()
	}
	evidence, err := q.artifacts.Check(ctx, q.artifact, q.shards)
	if err == nil {
		evidence.Time = time.Now().UTC().Truncate(time.Second)
		q.evidence = &evidence
	}
	return err
}

func (p Payability) byArtifact(evidence *lineage.ArtifactEvidence, waiver *lineage.Waiver) Payability {
	p.Artifact = new(*evidence)
	if evidence.Outcome == lineage.ArtifactManifestUnsupported {
		p.Waiver = waiver
	}
	switch answer := answerFor(evidence.Outcome); {
	case answer != Yes && p.Waiver == nil:
		return p.answer(answer, string(evidence.Outcome.Reason()), "%s", evidence.Detail)
	case !evidence.IsArchived():
		return p.answer(Unknown, string(lineage.ReasonNotArchived), "its artifact has the committed digest, but Arweave has not confirmed it yet")
	case p.Waiver != nil:
		return p.answer(Yes, "", "it is pending, and its artifact has its digest and is archived; the files that it lists "+
			"were not checked, which %s waived: %s", waiver.By, waiver.Reason)
	}
	return p.answer(Yes, "", "it is pending, and its artifact is verified and archived")
}

// consultLedger answers only if the ledger speaks against paying. It also takes over evidence that still holds.
func (q *question) consultLedger(ctx context.Context, p Payability) (Payability, error) {
	const conflict = string(lineage.FindingLineageConflict)
	var decision lineage.Decision
	var history []lineage.HistoryEntry
	var twins []lineage.Uint256
	err := q.ledger.View(ctx, func(s *ledger.Snapshot) (err error) {
		if twins, err = q.lookAlikes(s); err != nil {
			return err
		}
		if decision, err = s.Decision(p.DatasetID); errors.Is(err, ledger.ErrNotFound) {
			return nil
		} else if err != nil {
			return err
		}
		history, err = s.History(p.DatasetID)
		return err
	})
	if err != nil {
		return p, err
	}

	// The ledger may be behind a reorg, so the contract has to confirm a twin.
	var state chain.Reading
	if len(twins) > 0 {
		if state, err = q.registry.LatestFrom(ctx, p.Block.Number, chain.StateQuery{Datasets: twins}); err != nil {
			return p, err
		}
	}
	for _, id := range twins {
		if twin := state.Datasets[id]; twin.DataSHA256 == q.artifact.DataSHA256 || twin.ArweaveTxID == q.artifact.ArweaveTxID {
			return p.answer(No, conflict, "dataset %s has the same digest or Arweave id", id), nil
		}
	}

	standing := slices.DeleteFunc(history, func(e lineage.HistoryEntry) bool { return e.Orphaned })
	switch {
	case decision.Checks.Lineage.Result == lineage.Fail:
		return p.answer(No, conflict, "%s", decision.Checks.Lineage.Detail), nil
	case decision.Checks.State.Result == lineage.Fail:
		return p.answer(No, string(lineage.FindingStateMismatch), "%s", decision.Checks.State.Detail), nil
	case len(standing) > 1 || decision.Payment != nil || decision.Rejection != nil:
		last := standing[len(standing)-1]
		return p.answer(Unknown, "ledger_disagrees", "the contract says pending as of block %d, but the ledger also has it %s in block %d: the node or the ledger may be behind",
			p.Block.Number, last.Event, last.BlockNumber), nil
	}

	if decision.Artifact == nil || *decision.Artifact != q.artifact {
		return p, nil
	}
	q.waiver = decision.ManifestWaiver()
	if held := decision.ArtifactEvidence; q.evidence == nil && savesDownload(held) {
		q.evidence = held
	}
	return p, nil
}

// savesDownload is false of what was not settled, has since gone missing, or was read under older rules.
func savesDownload(held *lineage.ArtifactEvidence) bool {
	if held == nil || held.Misses > 0 || held.Outdated() {
		return false
	}
	return held.HasDigest() || answerFor(held.Outcome) == No
}

// lookAlikes lists the ledger's other datasets with this digest or Arweave id.
func (q *question) lookAlikes(s *ledger.Snapshot) (ids []lineage.Uint256, err error) {
	for _, term := range []string{q.artifact.DataSHA256.Hex(), q.artifact.ArweaveTxID} {
		datasets, err := s.Datasets(ledger.DatasetQuery{Search: term, Limit: maxTwins})
		if err != nil {
			return nil, err
		}
		for i := range datasets {
			if id := datasets[i].DatasetID; id != q.blank.DatasetID && !slices.Contains(ids, id) {
				ids = append(ids, id)
			}
		}
	}
	return ids, nil
}

// shardMemory keeps a manifest's progress while we wait.
type shardMemory map[int]lineage.ShardEvidence

func (m shardMemory) Verified(context.Context) ([]lineage.ShardEvidence, error) {
	return slices.Collect(maps.Values(m)), nil
}

func (m shardMemory) Record(_ context.Context, shards []lineage.ShardEvidence) error {
	for _, shard := range shards {
		m[shard.Index] = shard
	}
	return nil
}
