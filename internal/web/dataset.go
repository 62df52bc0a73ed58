package web

import (
	"cmp"
	"errors"
	"net/http"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/arcv-indexer/arcv-indexer/internal/advice"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/text"
	"github.com/arcv-indexer/arcv-indexer/verifier/proof"
)

type dataset struct {
	lineage.Dataset
	Standing  standing
	Explained []explainedCheck
	Findings  []lineage.Finding
	// BytesVerified is set if the artifact had its digest, though its check may still wait for Arweave.
	BytesVerified bool
	// HasProof is set if the ledger can export a proof. ProofLacks says why there is none, or why it is not whole.
	HasProof   bool
	ProofLacks string
	// CertificateLacks says why a proof that has its receipts cannot be checked by the validators' keys.
	CertificateLacks string
}

// explainedCheck is a check with the evidence that it was decided on.
type explainedCheck struct {
	lineage.Check
	Name     lineage.CheckName
	Evidence []fact
}

type fact struct{ Name, Value string }

// absentDataset is an id with no canonical event.
type absentDataset struct {
	ID           lineage.Uint256
	History      []lineage.HistoryEntry
	IndexedBlock *uint64
}

func datasetPage(v *visit) (page, error) {
	id := required(v, "id", lineage.FindDatasetID)
	if v.err != nil {
		return page{}, v.err
	}
	title := "Dataset " + short(id)
	found, err := v.snapshot.Dataset(id)
	if errors.Is(err, ledger.ErrNotFound) {
		history, err := v.snapshot.History(id)
		return page{
			Title: title, Template: "absent-dataset", Data: &absentDataset{id, history, v.status.IndexedBlock}, code: http.StatusNotFound,
		}, err
	}
	if err != nil {
		return page{}, err
	}
	decision, err := v.snapshot.Decision(id)
	if err != nil {
		return page{}, err
	}
	d := &dataset{Dataset: found, Standing: standingOf(&found, recordOf(&decision))}
	if evidence := decision.ArtifactEvidence; evidence != nil {
		d.BytesVerified = evidence.Outcome == lineage.ArtifactVerified
	}
	if err := d.describeProof(v.snapshot, &decision); err != nil {
		return page{}, err
	}
	for i, check := range found.Checks.InOrder() {
		explained := explainedCheck{Check: *check, Name: lineage.CheckNames[i]}
		if check.Result != lineage.Skipped {
			explained.Evidence = evidenceOf(explained.Name, &decision)
		}
		d.Explained = append(d.Explained, explained)
	}
	d.Findings, err = v.snapshot.Findings(ledger.FindingQuery{Dataset: &id, Resolved: true, Descending: true, Limit: pageSize})
	return page{Title: title, Template: "dataset", Data: d}, err
}

func (d *dataset) describeProof(s *ledger.Snapshot, decision *lineage.Decision) error {
	if decision.Payment == nil || d.Status == lineage.StatusConfirming {
		return nil
	}
	kept, err := proof.KeptReceipts(s, decision)
	if err != nil {
		return err
	}
	d.HasProof = kept.Payment.Lacking == nil
	if lacking := cmp.Or(kept.Payment.Lacking, kept.Submission.Lacking); lacking != nil {
		d.ProofLacks = advice.Add(lacking).Error()
		return nil
	}
	lacking, err := proof.LackingCertificate(s, decision)
	if lacking != nil {
		d.CertificateLacks = advice.Add(lacking).Error()
	}
	return err
}

// maxShownField bounds one field of an event on the page. The JSON has all of it.
const maxShownField = 2000

// FieldsOf lists an event's fields, with whatever could not be seen made visible.
func (d *dataset) FieldsOf(event lineage.RegistryEvent) (facts []fact) {
	for _, field := range event.Members() {
		facts = append(facts, fact{text.Printable(field.Name, maxShownField), text.Printable(field.Value, maxShownField)})
	}
	return facts
}

// IsArchived reports whether Arweave is known to have confirmed the artifact.
func (d *dataset) IsArchived() bool { return d.Archived != nil && *d.Archived }

func recordOf(d *lineage.Decision) *lineage.Record {
	if d.ChainEvidence == nil || d.ChainEvidence.State == nil {
		return nil
	}
	return &d.ChainEvidence.State.Record
}

// OrphanedPayment is the last payment that a reorg undid, while no other has taken its place.
func (d *dataset) OrphanedPayment() (last *lineage.HistoryEntry) {
	for i, entry := range d.History {
		if d.Payment == nil && entry.Event == lineage.DatasetPaid && entry.Standing == lineage.Orphaned {
			last = &d.History[i]
		}
	}
	return last
}

func evidenceOf(name lineage.CheckName, d *lineage.Decision) []fact {
	onChain := d.ChainEvidence
	switch {
	case name == lineage.CheckArtifact && d.ArtifactEvidence != nil:
		return artifactEvidence(d.ArtifactEvidence)
	case name == lineage.CheckArtifact || name == lineage.CheckLineage || onChain == nil:
		return nil
	case name == lineage.CheckState && onChain.State != nil:
		return []fact{
			{"Record", string(onChain.State.Record.Status)}, {"At block", number(onChain.State.Block.Number)}, {"Node", onChain.Endpoint},
		}
	case name == lineage.CheckState || d.Payment == nil:
		return nil
	case name == lineage.CheckAmount:
		return amountEvidence(d.Payment.Amount, onChain)
	case name == lineage.CheckFinality || name == lineage.CheckInclusion:
		return []fact{{"Block", d.Payment.Block.Hash.Hex()}, {"Node", onChain.Endpoint}}
	}
	return []fact{{"Transaction", d.Payment.TxHash.Hex()}, {"Log", plain(d.Payment.LogIndex)}, {"Node", onChain.Endpoint}}
}

// amountEvidence is in base units, as the check's own words are.
func amountEvidence(paid lineage.Uint256, e *lineage.ChainEvidence) []fact {
	facts := []fact{{"Amount", paid.String()}}
	if e.State != nil && e.State.Reward != nil {
		facts = append(facts, fact{"Reward at block " + number(e.State.Block.Number), e.State.Reward.String()})
	}
	if e.RewardAtPayment != nil {
		for _, reward := range e.RewardAtPayment.Rewards {
			facts = append(facts, fact{"Reward in the payment's block", reward.String()})
		}
	}
	return facts
}

func artifactEvidence(e *lineage.ArtifactEvidence) (facts []fact) {
	if e.Served != nil {
		facts = append(facts, fact{"Served SHA-256", e.Served.Hex()})
	}
	if e.Size > 0 {
		facts = append(facts, fact{"Size", humanize.IBytes(uint64(e.Size))})
	}
	if e.Shards > 0 {
		facts = append(facts, fact{"Shards", number(e.Shards)})
	}
	if len(e.Gateways) > 0 {
		facts = append(facts, fact{"Gateway", strings.Join(e.Gateways, ", ")})
	}
	if e.Misses > 0 {
		facts = append(facts, fact{"Last fetch failed", text.Printable(e.MissDetail, maxShownText)})
	}
	return facts
}
