package tables

import (
	"database/sql"
	"strings"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/crypto"

	"github.com/arcv-indexer/arcv-indexer/ledger/internal/database"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

const listingColumns = `dataset_id, status, data_sha256, coalesce(arweave_tx_id, ''),
	payment_block, payment_tx_hash, payment_log_index, payment_time`

var selectListings = database.Statement{
	Postgres: `
		SELECT found.* FROM unnest($2::numeric[]) AS wanted(id), LATERAL (
			SELECT ` + listingColumns + ` FROM ledger_datasets WHERE deployment_id = $1 AND dataset_id = wanted.id OFFSET 0
		) AS found
		WHERE found.data_sha256 IS NOT NULL ORDER BY found.dataset_id`,
	SQLite: `
		SELECT ` + listingColumns + ` FROM ledger_datasets
		WHERE deployment_id = $1 AND dataset_id IN (SELECT value FROM json_each($2)) AND data_sha256 IS NOT NULL
		ORDER BY dataset_id`,
}

// Listings reads those of some datasets that have a submission, by id. It leaves out their chain and registry.
func (t Tables) Listings(ids []lineage.Uint256) (listings []lineage.Listing, err error) {
	if len(ids) == 0 {
		return nil, nil
	}
	err = t.Each(func(rows *sql.Rows) error {
		listing, err := scanListing(rows)
		listings = append(listings, listing)
		return err
	}, t.SQL(selectListings), t.ID, t.Keys(ids))
	return listings, err
}

func scanListing(rows *sql.Rows) (listing lineage.Listing, err error) {
	var (
		id              Number
		digest, txHash  []byte
		block, logIndex *uint64
		paid            *int64
	)
	if err := rows.Scan(&id, &listing.Status, &digest, &listing.ArweaveTxID, &block, &txHash, &logIndex, &paid); err != nil {
		return listing, err
	}
	listing.DatasetID, listing.DataSHA256 = id.Uint256, common.BytesToHash(digest)
	if strings.ContainsAny(listing.ArweaveTxID, `\…`) {
		// The row holds an id as it is shown. One that had to be escaped or cut is no Arweave id, and cannot be compared.
		listing.ArweaveTxID = ""
	}
	if block != nil {
		listing.Payment = &lineage.ListedPayment{
			BlockNumber: *block, TxHash: common.BytesToHash(txHash), LogIndex: *logIndex, Time: time.Unix(*paid, 0).UTC(),
		}
	}
	return listing, nil
}

// DatasetsWithArtifacts lists the datasets that may have the digest or the Arweave id of one of these artifacts.
func (t Tables) DatasetsWithArtifacts(artifacts []lineage.Artifact) (ids []lineage.Uint256, err error) {
	var digests, arweaveIDs []int64
	for _, artifact := range artifacts {
		digests = append(digests, t.searchTag(artifact.DataSHA256[:]))
		if id := []byte(artifact.ArweaveTxID); len(id) > 0 {
			arweaveIDs = append(arweaveIDs, t.searchTag(id), t.searchTag(crypto.Keccak256(id)))
		}
	}
	submissions, err := t.submissionsTagged(digests, arweaveIDs)
	for _, submission := range submissions {
		ids = append(ids, submission.DatasetID)
	}
	return ids, err
}
