// Floor does the least that an indexer must: download the registry's logs,
// decode them with go-ethereum's types, and COPY the rows into PostgreSQL. It
// checks nothing, keeps no cursor and cannot follow a reorg.
package main

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"math/big"
	"net/http"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"
	"github.com/ethereum/go-ethereum/crypto"
	_ "github.com/lib/pq"
	"golang.org/x/sync/errgroup"
)

// Short ranges let one be decoded while the database copies another.
const (
	rangeBlocks    = 2_600
	parallelRanges = 8
)

const schema = `
CREATE TABLE submissions (
	dataset_id numeric PRIMARY KEY, bounty_id numeric NOT NULL, contributor bytea NOT NULL,
	data_sha256 bytea NOT NULL, arweave_tx_id text NOT NULL,
	block_number bigint NOT NULL, tx_hash bytea NOT NULL, log_index integer NOT NULL);
CREATE TABLE payments (
	dataset_id numeric PRIMARY KEY, contributor bytea NOT NULL, amount numeric NOT NULL,
	block_number bigint NOT NULL, tx_hash bytea NOT NULL, log_index integer NOT NULL)`

var (
	topicSubmitted = crypto.Keccak256Hash([]byte("DatasetSubmitted(uint256,uint256,bytes32,string,address)"))
	topicPaid      = crypto.Keccak256Hash([]byte("DatasetPaid(uint256,address,uint256)"))
)

// eventLog holds the fields of types.Log that the rows need. That type's own
// UnmarshalJSON would scan each log twice more.
type eventLog struct {
	Topics      []common.Hash  `json:"topics"`
	Data        hexutil.Bytes  `json:"data"`
	BlockNumber hexutil.Uint64 `json:"blockNumber"`
	TxHash      common.Hash    `json:"transactionHash"`
	Index       hexutil.Uint   `json:"logIndex"`
}

func main() {
	rpc := flag.String("rpc", "", "JSON-RPC URL")
	registry := flag.String("registry", "", "the registry's address")
	database := flag.String("db", "", "URL of an empty PostgreSQL database")
	flag.Parse()
	if err := run(*rpc, *registry, *database); err != nil {
		log.Fatal(err)
	}
}

func run(rpc, registry, database string) error {
	db, err := sql.Open("postgres", database)
	if err != nil {
		return err
	}
	defer db.Close()
	if _, err := db.Exec(schema); err != nil {
		return err
	}
	head, err := call[hexutil.Uint64](rpc, "eth_blockNumber")
	if err != nil {
		return err
	}
	var ranges errgroup.Group
	ranges.SetLimit(parallelRanges)
	for from := hexutil.Uint64(0); from <= head; from += rangeBlocks {
		ranges.Go(func() error {
			filter := map[string]any{"address": registry, "fromBlock": from, "toBlock": min(from+rangeBlocks-1, head)}
			logs, err := call[[]eventLog](rpc, "eth_getLogs", filter)
			if err != nil {
				return err
			}
			return store(db, logs)
		})
	}
	return ranges.Wait()
}

func call[T any](url, method string, params ...any) (result T, err error) {
	body, err := json.Marshal(map[string]any{"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
	if err != nil {
		return result, err
	}
	response, err := http.Post(url, "application/json", bytes.NewReader(body))
	if err != nil {
		return result, err
	}
	defer response.Body.Close()
	var reply struct {
		Result T
		Error  *struct{ Message string }
	}
	if err := json.NewDecoder(response.Body).Decode(&reply); err != nil {
		return result, err
	}
	if reply.Error != nil {
		return result, fmt.Errorf("%s: %s", method, reply.Error.Message)
	}
	return reply.Result, nil
}

func store(db *sql.DB, logs []eventLog) error {
	var submissions, payments [][]any
	for i := range logs {
		l := &logs[i]
		switch l.Topics[0] {
		case topicSubmitted:
			idLength := common.Hash(l.Data[64:96]).Big().Int64()
			submissions = append(submissions, []any{
				decimal(l.Topics[1][:]), decimal(l.Topics[2][:]), l.Topics[3][12:], []byte(l.Data[:32]), string(l.Data[96:][:idLength]),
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
