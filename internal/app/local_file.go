package app

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier"
)

// FileCheck says whether a local file is what a digest commits to.
type FileCheck struct {
	Answer     Answer                  `json:"answer"`
	Outcome    lineage.ArtifactOutcome `json:"outcome"`
	Detail     string                  `json:"detail"`
	DataSHA256 common.Hash             `json:"data_sha256"`
	// Size counts the verified bytes, shards included. Shards is 0 for a plain file.
	Size   int64 `json:"size"`
	Shards int   `json:"shards"`
}

// CheckFile checks a plain file, or a manifest whose shards are in shardDir or beside it. It uses no network.
func CheckFile(ctx context.Context, path string, digest common.Hash, shardDir string, listsArePlain bool) (FileCheck, error) {
	evidence, err := verifier.CheckLocal(ctx, path, digest, shardDir)
	if errors.Is(err, os.ErrNotExist) {
		err = fmt.Errorf("%w: check the path", err)
	}
	evidence = *evidence.Under(lineage.Rules{ListsArePlain: listsArePlain})
	return FileCheck{answerFor(evidence.Outcome), evidence.Outcome, evidence.Detail, digest, evidence.Size, evidence.Shards}, err
}

// DigestOf is the SHA-256 of a file's exact bytes.
func DigestOf(ctx context.Context, path string) (common.Hash, error) {
	file, err := os.Open(path)
	if err != nil {
		return common.Hash{}, err
	}
	defer file.Close()
	// Closing the file lets an interrupt end the hashing of a huge one.
	defer context.AfterFunc(ctx, func() { _ = file.Close() })()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return common.Hash{}, cmp.Or(ctx.Err(), err)
	}
	return common.Hash(hash.Sum(nil)), nil
}

// CommittedDigest finds a dataset's digest in the ledger or, failing that and given a node, in the contract.
func CommittedDigest(ctx context.Context, config Config, selector ledger.Selector, id lineage.Uint256) (digest common.Hash, err error) {
	found := false
	err = withAnyLedger(ctx, config.Store, selector, func(l *ledger.Ledger) error {
		if l == nil {
			return nil
		}
		dataset, err := ledger.Get(ctx, l, func(s *ledger.Snapshot) (lineage.Dataset, error) { return s.Dataset(id) })
		if found = dataset.DataSHA256 != nil; found {
			digest = *dataset.DataSHA256
		}
		return err
	})
	if found || err != nil && !errors.Is(err, ledger.ErrNotFound) {
		return digest, err
	}
	if len(config.RPC.URLs) == 0 || selector.Registry == nil {
		return digest, fmt.Errorf("no ledger holds the submission of dataset %s: check --db, or give --rpc and --registry to ask the contract", id)
	}
	err = Inquire(ctx, config, func(q *Inquiry) error {
		record, head, err := q.record(ctx, id)
		if digest = record.DataSHA256; err == nil && record.Status == lineage.RecordNone {
			return fmt.Errorf("the contract has no dataset %s as of block %d: check the id and --registry", id, head.Number)
		}
		return err
	})
	return digest, err
}
