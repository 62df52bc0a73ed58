package lineage

import (
	"cmp"
	"fmt"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"
)

// MaxShownListings bounds a dataset's Elsewhere. Only a faulty contract has more than one dataset for an artifact.
const MaxShownListings = 100

// Listing is a dataset of any deployment, with what it takes to compare it with another deployment's.
type Listing struct {
	ChainID   uint64         `json:"chain_id"`
	Registry  common.Address `json:"registry"`
	DatasetID Uint256        `json:"dataset_id"`
	Status    Status         `json:"status"`

	DataSHA256 common.Hash `json:"data_sha256"`
	// ArweaveTxID is empty while only its hash is known, and if it is not printable.
	ArweaveTxID string `json:"arweave_tx_id"`
	// Payment is the dataset's first, or nil.
	Payment *ListedPayment `json:"payment"`
}

// ListedPayment says where and when a listing was paid.
type ListedPayment struct {
	BlockNumber uint64      `json:"block_number"`
	TxHash      common.Hash `json:"tx_hash"`
	LogIndex    uint64      `json:"log_index"`
	Time        time.Time   `json:"time"`
}

func (l Listing) String() string {
	return fmt.Sprintf("dataset %s of registry %s on chain %d", l.DatasetID, hexutil.Encode(l.Registry[:]), l.ChainID)
}

// Artifact is the commitment that the listing holds.
func (l Listing) Artifact() Artifact {
	return Artifact{ArweaveTxID: l.ArweaveTxID, DataSHA256: l.DataSHA256}
}

// paidBefore orders all payments. Time comes first, since it is all that two chains have in common.
func (l *Listing) paidBefore(other *Listing) bool {
	return cmp.Or(
		l.Payment.Time.Compare(other.Payment.Time),
		cmp.Compare(l.ChainID, other.ChainID),
		cmp.Compare(l.Payment.BlockNumber, other.Payment.BlockNumber),
		cmp.Compare(l.Payment.LogIndex, other.Payment.LogIndex),
		l.Registry.Cmp(other.Registry),
		l.DatasetID.Compare(other.DatasetID),
	) < 0
}

// earlierPaid is the one of two that was paid first. Either may be nil.
func earlierPaid(a, b *Listing) *Listing {
	if a == nil || (b != nil && b.paidBefore(a)) {
		return b
	}
	return a
}

// FirstPayments knows, for each digest and each Arweave id, which of some listings was paid first.
type FirstPayments struct {
	byDigest    map[common.Hash]*Listing
	byArweaveID map[string]*Listing
}

// NewFirstPayments passes over the listings that are not paid.
func NewFirstPayments(listings []Listing) FirstPayments {
	first := FirstPayments{byDigest: map[common.Hash]*Listing{}, byArweaveID: map[string]*Listing{}}
	for i := range listings {
		listing := &listings[i]
		if listing.Payment == nil {
			continue
		}
		first.byDigest[listing.DataSHA256] = earlierPaid(first.byDigest[listing.DataSHA256], listing)
		if listing.ArweaveTxID != "" {
			first.byArweaveID[listing.ArweaveTxID] = earlierPaid(first.byArweaveID[listing.ArweaveTxID], listing)
		}
	}
	return first
}

// For is the listing that was paid first for an artifact's digest or its Arweave id, or nil.
func (f FirstPayments) For(artifact Artifact) *Listing {
	return earlierPaid(f.byDigest[artifact.DataSHA256], f.byArweaveID[artifact.ArweaveTxID])
}

// DuplicateCauses has a cause for each of a deployment's own listings that was paid after another deployment had paid
// for the same digest or Arweave id. No status depends on it: each registry kept its own rules.
func DuplicateCauses(own, elsewhere []Listing) (causes []Cause) {
	firstPayments := NewFirstPayments(elsewhere)
	for i := range own {
		listing := &own[i]
		first := firstPayments.For(listing.Artifact())
		if listing.Payment == nil || first == nil || !first.paidBefore(listing) {
			continue
		}
		registry := hexutil.Encode(first.Registry[:])
		causes = append(causes, Cause{
			Kind:    FindingDuplicateElsewhere,
			Dataset: &listing.DatasetID,
			Key:     fmt.Sprintf("%d/%s/%s", first.ChainID, registry, first.DatasetID),
			Detail:  first.describePaymentFor(listing.Artifact()),
			Evidence: map[string]string{
				"other_chain_id":   fmt.Sprint(first.ChainID),
				"other_registry":   registry,
				"other_dataset_id": first.DatasetID.String(),
				"other_tx_hash":    first.Payment.TxHash.Hex(),
			},
		})
	}
	return causes
}

func (l *Listing) describePaymentFor(artifact Artifact) string {
	shared := "Arweave id"
	if l.DataSHA256 == artifact.DataSHA256 {
		shared = "digest"
	}
	return fmt.Sprintf("%s has the same %s, and was already paid on %s", l, shared, l.Payment.Time.Format(time.RFC3339))
}
