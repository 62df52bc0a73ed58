package main

import (
	"database/sql"
	"math/big"

	_ "github.com/lib/pq"
)

const schema = `
CREATE TABLE submissions (
	dataset_id numeric PRIMARY KEY, bounty_id numeric NOT NULL, contributor bytea NOT NULL,
	data_sha256 bytea NOT NULL, arweave_tx_id text NOT NULL,
	block_number bigint NOT NULL, tx_hash bytea NOT NULL, log_index integer NOT NULL);
CREATE TABLE payments (
	dataset_id numeric PRIMARY KEY, contributor bytea NOT NULL, amount numeric NOT NULL,
	block_number bigint NOT NULL, tx_hash bytea NOT NULL, log_index integer NOT NULL)`

func copyLogs(n node, database string) error {
	db, err := sql.Open("postgres", database)
	if err != nil {
		return err
	}
	defer db.Close()
	if _, err := db.Exec(schema); err != nil {
		return err
	}
	return n.eachRange(func(logs []eventLog) error { return store(db, logs) })
}

func store(db *sql.DB, logs []eventLog) error {
	var submissions, payments [][]any
	for i := range logs {
		l := &logs[i]
		switch l.Topics[0] {
		case topicSubmitted:
			digest, arweaveID := l.artifact()
			submissions = append(submissions, []any{
				decimal(l.Topics[1][:]), decimal(l.Topics[2][:]), l.Topics[3][12:], digest[:], arweaveID,
				int64(l.BlockNumber), l.TxHash[:], int64(l.Index),
			})
		case topicPaid:
			payments = append(payments, []any{
				decimal(l.Topics[1][:]), l.Topics[2][12:], decimal(l.Data), int64(l.BlockNumber), l.TxHash[:], int64(l.Index),
			})
		}
	}
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	defer tx.Rollback()
	if err := copyRows(tx, "COPY submissions FROM STDIN", submissions); err != nil {
		return err
	}
	if err := copyRows(tx, "COPY payments FROM STDIN", payments); err != nil {
		return err
	}
	return tx.Commit()
}

func decimal(word []byte) string { return new(big.Int).SetBytes(word).String() }

func copyRows(tx *sql.Tx, statement string, rows [][]any) error {
	copier, err := tx.Prepare(statement)
	if err != nil {
		return err
	}
	defer copier.Close()
	for _, row := range rows {
		if _, err := copier.Exec(row...); err != nil {
			return err
		}
	}
	_, err = copier.Exec()
	return err
}
