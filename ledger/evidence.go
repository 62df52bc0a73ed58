package ledger

import (
	"database/sql"
	"encoding/json"
	"fmt"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

const (
	chainEvidence    = "chain"
	artifactEvidence = "artifact"
	auditEvidence    = "audit"
	waiverEvidence   = "waiver"
)

// PublishChain offers a task's evidence. It is dropped unless the task's inputs still stand as the Tx commits.
func (tx *Tx) PublishChain(task lineage.ChainTask, evidence lineage.ChainEvidence) {
	evidence.Time = moment(tx.now.UnixMicro())
	n := tx.touch(task.DatasetID)
	n.chain, n.chainAgain = &lineage.Stamped[lineage.ChainEvidence]{Fingerprint: task.Inputs, Evidence: evidence}, task.Again
}

// PublishArtifact offers a task's evidence. It is dropped unless the dataset still names that artifact as the Tx commits.
func (tx *Tx) PublishArtifact(id lineage.Uint256, task lineage.ArtifactTask, evidence lineage.ArtifactEvidence) {
	evidence.Time = moment(tx.now.UnixMicro())
	n := tx.touch(id)
	n.artifact, n.artifactAgain = &lineage.Stamped[lineage.ArtifactEvidence]{Fingerprint: task.Artifact.Fingerprint(), Evidence: evidence}, task.Again
}

// PublishAudit offers a dataset's status in final state. It is dropped unless that submission still stands as the Tx commits.
func (tx *Tx) PublishAudit(submission *lineage.Event, evidence lineage.AuditEvidence) {
	evidence.Time = moment(tx.now.UnixMicro())
	tx.touch(submission.DatasetID).audit = &lineage.Stamped[lineage.AuditEvidence]{Fingerprint: submission.Fingerprint(), Evidence: evidence}
}

func (s *Snapshot) attachEvidence(keys any, byID map[lineage.Uint256]*file) error {
	var (
		id          number
		ordinal     int
		kind        string
		fingerprint lineage.Fingerprint
		void        bool
		body        sql.RawBytes
	)
	return s.each(func(rows *sql.Rows) error {
		if err := rows.Scan(&id, &ordinal, &kind, fixed(fingerprint[:]), &void, &body); err != nil {
			return err
		}
		f := byID[id.Uint256]
		f.lastEvidence = ordinal
		switch {
		case void:
			return nil
		case kind == chainEvidence:
			return appendDecoded(&f.Chain, fingerprint, body)
		case kind == artifactEvidence:
			return appendDecoded(&f.Artifacts, fingerprint, body)
		case kind == auditEvidence:
			return appendDecoded(&f.Audits, fingerprint, body)
		case kind == waiverEvidence:
			return appendDecoded(&f.Waivers, fingerprint, body)
		}
		return fmt.Errorf("dataset %s has evidence of the unknown kind %q", id, kind)
	}, `
		SELECT dataset_id, number, kind, fingerprint, void, body FROM ledger_evidence
		WHERE deployment_id = $1 AND dataset_id = ANY($2::numeric[]) ORDER BY dataset_id, number`, s.id, keys)
}

func appendDecoded[E any](records *[]lineage.Stamped[E], fingerprint lineage.Fingerprint, body []byte) error {
	*records = append(*records, lineage.Stamped[E]{Fingerprint: fingerprint})
	return json.Unmarshal(body, &(*records)[len(*records)-1].Evidence)
}

type evidenceRow struct {
	dataset     lineage.Uint256
	number      int
	kind        string
	fingerprint lineage.Fingerprint
	block       sql.NullInt64
	body        string
}

var evidenceTable = table{name: "ledger_evidence", columns: []string{"deployment_id", "dataset_id", "number", "kind", "fingerprint", "block_number", "void", "body"}}

func (tx *Tx) writeEvidence(rows []evidenceRow) error {
	return tx.insert(evidenceTable, rowsOf(rows, func(e evidenceRow, row []any) []any {
		return append(row, tx.id, tx.key(e.dataset), int64(e.number), e.kind, e.fingerprint[:], nullableInt(e.block), false, e.body)
	}))
}

// accepted says which offered evidence was current.
type accepted struct {
	chain, artifact bool
	// verified is set if this is what verified the artifact.
	verified bool
}

// accept adds to the facts whatever was gathered on inputs that still stand, if it changes an outcome.
func (b *batch) accept(f *file, n *news) (took accepted) {
	keep := func(kind string, fingerprint lineage.Fingerprint, block sql.NullInt64, evidence any) {
		f.lastEvidence++
		b.evidence = append(b.evidence, evidenceRow{f.DatasetID, f.lastEvidence, kind, fingerprint, block, mustJSON(evidence)})
	}
	earlier := f.Artifacts
	if offer := n.chain; offer != nil {
		if current, _ := f.ChainFingerprint(b.Horizon); current == offer.Fingerprint {
			took.chain = true
			var changed bool
			if offer.Evidence, changed = offer.Evidence.After(lineage.Latest(f.Chain, current)); changed {
				f.Chain = append(f.Chain, *offer)
				keep(chainEvidence, current, someInt(int64(f.newestBlock())), &offer.Evidence)
			}
		}
	}
	if offer := n.artifact; offer != nil {
		if artifact, known := f.Artifact(); known && artifact.Fingerprint() == offer.Fingerprint {
			took.artifact = true
			var changed bool
			if offer.Evidence, changed = offer.Evidence.After(lineage.Latest(f.Artifacts, offer.Fingerprint)); changed {
				f.Artifacts = append(f.Artifacts, *offer)
				keep(artifactEvidence, offer.Fingerprint, sql.NullInt64{}, &offer.Evidence)
			}
		}
	}
	// A list of files also becomes verified when the rules begin to take it for a plain file.
	if took.artifact || b.Rules.ListsArePlain != b.priorRules.ListsArePlain {
		artifact, _ := f.Artifact()
		before, now := lineage.Latest(earlier, artifact.Fingerprint()), lineage.Latest(f.Artifacts, artifact.Fingerprint())
		took.verified = now.VerifiedUnder(b.Rules) && !before.VerifiedUnder(b.priorRules)
	}
	if offer, submission := n.audit, f.First(lineage.DatasetSubmitted); offer != nil && submission != nil && submission.Fingerprint() == offer.Fingerprint {
		if prior := lineage.Latest(f.Audits, offer.Fingerprint); prior == nil || prior.Status != offer.Evidence.Status {
			f.Audits = append(f.Audits, *offer)
			keep(auditEvidence, offer.Fingerprint, someInt(int64(offer.Evidence.Block.Number)), &offer.Evidence)
		}
	}
	for _, waiver := range n.waivers {
		f.Waivers = append(f.Waivers, waiver)
		keep(waiverEvidence, waiver.Fingerprint, sql.NullInt64{}, waiver.Evidence)
	}
	return took
}

func (f *file) newestBlock() uint64 { return f.Events[len(f.Events)-1].Block.Number }
