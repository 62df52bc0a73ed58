package tables

import (
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/database"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/plan"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/text"
)

var deleteRows = database.Statement{
	Postgres: `
		DELETE FROM ledger_datasets WHERE ctid = ANY(ARRAY(
			SELECT found.ctid FROM unnest($2::numeric[]) AS wanted(id), LATERAL (
				SELECT ctid FROM ledger_datasets WHERE deployment_id = $1 AND dataset_id = wanted.id OFFSET 0
			) AS found))`,
	SQLite: `DELETE FROM ledger_datasets WHERE deployment_id = $1 AND dataset_id IN (SELECT value FROM json_each($2))`,
}

var updateVerdicts = database.Statement{
	Postgres: `
		UPDATE ledger_datasets SET
			status = new.status, reason = new.reason, status_at = new.status_at, archived = new.archived, waivers = new.waivers,
			has_twin = new.has_twin, has_findings = new.has_findings, has_extra_payments = new.has_extra_payments,
			chain_priority = new.chain_priority, chain_due = new.chain_due,
			chain_tries = new.chain_tries, chain_again = new.chain_again,
			artifact_priority = new.artifact_priority, artifact_due = new.artifact_due,
			artifact_tries = new.artifact_tries, artifact_again = new.artifact_again,
			lineage_check = new.lineage_check, finality_check = new.finality_check, receipt_check = new.receipt_check,
			inclusion_check = new.inclusion_check, state_check = new.state_check, transfer_check = new.transfer_check,
			amount_check = new.amount_check, artifact_check = new.artifact_check,
			artifact_kind = new.artifact_kind, artifact_size = new.artifact_size, artifact_shards = new.artifact_shards,
			payable = new.payable, paid_elsewhere = new.paid_elsewhere
		FROM unnest(
			$1::integer[], $2::numeric[],
			$3::text[], $4::text[], $5::bigint[], $6::boolean[], $7::text[], $8::boolean[], $9::boolean[], $10::boolean[],
			$11::bigint[], $12::bigint[], $13::integer[], $14::boolean[], $15::bigint[], $16::bigint[], $17::integer[], $18::boolean[],
			$19::text[], $20::text[], $21::text[], $22::text[], $23::text[], $24::text[], $25::text[], $26::text[],
			$27::text[], $28::bigint[], $29::bigint[], $30::text[], $31::boolean[]
		) AS new(
			deployment_id, dataset_id,
			status, reason, status_at, archived, waivers, has_twin, has_findings, has_extra_payments,
			chain_priority, chain_due, chain_tries, chain_again, artifact_priority, artifact_due, artifact_tries, artifact_again,
			lineage_check, finality_check, receipt_check, inclusion_check, state_check, transfer_check, amount_check, artifact_check,
			artifact_kind, artifact_size, artifact_shards, payable, paid_elsewhere
		), LATERAL (
			SELECT ctid FROM ledger_datasets WHERE deployment_id = new.deployment_id AND dataset_id = new.dataset_id OFFSET 0
		) AS found
		WHERE ledger_datasets.ctid = found.ctid`,
	SQLite: `
		UPDATE ledger_datasets SET
			status = ?3, reason = ?4, status_at = ?5, archived = ?6, waivers = ?7,
			has_twin = ?8, has_findings = ?9, has_extra_payments = ?10,
			chain_priority = ?11, chain_due = ?12, chain_tries = ?13, chain_again = ?14,
			artifact_priority = ?15, artifact_due = ?16, artifact_tries = ?17, artifact_again = ?18,
			lineage_check = ?19, finality_check = ?20, receipt_check = ?21, inclusion_check = ?22,
			state_check = ?23, transfer_check = ?24, amount_check = ?25, artifact_check = ?26,
			artifact_kind = ?27, artifact_size = ?28, artifact_shards = ?29, payable = ?30, paid_elsewhere = ?31
		WHERE deployment_id = ?1 AND dataset_id = ?2`,
}

var datasetsTable = database.Table{Name: "ledger_datasets", Columns: []string{
	"deployment_id", "dataset_id",
	"status", "reason", "status_at", "archived", "waivers", "has_twin", "has_findings", "has_extra_payments",
	"chain_priority", "chain_due", "chain_tries", "chain_again", "artifact_priority", "artifact_due", "artifact_tries", "artifact_again",
	"lineage_check", "finality_check", "receipt_check", "inclusion_check",
	"state_check", "transfer_check", "amount_check", "artifact_check",
	"artifact_kind", "artifact_size", "artifact_shards", "payable", "paid_elsewhere",
	"events_tag", "artifact_tag", "bounty_id", "contributor", "recipient", "amount", "data_sha256", "arweave_tx_id",
	"submission_block", "submission_block_hash", "submission_tx_hash", "submission_log_index", "submission_time",
	"payment_block", "payment_block_hash", "payment_tx_hash", "payment_log_index", "payment_time",
}}

func (t Tables) writeRows(p *plan.Plan) error {
	if len(p.Deleted) > 0 {
		if err := t.Exec(t.SQL(deleteRows), t.ID, t.Keys(p.Deleted)); err != nil {
			return err
		}
	}
	if err := t.Insert(datasetsTable, database.RowsOf(p.Inserted, t.appendWholeRow)); err != nil {
		return err
	}
	return t.Update(updateVerdicts, database.RowsOf(p.Updated, t.appendVerdict))
}

// appendVerdict begins with the row's key.
func (t Tables) appendVerdict(row []any, r *plan.Row) []any {
	var archived any
	if r.ArchivedKnown {
		archived = r.Archived
	}
	row = append(row, t.ID, t.Key(r.ID))
	row = append(row, string(r.Status), string(r.Reason), r.StatusAt.UnixMicro(), archived, optionalText(r.Waivers))
	row = append(row, r.HasTwin, r.HasFindings, r.HasExtraPayments)
	row = appendSchedule(row, r.Schedules.Chain)
	row = appendSchedule(row, r.Schedules.Artifact)
	for _, check := range r.Checks {
		row = append(row, check.String())
	}
	row = appendArtifact(row, r.Content)
	return append(row, optionalText(string(r.Payable)), r.PaidElsewhere)
}

func appendArtifact(row []any, columns plan.ArtifactColumns) []any {
	var size, shards any
	if columns.HasSize {
		size = columns.Size
	}
	if columns.HasShards {
		shards = columns.Shards
	}
	return append(row, optionalText(string(columns.Kind)), size, shards)
}

func (t Tables) appendWholeRow(row []any, r plan.WholeRow) []any {
	var digest, arweaveTxID any
	if r.Submission != nil {
		digest = r.Submission.DataSHA256[:]
	}
	if r.Artifact != nil {
		arweaveTxID = text.Printable(r.Artifact.ArweaveTxID, plan.MaxShownID)
	}
	row = t.appendVerdict(row, r.Row)
	row = append(row, r.EventsTag, r.ArtifactTag, t.OptionalKey(r.Bounty.Pointer()))
	row = append(row, optionalText(r.Contributor), optionalText(r.Recipient), optionalAmount(r.Amount), digest, arweaveTxID)
	row = appendLogRef(row, r.Submission)
	return appendLogRef(row, r.Payment)
}

func appendLogRef(row []any, e *lineage.Observation) []any {
	if e == nil {
		return append(row, nil, nil, nil, nil, nil)
	}
	return append(row, int64(e.Block.Number), e.Block.Hash[:], e.TxHash[:], int64(e.LogIndex), e.Timestamp)
}
