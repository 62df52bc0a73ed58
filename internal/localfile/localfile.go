// Package localfile holds a file on this machine to a digest. It uses no network.
package localfile

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier"
)

// Result says whether a local file is what a digest commits to.
type Result struct {
	Answer     lineage.Answer          `json:"answer"`
	Outcome    lineage.ArtifactOutcome `json:"outcome"`
	Detail     string                  `json:"detail"`
	DataSHA256 common.Hash             `json:"data_sha256"`
	// Size counts the verified bytes, shards included. Shards is 0 for a plain file.
	Size   int64 `json:"size"`
	Shards int   `json:"shards"`
}

// Check checks a plain file, or a manifest whose shards are in shardDir or beside it. Of the rules, only those on formats count.
func Check(ctx context.Context, path string, digest common.Hash, shardDir string, rules lineage.Rules) (Result, error) {
	evidence, err := verifier.CheckLocal(ctx, path, digest, shardDir, rules.Mapping)
	if errors.Is(err, os.ErrNotExist) {
		err = fmt.Errorf("%w: check the path", err)
	}
	evidence = *evidence.Under(rules)
	return Result{
		Answer: evidence.Outcome.Answer(), Outcome: evidence.Outcome, Detail: evidence.Detail,
		DataSHA256: digest, Size: evidence.Size, Shards: evidence.Shards,
	}, err
}

// Digest is the SHA-256 of a file's exact bytes.
func Digest(ctx context.Context, path string) (common.Hash, error) {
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
