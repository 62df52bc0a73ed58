package ledger

import (
	"context"
	"database/sql"
	"time"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/ledger/internal/database"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/tables"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// maxRefusalsADay bounds the rows that one key's refusals add to the audit, since they cost no budget.
// Further attempts are counted on the last row.
const maxRefusalsADay = 1000

// Call is what is recorded of an operator's call.
type Call struct {
	Key OperatorKey
	// CallID is zero if the call has none.
	CallID, Nonce common.Hash
	Action        string
	ParamsSHA256  common.Hash
	// At is the database's time once the operator was locked.
	At time.Time
}

func (c *Call) optionalID() any {
	if c.CallID == (common.Hash{}) {
		return nil
	}
	return c.CallID[:]
}

// CallReceipt is how an earlier call with the same id or nonce bears on this one.
type CallReceipt struct {
	// SameCall is set if it had this action and these params, for this deployment.
	SameCall   bool   `db:"same_call"`
	KeyRevoked bool   `db:"key_revoked"`
	Answer     []byte `db:"answer"`
}

// CallReceipts drops the operator's expired receipts, and finds those for the call's id and for its nonce.
func (tx *Tx) CallReceipts(c *Call) (receipts []CallReceipt, err error) {
	err = tx.db.Exec(`DELETE FROM ledger_call_receipts WHERE operator = $1 AND expires_at < $2`, c.Key.Operator, c.At.UnixMicro())
	if err != nil {
		return nil, err
	}
	err = tx.db.Select(&receipts, `
		WITH found AS (
			SELECT address, deployment_id, action, params_sha256, answer FROM ledger_call_receipts WHERE operator = $1 AND call_id = $2
			UNION ALL
			SELECT address, deployment_id, action, params_sha256, answer FROM ledger_call_receipts WHERE address = $3 AND nonce = $4
		)
		SELECT deployment_id = $5 AND action = $6 AND params_sha256 = $7 AS same_call, revoked_at IS NOT NULL AS key_revoked, answer
		FROM found JOIN ledger_operator_keys USING (address)`,
		c.Key.Operator, c.optionalID(), c.Key.Address[:], c.Nonce[:], tx.id, c.Action, c.ParamsSHA256[:])
	return receipts, err
}

// AcceptCall debits the operator, and writes the call's receipt and its audit entry.
func (tx *Tx) AcceptCall(c *Call, outcome string, answer any, retention time.Duration) error {
	err := tx.db.Exec(`UPDATE ledger_operators SET budget_day = $2, spent = $3 WHERE name = $1`,
		c.Key.Operator, dayOf(c.At), c.Key.CallsToday+1)
	if err != nil {
		return err
	}
	err = tx.db.Exec(`
		INSERT INTO ledger_call_receipts
			(address, nonce, operator, call_id, deployment_id, action, params_sha256, decided_at, expires_at, answer)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)`,
		c.Key.Address[:], c.Nonce[:], c.Key.Operator, c.optionalID(), tx.id, c.Action, c.ParamsSHA256[:],
		c.At.UnixMicro(), c.At.Add(retention).UnixMicro(), tables.JSON(answer))
	if err != nil {
		return err
	}
	return tx.auditCall(c, outcome, true)
}

// RefuseCall audits an attempt that involved a revoked key.
func (tx *Tx) RefuseCall(c *Call, outcome string) error {
	var today struct {
		Rows int           `db:"entries"`
		Last sql.NullInt64 `db:"last"`
	}
	err := tx.db.Get(&today, `
		SELECT count(*) AS entries, max(id) AS last FROM ledger_call_audit WHERE address = $1 AND decided_at >= $2 AND NOT accepted`,
		c.Key.Address[:], c.At.Truncate(24*time.Hour).UnixMicro())
	if err != nil {
		return err
	}
	if today.Rows >= maxRefusalsADay {
		return tx.db.Exec(`UPDATE ledger_call_audit SET attempts = attempts + 1 WHERE id = $1`, today.Last)
	}
	return tx.auditCall(c, outcome, false)
}

func (tx *Tx) auditCall(c *Call, outcome string, accepted bool) error {
	return tx.db.Exec(`
		INSERT INTO ledger_call_audit (address, deployment_id, call_id, action, outcome, accepted, decided_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7)`,
		c.Key.Address[:], tx.id, c.optionalID(), c.Action, outcome, accepted, c.At.UnixMicro())
}

// AuditedCall is a call that was accepted, or an attempt that was refused over a revoked key.
type AuditedCall struct {
	Time     time.Time      `json:"time"`
	Operator string         `json:"operator"`
	Address  common.Address `json:"address"`
	ChainID  uint64         `json:"chain_id"`
	Registry common.Address `json:"registry"`
	CallID   *common.Hash   `json:"call_id"`
	Action   string         `json:"action"`
	Outcome  string         `json:"outcome"`
	Accepted bool           `json:"accepted"`
	Attempts int64          `json:"attempts"`
	// KeyRevoked tells of the key now. AfterRevocation marks a call that should never have been accepted.
	KeyRevoked      bool `json:"key_revoked"`
	AfterRevocation bool `json:"accepted_after_revocation"`
}

// EachAuditedCall visits the audit, oldest first.
func (s *Store) EachAuditedCall(ctx context.Context, visit func(*AuditedCall)) error {
	return s.db.Read(ctx, func(db *database.Tx) error {
		return db.Each(func(rows *sql.Rows) error {
			call, err := scanAuditedCall(rows)
			if err == nil {
				visit(&call)
			}
			return err
		}, `
			SELECT decided_at, operator, address, chain_id, registry, call_id, action, outcome, accepted, attempts, revoked_at
			FROM ledger_call_audit AS audit
			JOIN ledger_operator_keys USING (address)
			JOIN ledger_deployments AS d ON d.id = deployment_id
			ORDER BY audit.id`)
	})
}

func scanAuditedCall(rows *sql.Rows) (c AuditedCall, err error) {
	var (
		decided  int64
		revoked  sql.NullInt64
		registry string
	)
	err = rows.Scan(&decided, &c.Operator, &c.Address, &c.ChainID, &registry, &c.CallID,
		&c.Action, &c.Outcome, &c.Accepted, &c.Attempts, &revoked)
	if err != nil {
		return c, err
	}
	c.Time = tables.Time(decided)
	c.KeyRevoked = revoked.Valid
	c.AfterRevocation = c.Accepted && revoked.Valid && decided > revoked.Int64
	c.Registry, err = lineage.ParseAddress(registry)
	return c, err
}
