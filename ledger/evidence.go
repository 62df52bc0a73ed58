package ledger

import (
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/plan"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// offer is what the Tx brings for a dataset, which it therefore decides again.
func (tx *Tx) offer(id lineage.Uint256) *lineage.Offer {
	if tx.edits.Offers[id] == nil {
		tx.edits.Offers[id] = &lineage.Offer{}
	}
	return tx.edits.Offers[id]
}

// PublishChain offers a task's evidence. It is dropped unless the task's inputs still stand as the Tx commits.
func (tx *Tx) PublishChain(task lineage.ChainTask, evidence lineage.ChainEvidence) {
	evidence.Time = plan.ShownTime(tx.now)
	offer := tx.offer(task.DatasetID)
	offer.Chain = &lineage.Stamped[lineage.ChainEvidence]{Fingerprint: task.Inputs, Evidence: evidence}
	offer.ChainAgain = task.Again
	tx.noteRewardsOf(&task, &evidence)
}

// PublishArtifact offers a task's evidence. It is dropped unless the dataset still names that artifact as the Tx commits.
func (tx *Tx) PublishArtifact(id lineage.Uint256, task lineage.ArtifactTask, evidence lineage.ArtifactEvidence) {
	evidence.Time = plan.ShownTime(tx.now)
	offer := tx.offer(id)
	offer.Artifact = &lineage.Stamped[lineage.ArtifactEvidence]{Fingerprint: task.Artifact.Fingerprint(), Evidence: evidence}
	offer.ArtifactAgain = task.Again
}

// PublishAudit offers a dataset's status in final state. It is dropped unless that submission still stands as the Tx commits.
func (tx *Tx) PublishAudit(submission *lineage.Event, evidence lineage.AuditEvidence) {
	evidence.Time = plan.ShownTime(tx.now)
	offer := tx.offer(submission.DatasetID)
	offer.Audit = &lineage.Stamped[lineage.AuditEvidence]{Fingerprint: submission.Fingerprint(), Evidence: evidence}
}

// Reverify asks for all of a dataset's checks to be made again. What has passed stands unless it is contradicted.
func (tx *Tx) Reverify(id lineage.Uint256) error {
	decision, err := tx.Decision(id)
	if err != nil {
		return err
	}
	if decision.RejectedByState() {
		if err := tx.requestRecheck(id); err != nil {
			return err
		}
	}
	tx.offer(id).Reverify = true
	return tx.forgetProgress(id)
}

// Refetch asks for a verified artifact to be downloaded again.
func (tx *Tx) Refetch(id lineage.Uint256) error {
	tx.offer(id).Refetch = true
	return tx.forgetProgress(id)
}
