package lineage

import "time"

// archivePatience is how long a final settlement goes on asking a file server whether it is archived. It can
// never say, and settled history must not be polled for ever. Each later fetch still asks.
const archivePatience = 24 * time.Hour

func (d *decider) artifactWork() Work {
	evidence := d.ArtifactEvidence
	switch {
	case d.Artifact == nil, d.rejected():
		return NoWork
	case evidence == nil:
		return FirstTry
	case evidence.Outcome.Fails():
		return NoWork
	case !evidence.HasDigest(), evidence.Misses > 0:
		return Retry
	case evidence.Outdated():
		// As a retry it goes behind the first tries of new datasets.
		return Retry
	case evidence.IsArchived():
		return NoWork
	case evidence.FileServer && d.Status == StatusFinal && HasPassed(archivePatience, d.Submission.SeenAt, d.now):
		return NoWork
	}
	return Retry
}

// artifactStalled reports whether the artifact has had work open for too long. An upgrade makes
// old datasets wait for a download, which is no stall until one has failed.
func (d *decider) artifactStalled() bool {
	if d.ArtifactWork == NoWork {
		return false
	}
	if evidence := d.ArtifactEvidence; evidence != nil && evidence.Outdated() && evidence.MissDetail == "" {
		return false
	}
	return HasPassed(d.rules.StallAfter, d.Submission.SeenAt, d.now)
}

// ArtifactTask is what the verifier needs to gather an artifact's evidence.
type ArtifactTask struct {
	Artifact Artifact
	// Mapping is the ledger's, so that every process reads manifests alike.
	Mapping Mapping
	Prior   *ArtifactEvidence
	// Again asks for the bytes to be fetched even if they were verified before.
	Again bool
}

// ArtifactTask describes the download of the dataset's artifact, which must be known.
func (f *Facts) ArtifactTask(rules Rules, again bool) ArtifactTask {
	artifact, _ := f.Artifact()
	prior := Latest(f.Artifacts, artifact.Fingerprint()).underMapping(rules.Mapping)
	return ArtifactTask{Artifact: artifact, Mapping: rules.Mapping, Prior: prior, Again: again}
}

// OnlyAwaitsArchive reports whether all that is left is to ask Arweave if one upload is confirmed.
func (t ArtifactTask) OnlyAwaitsArchive() bool {
	if t.Again || t.Prior == nil || t.Prior.Outdated() {
		return false
	}
	return t.Prior.HasDigest() && t.Prior.Shards == 0 && t.Prior.Misses == 0
}
