package main

import (
	"crypto/sha256"
	"database/sql"
	"encoding/binary"
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"github.com/ethereum/go-ethereum/common/hexutil"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
)

// A row is a dataset as every contender must end up holding it.
type row struct {
	id, bounty, contributor, digest, arweaveID string
	amount                                     string // empty until paid
	status                                     string
}

// A tally sums up rows, whatever their order.
type tally struct {
	rows, paid int
	amount     big.Int
	digest     uint64
}

func (t *tally) add(r row) error {
	t.rows++
	if r.amount != "" {
		amount, ok := new(big.Int).SetString(r.amount, 10)
		if !ok {
			return fmt.Errorf("dataset %s: amount %q is not an integer", r.id, r.amount)
		}
		t.paid++
		t.amount.Add(&t.amount, amount)
	}
	fields := []string{r.id, r.bounty, r.contributor, r.digest, r.arweaveID, r.amount, r.status}
	sum := sha256.Sum256([]byte(strings.Join(fields, "\x00")))
	t.digest += binary.BigEndian.Uint64(sum[:])
	return nil
}

func (t *tally) String() string {
	return fmt.Sprintf("%d rows, %d paid, %s in all, digest %016x", t.rows, t.paid, &t.amount, t.digest)
}

// A rowSource is a query that gives the fields of row, in order.
type rowSource struct {
	query      string
	paidStatus string
	paidOnly   bool
}

// expect tallies what the source must hold, from the contract's state at head.
func (s rowSource) expect(head *genchain.Block) (*tally, error) {
	rewards := map[uint64]string{}
	for id := range head.BountyCount() {
		rewards[id+1] = head.Bounty(id + 1).Reward.String()
	}
	var want tally
	for id := range head.DatasetCount() {
		d := head.Dataset(id + 1)
		r := row{
			id: strconv.FormatUint(d.ID, 10), bounty: strconv.FormatUint(d.Bounty, 10),
			contributor: hexutil.Encode(d.Contributor[:]), digest: d.Digest.Hex(), arweaveID: d.ArweaveID, status: "pending",
		}
		if d.Status == genchain.StatusPaid {
			r.amount, r.status = rewards[d.Bounty], s.paidStatus
		} else if s.paidOnly {
			continue
		}
		if err := want.add(r); err != nil {
			return nil, err
		}
	}
	return &want, nil
}

func (s rowSource) read(db *sql.DB) (*tally, error) {
	rows, err := db.Query(s.query)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var got tally
	for rows.Next() {
		var r row
		var amount sql.NullString
		if err := rows.Scan(&r.id, &r.bounty, &r.contributor, &r.digest, &r.arweaveID, &amount, &r.status); err != nil {
			return nil, err
		}
		r.amount = amount.String
		if err := got.add(r); err != nil {
			return nil, err
		}
	}
	return &got, rows.Err()
}

// checkRows fails unless each source holds exactly the datasets at head.
func checkRows(db *sql.DB, head *genchain.Block, sources ...rowSource) error {
	for _, source := range sources {
		want, err := source.expect(head)
		if err != nil {
			return err
		}
		got, err := source.read(db)
		if err != nil {
			return fmt.Errorf("%s: %w", source.query, err)
		}
		if got.String() != want.String() {
			return fmt.Errorf("%s\n got %s\nwant %s", source.query, got, want)
		}
	}
	return nil
}

// paymentsIn returns how many of a workload's datasets are paid.
func paymentsIn(datasets uint64) uint64 {
	return datasets / genchain.SubmissionsPerRound * genchain.PaymentsPerRound
}
