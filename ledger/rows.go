package ledger

import (
	"database/sql"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"

	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/text"
)

// maxShownID bounds a storage id in rows and replies. A real one has 43 characters, and the event keeps all of any other.
const maxShownID = 200

// datasetRow is what is derived from a dataset's facts, less the columns that only the views read.
type datasetRow struct {
	id lineage.Uint256
	// eventsTag and artifactTag shorten the two fingerprints. While they stand, only the verdict can change.
	eventsTag, artifactTag int64
	entry
	verdict
	// recipient is empty unless the first payment went to another address than the contributor.
	recipient     string
	extraPayments []payment
}

// entry is what a dataset adds to the totals, besides its status.
type entry struct {
	// bounty is valid once there is a submission, and amount once there is a payment.
	bounty, amount            number
	contributor               string
	paymentBlock, paymentTime int64
	paymentHash               common.Hash
}

// verdict is the part of a row that evidence changes.
type verdict struct {
	status               lineage.Status
	reason               lineage.Reason
	checks               string
	archived             sql.NullBool
	statusAt             int64
	hasTwin, hasFindings bool
	hasExtraPayments     bool
	// waivers is JSON, for the views.
	waivers         sql.NullString
	chain, artifact schedule
}

func (s *Snapshot) attachRows(keys any, byID map[lineage.Uint256]*file) error {
	var (
		r                         datasetRow
		id                        number
		status, reason            string
		contributor, recipient    sql.NullString
		paymentBlock, paymentTime sql.NullInt64
	)
	columns := []any{
		&id, &r.eventsTag, &r.artifactTag, &r.bounty, &r.amount, &contributor, &paymentBlock, &paymentTime, fixed(r.paymentHash[:]),
		&status, &reason, &r.checks, &r.archived, &r.statusAt, &r.hasTwin, &r.hasFindings,
		&r.chain.due, &r.chain.tries, &r.chain.again, &r.artifact.due, &r.artifact.tries, &r.artifact.again,
		&recipient, &r.hasExtraPayments, &r.waivers,
	}
	return s.each(func(rows *sql.Rows) error {
		r.archived, r.chain, r.artifact, paymentBlock, paymentTime = sql.NullBool{}, schedule{}, schedule{}, sql.NullInt64{}, sql.NullInt64{}
		if err := rows.Scan(columns...); err != nil {
			return err
		}
		r.id, r.status, r.reason = id.Uint256, lineage.Status(status), lineage.Reason(reason)
		r.contributor, r.paymentBlock, r.paymentTime = contributor.String, paymentBlock.Int64, paymentTime.Int64
		r.recipient = recipient.String
		f := byID[r.id]
		f.row, f.Was, f.Since = new(r), r.status, moment(r.statusAt)
		return nil
	}, `
		SELECT dataset_id, events_tag, artifact_tag, bounty_id, amount, contributor, payment_block, payment_time, payment_block_hash,
		       status, reason, checks, archived, status_at, has_twin, has_findings,
		       chain_due, chain_tries, chain_again, artifact_due, artifact_tries, artifact_again,
		       recipient, has_extra_payments, waivers
		FROM ledger_datasets WHERE deployment_id = $1 AND dataset_id = ANY($2::numeric[])`, s.id, keys)
}

// derive makes the row for a decision. Its times and schedules are the caller's to fill.
func derive(f *file, d *lineage.Decision) *datasetRow {
	r := &datasetRow{id: f.DatasetID, eventsTag: tagOf(d.ChainFingerprint)}
	r.status, r.reason, r.hasTwin, r.hasFindings = d.Status, d.Reason, len(f.Twins) > 0, len(d.Causes) > 0
	if contributor := contributorOf(d); contributor != nil {
		r.contributor = hexutil.Encode(contributor[:])
	}
	if d.Submission != nil {
		r.bounty = number{d.Submission.BountyID, true}
	}
	if p := d.Payment; p != nil {
		r.amount, r.paymentBlock, r.paymentTime, r.paymentHash = number{p.Amount, true}, int64(p.Block.Number), p.Timestamp, p.Block.Hash
		if recipient := hexutil.Encode(p.Account[:]); recipient != r.contributor {
			r.recipient = recipient
		}
	}
	r.extraPayments = extraPaymentsOf(d)
	r.hasExtraPayments = len(r.extraPayments) > 0
	if waivers := d.Checks.Waivers(); waivers != nil {
		r.waivers = sql.NullString{String: mustJSON(waivers), Valid: true}
	}
	if d.Artifact != nil {
		r.artifactTag = tagOf(d.Artifact.Fingerprint())
	}
	if e := d.ArtifactEvidence; e != nil && e.Archived != nil {
		r.archived = sql.NullBool{Bool: *e.Archived, Valid: true}
	}
	var letters [len(lineage.CheckNames)]byte
	for i, check := range d.Checks.InOrder() {
		letters[i] = checkLetters[check.Result]
	}
	r.checks = string(letters[:])
	return r
}

