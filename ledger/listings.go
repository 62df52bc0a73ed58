package ledger

import (
	"context"
	"slices"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/ledger/internal/database"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/tables"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Search reads what a query finds in each of some deployments, in their order. Its limit applies to each.
func (s *Store) Search(ctx context.Context, deployments []Deployment, q DatasetQuery) (matches []lineage.Dataset, err error) {
	for i := range deployments {
		found, err := Get(ctx, s.Ledger(&deployments[i]), func(s *Snapshot) ([]lineage.Dataset, error) { return s.Datasets(q) })
		if err != nil {
			return nil, err
		}
		matches = append(matches, found...)
	}
	return matches, nil
}

// ListedElsewhere finds the datasets with an artifact's digest or Arweave id in every deployment but one,
// which the database need not hold.
func (s *Store) ListedElsewhere(
	ctx context.Context, chainID uint64, registry common.Address, artifact lineage.Artifact,
) (listings []lineage.Listing, err error) {
	err = s.db.Read(ctx, func(db *database.Tx) error {
		listings, err = listedElsewhere(db, chainID, registry, artifact)
		return err
	})
	return listings, err
}

func listedElsewhere(db *database.Tx, chainID uint64, registry common.Address, artifact lineage.Artifact) ([]lineage.Listing, error) {
	others, err := deploymentsBut(db, chainID, registry)
	if err != nil {
		return nil, err
	}
	return listingsWith(db, others, []lineage.Artifact{artifact})
}

// addListings fills in what other deployments have of a dataset's artifact.
func (s *Snapshot) addListings(dataset *lineage.Dataset) error {
	own, err := s.listings(s.db.Tx, []lineage.Uint256{dataset.DatasetID})
	if err != nil || len(own) == 0 {
		return err
	}
	listings, err := listedElsewhere(s.db.Tx, s.ChainID, s.Registry, own[0].Artifact())
	dataset.Elsewhere = listings[:min(len(listings), lineage.MaxShownListings)]
	return err
}

func (s *Snapshot) otherDeployments() ([]Deployment, error) {
	return deploymentsBut(s.db.Tx, s.ChainID, s.Registry)
}

func deploymentsBut(db *database.Tx, chainID uint64, registry common.Address) ([]Deployment, error) {
	all, err := readDeployments(db, selectAllDeployments)
	return slices.DeleteFunc(all, func(d Deployment) bool { return d.Is(chainID, registry) }), err
}

// listingsWith finds the datasets of some deployments that have the digest or the Arweave id of one of the artifacts.
func listingsWith(db *database.Tx, deployments []Deployment, artifacts []lineage.Artifact) (matches []lineage.Listing, err error) {
	if len(artifacts) == 0 {
		return nil, nil
	}
	digests, arweaveIDs := map[common.Hash]bool{}, map[string]bool{}
	for _, artifact := range artifacts {
		digests[artifact.DataSHA256] = true
		arweaveIDs[artifact.ArweaveTxID] = artifact.ArweaveTxID != ""
	}
	for i := range deployments {
		ids, err := deployments[i].tables(db).DatasetsWithArtifacts(artifacts)
		if err != nil {
			return nil, err
		}
		candidates, err := deployments[i].listings(db, ids)
		if err != nil {
			return nil, err
		}
		for _, candidate := range candidates {
			if digests[candidate.DataSHA256] || arweaveIDs[candidate.ArweaveTxID] {
				matches = append(matches, candidate)
			}
		}
	}
	return matches, nil
}

// Is reports whether this is the deployment of a registry on a chain.
func (d *Deployment) Is(chainID uint64, registry common.Address) bool {
	return d.ChainID == chainID && d.Registry == registry
}

func (d *Deployment) tables(db *database.Tx) tables.Tables { return tables.Tables{Tx: db, ID: d.id} }

func (d *Deployment) listings(db *database.Tx, ids []lineage.Uint256) ([]lineage.Listing, error) {
	listings, err := d.tables(db).Listings(ids)
	for i := range listings {
		listings[i].ChainID, listings[i].Registry = d.ChainID, d.Registry
	}
	return listings, err
}
