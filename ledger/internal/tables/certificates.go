package tables

import (
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/rlp"

	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/database"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/plan"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/validators"
)

var selectSigned = database.Statement{
	Postgres: `
		SELECT found.* FROM unnest($2::bigint[]) AS wanted(height), LATERAL (
			SELECT block_number, block_hash FROM ledger_certificates WHERE deployment_id = $1 AND block_number = wanted.height OFFSET 0
		) AS found`,
	SQLite: `
		SELECT block_number, block_hash FROM ledger_certificates
		WHERE deployment_id = $1 AND block_number IN (SELECT value FROM json_each($2))`,
}

// Signed reads the hashes at those heights that have a certificate.
func (t Tables) Signed(heights []uint64) (finality.Signed, error) {
	signed := finality.Signed{}
	if len(heights) == 0 {
		return signed, nil
	}
	return signed, t.Each(func(rows *sql.Rows) error {
		var height uint64
		var hash common.Hash
		err := rows.Scan(&height, Fixed(hash[:]))
		signed[height] = hash
		return err
	}, t.SQL(selectSigned), t.ID, t.Heights(heights))
}

// attachSigned first asks whether there is any certificate, which spares the look-ups off Arc and while logs are backfilled.
func (t Tables) attachSigned(datasets []*plan.Stored) error {
	var heights []uint64
	for _, dataset := range datasets {
		if dataset.First(lineage.DatasetPaid) == nil {
			continue
		}
		for i := range dataset.Events {
			heights = append(heights, dataset.Events[i].Block.Number)
		}
	}
	if len(heights) == 0 {
		return nil
	}
	var hasAny bool
	if err := t.Get(&hasAny, `SELECT EXISTS (SELECT 1 FROM ledger_certificates WHERE deployment_id = $1)`, t.ID); err != nil || !hasAny {
		return err
	}
	signed, err := t.Signed(heights)
	for _, dataset := range datasets {
		dataset.Signed = signed
	}
	return err
}

// encodeCertificate takes half the room of JSON.
func encodeCertificate(certificate *validators.Certificate) []byte {
	// Numbers and byte strings always encode.
	encoded, _ := rlp.EncodeToBytes(certificate)
	return encoded
}

func decodeCertificate(stored []byte, into *validators.Certificate) error {
	if err := rlp.DecodeBytes(stored, into); err != nil {
		return fmt.Errorf("a stored certificate is damaged: %w: restore a backup", err)
	}
	return nil
}

var certificatesTable = database.Table{
	Name: "ledger_certificates", Columns: []string{"deployment_id", "block_number", "block_hash", "certificate"},
}

// InsertCertificates stores those of heights that have none yet.
func (t Tables) InsertCertificates(certificates []*validators.Certificate) error {
	return t.Insert(certificatesTable, database.RowsOf(certificates, func(row []any, c *validators.Certificate) []any {
		return append(row, t.ID, int64(c.Height), c.BlockHash[:], encodeCertificate(c))
	}))
}

// StoredCertificate is a certificate with the block under which it is filed.
type StoredCertificate struct {
	Block       finality.BlockRef
	Certificate validators.Certificate
}

// CertificatesFrom reads a page of certificates, from a height upwards.
func (t Tables) CertificatesFrom(first uint64, limit int) (page []StoredCertificate, err error) {
	err = t.Each(func(rows *sql.Rows) error {
		var stored StoredCertificate
		var encoded []byte
		if err := rows.Scan(&stored.Block.Number, Fixed(stored.Block.Hash[:]), &encoded); err != nil {
			return err
		}
		err := decodeCertificate(encoded, &stored.Certificate)
		page = append(page, stored)
		return err
	}, `
		SELECT block_number, block_hash, certificate FROM ledger_certificates
		WHERE deployment_id = $1 AND block_number >= $2 ORDER BY block_number LIMIT $3`, t.ID, first, limit)
	return page, err
}

// DeleteCertificate drops the one at a height.
func (t Tables) DeleteCertificate(height uint64) error {
	return t.Exec(`DELETE FROM ledger_certificates WHERE deployment_id = $1 AND block_number = $2`, t.ID, height)
}

// UncertifiedBlocks lists, newest first, the blocks of a range whose receipts were taken for a dataset, and that have no certificate.
func (t Tables) UncertifiedBlocks(blocks finality.Range, limit int) (heights []uint64, err error) {
	err = t.Select(&heights, `
		SELECT b.block_number FROM ledger_read_blocks b
		WHERE b.deployment_id = $1 AND b.block_number BETWEEN $2 AND $3 AND NOT b.orphaned
		  AND NOT EXISTS (SELECT 1 FROM ledger_certificates c WHERE c.deployment_id = $1 AND c.block_number = b.block_number)
		  AND EXISTS (SELECT 1 FROM ledger_events e
		              WHERE e.deployment_id = $1 AND e.block_number = b.block_number AND e.kind IN ('submitted', 'paid'))
		ORDER BY b.block_number DESC LIMIT $4`, t.ID, blocks.First, blocks.Last, limit)
	return heights, err
}

// ValidatorChanges reads every change of the set in order, without the proofs.
func (t Tables) ValidatorChanges() (changes []validators.Change, err error) {
	err = t.Each(func(rows *sql.Rows) error {
		var certificate, events []byte
		if err := rows.Scan(&certificate, &events); err != nil {
			return err
		}
		var change validators.Change
		err := errors.Join(decodeCertificate(certificate, &change.Certificate), json.Unmarshal(events, &change.Events))
		changes = append(changes, change)
		return err
	}, `SELECT certificate, events FROM ledger_validator_changes WHERE deployment_id = $1 ORDER BY block_number`, t.ID)
	return changes, err
}

// ValidatorChangeProof reads the proof of the change at a height.
func (t Tables) ValidatorChangeProof(height uint64) (proof []byte, err error) {
	err = t.Get(&proof, `SELECT proof FROM ledger_validator_changes WHERE deployment_id = $1 AND block_number = $2`, t.ID, height)
	return proof, err
}

// InsertValidatorChange stores a change with its proof.
func (t Tables) InsertValidatorChange(change *validators.Change) error {
	return t.Exec(`
		INSERT INTO ledger_validator_changes (deployment_id, block_number, certificate, events, proof) VALUES ($1, $2, $3, $4, $5)`,
		t.ID, change.Certificate.Height, encodeCertificate(&change.Certificate), JSON(change.Events), change.Proof)
}

// DeleteValidatorChange drops the change at a height.
func (t Tables) DeleteValidatorChange(height uint64) error {
	return t.Exec(`DELETE FROM ledger_validator_changes WHERE deployment_id = $1 AND block_number = $2`, t.ID, height)
}