var checkLetters = [...]byte{lineage.Pending: 'w', lineage.Pass: 'p', lineage.Fail: 'f', lineage.Skipped: 's'}

func contributorOf(d *lineage.Decision) *common.Address {
	for _, event := range [...]*lineage.Observation{d.Submission, d.Payment} {
		if event != nil {
			return &event.Account
		}
	}
	return nil
}

var verdictColumns = []string{
	"deployment_id", "dataset_id", "status", "reason", "checks", "archived", "status_at", "has_twin", "has_findings",
	"chain_due", "chain_tries", "chain_again", "artifact_due", "artifact_tries", "artifact_again", "has_extra_payments", "waivers",
}

var verdictsTable = table{name: "ledger_datasets", columns: verdictColumns, keyColumns: 2, types: []string{
	"integer", "numeric", "text", "text", "text", "boolean", "bigint", "boolean", "boolean",
	"bigint", "integer", "boolean", "bigint", "integer", "boolean", "boolean", "text",
}}

func (tx *Tx) verdictValues(r *datasetRow, row []any) []any {
	var archived any
	if r.archived.Valid {
		archived = r.archived.Bool
	}
	return append(row, tx.id, tx.key(r.id), string(r.status), string(r.reason), r.checks, archived, r.statusAt, r.hasTwin, r.hasFindings,
		nullableInt(r.chain.due), r.chain.tries, r.chain.again, nullableInt(r.artifact.due), r.artifact.tries, r.artifact.again,
		r.hasExtraPayments, nullableText(r.waivers.String))
}

// wholeRow is a row to insert, with the events that its other columns copy.
type wholeRow struct {
	*datasetRow
	submission, payment *lineage.Observation
	commitment          *lineage.Artifact
}

var datasetsTable = table{name: "ledger_datasets", columns: append(verdictColumns[:len(verdictColumns):len(verdictColumns)],
	"events_tag", "artifact_tag", "bounty_id", "contributor", "recipient", "amount", "data_sha256", "arweave_tx_id",
	"submission_block", "submission_block_hash", "submission_tx_hash", "submission_log_index", "submission_time",
	"payment_block", "payment_block_hash", "payment_tx_hash", "payment_log_index", "payment_time",
)}

func (tx *Tx) wholeValues(r wholeRow, row []any) []any {
	row = tx.entryValues(r.datasetRow, append(tx.verdictValues(r.datasetRow, row), r.eventsTag, r.artifactTag))
	var digest, arweaveTxID any
	if r.submission != nil {
		digest = r.submission.DataSHA256[:]
	}
	if r.commitment != nil {
		arweaveTxID = text.Printable(r.commitment.ArweaveTxID, maxShownID)
	}
	row = append(row, digest, arweaveTxID)
	for _, e := range [...]*lineage.Observation{r.submission, r.payment} {
		if e == nil {
			row = append(row, nil, nil, nil, nil, nil)
		} else {
			row = append(row, int64(e.Block.Number), e.Block.Hash[:], e.TxHash[:], int64(e.LogIndex), e.Timestamp)
		}
	}
	return row
}

// entryValues appends bounty_id, contributor, recipient and amount.
func (tx *Tx) entryValues(e *datasetRow, row []any) []any {
	var amount any
	if e.amount.valid {
		amount = e.amount.String()
	}
	return append(row, tx.optionalKey(e.bounty.pointer()), nullableText(e.contributor), nullableText(e.recipient), amount)
}

func nullableText(text string) any {
	if text == "" {
		return nil
	}
	return text
}
