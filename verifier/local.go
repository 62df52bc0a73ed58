package verifier

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier/manifest"
)

// CheckLocal checks a file against a digest, with no network. A manifest's shards are looked for
// in shardDir, or beside it if that is empty, under their path or their Arweave id, and never
// outside it. A file that differs is a proven mismatch, and a missing shard is inconclusive.
// So is a path manifest, whose files only a gateway can tie to their ids.
func CheckLocal(
	ctx context.Context, path string, want common.Hash, shardDir string, mapping lineage.Mapping,
) (lineage.ArtifactEvidence, error) {
	file, err := os.Open(path)
	if err != nil {
		return lineage.ArtifactEvidence{}, err
	}
	defer file.Close()
	evidence, contents, err := readLocal(ctx, file, want, mapping)
	if err != nil || evidence.Outcome != lineage.ArtifactVerified {
		return evidence, err
	}
	evidence = contents.Describe(evidence)
	if contents.Shards == nil {
		return evidence, nil
	}
	if contents.Shards[0].NoDigest {
		evidence.Outcome, evidence.Size = lineage.ArtifactInconclusive, 0
		evidence.Detail = fmt.Sprintf("it has the committed digest, but an Arweave path manifest gives none for its %d file(s), "+
			"so local copies cannot be checked; `arcv-indexer preflight` and `payable` fetch them from a gateway", evidence.Shards)
		return evidence, nil
	}

	if shardDir == "" {
		shardDir = filepath.Dir(path)
	}
	folder, err := os.OpenRoot(shardDir)
	if err != nil {
		return lineage.ArtifactEvidence{}, fmt.Errorf("open the folder of shards: %w", err)
	}
	defer folder.Close()
	var failures shardFailures
	for i := 0; i < len(contents.Shards) && !failures.conclusive(); i++ {
		found, err := checkLocalShard(ctx, folder, contents.Shards[i])
		if ctx.Err() != nil {
			return lineage.ArtifactEvidence{}, ctx.Err()
		}
		if err != nil {
			found = lineage.ArtifactEvidence{Outcome: lineage.ArtifactInconclusive, Detail: err.Error()}
		}
		evidence.Size += found.Size
		if found.Outcome != lineage.ArtifactVerified {
			failures.add(contents.Shards[i], i, len(contents.Shards), found)
		}
	}
	if failures.Count > 0 {
		return *failures.evidence(evidence.Reading), nil
	}
	return evidence, nil
}

// readLocal hashes a file and says what it is. Reading is slower than hashing, so a file that can be
// read twice is first only searched for the formats' names.
func readLocal(
	ctx context.Context, file *os.File, want common.Hash, mapping lineage.Mapping,
) (lineage.ArtifactEvidence, manifest.Contents, error) {
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		sniffer := manifest.NewSniffer(mapping)
		evidence, err := hashLocal(ctx, io.TeeReader(file, sniffer), want)
		if err != nil || evidence.Outcome != lineage.ArtifactVerified {
			return evidence, manifest.Contents{}, err
		}
		if contents, next := sniffer.Finish(); next == manifest.Decided {
			return evidence, contents, nil
		}
		if _, err := file.Seek(0, io.SeekStart); err != nil {
			return lineage.ArtifactEvidence{}, manifest.Contents{}, err
		}
	}
	reader := manifest.NewReader(mapping)
	evidence, err := hashLocal(ctx, io.TeeReader(file, reader), want)
	return evidence, reader.Finish(), err
}

// checkLocalShard tries the shard's path and then its id, since several shards may share a path.
// Its errors leave out the system's own, which quote the manifest's text raw.
func checkLocalShard(ctx context.Context, folder *os.Root, s manifest.Shard) (lineage.ArtifactEvidence, error) {
	var mismatch lineage.ArtifactEvidence
	for _, name := range []string{filepath.FromSlash(s.Path), s.ArweaveTxID} {
		if info, err := folder.Stat(name); err != nil || !info.Mode().IsRegular() { // Opening a pipe would block.
			continue
		}
		evidence, err := hashShardFile(ctx, folder, name, s.DataSHA256)
		if err != nil {
			return evidence, errors.New("its file cannot be read; check its permissions")
		}
		if evidence.Outcome == lineage.ArtifactVerified {
			return s.CheckSize(evidence), nil
		}
		mismatch = evidence
	}
	if mismatch.Outcome == "" {
		return mismatch, fmt.Errorf("no file in the folder of shards has its path or the name %s", s.ArweaveTxID)
	}
	return mismatch, nil
}

func hashShardFile(ctx context.Context, folder *os.Root, name string, want common.Hash) (lineage.ArtifactEvidence, error) {
	file, err := folder.Open(name)
	if err != nil {
		return lineage.ArtifactEvidence{}, err
	}
	defer file.Close()
	return hashLocal(ctx, file, want)
}

func hashLocal(ctx context.Context, file io.Reader, want common.Hash) (lineage.ArtifactEvidence, error) {
	hash := sha256.New()
	size, err := io.Copy(hash, cancellableReader{ctx.Err, file})
	if err != nil {
		return lineage.ArtifactEvidence{}, err
	}
	if got := common.Hash(hash.Sum(nil)); got != want {
		return lineage.ArtifactEvidence{
			Outcome: lineage.ArtifactMismatchProven, Served: &got,
			Detail: fmt.Sprintf("the file has SHA-256 %s, not the committed digest", got),
		}, nil
	}
	return lineage.ArtifactEvidence{Outcome: lineage.ArtifactVerified, Size: size}, nil
}

// cancellableReader lets an interrupt end the hashing of a huge file.
type cancellableReader struct {
	cancelled func() error
	io.Reader
}

func (r cancellableReader) Read(p []byte) (int, error) {
	if err := r.cancelled(); err != nil {
		return 0, err
	}
	return r.Reader.Read(p)
}
