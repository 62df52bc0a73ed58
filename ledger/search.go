package ledger

import (
	"strings"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"
	"github.com/ethereum/go-ethereum/crypto"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// search narrows a query to what a term names. A term may read in several ways, as 64 digits do, so each is tried.
func (s *Snapshot) search(f *filter, term string) error {
	term = strings.TrimSpace(term)
	if address, err := lineage.ParseAddress(term); err == nil {
		f.where("contributor = ?", hexutil.Encode(address[:]))
		return nil
	}
	var ids []lineage.Uint256
	if id, err := lineage.ParseUint256(strings.TrimPrefix(term, "#")); err == nil {
		ids = append(ids, id)
	}
	var digests []int64
	hash, err := lineage.ParseHash(term)
	if err == nil {
		digests = append(digests, s.searchTag(hash[:]))
		events, err := s.events(`WHERE tx_tag = $2 AND deployment_id + 0 = $1 AND standing = 'canonical'`, s.id, tagOf(hash))
		if err != nil {
			return err
		}
		for _, event := range events {
			if event.TxHash == hash && event.Kind != lineage.BountyCreated {
				ids = append(ids, event.DatasetID)
			}
		}
	}
	submissions, err := s.submissionsTagged(digests, s.arweaveTags(term))
	for _, e := range submissions {
		if hash != (common.Hash{}) && e.DataSHA256 == hash || e.ArweaveTxID == term || e.ArweaveTxIDHash == crypto.Keccak256Hash([]byte(term)) {
			ids = append(ids, e.DatasetID)
		}
	}
	f.where("dataset_id = ANY(?)", s.keys(ids))
	return err
}
