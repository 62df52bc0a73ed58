package verifier

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"strconv"

	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier/arweave"
	"github.com/arcv-indexer/arcv-indexer/verifier/manifest"
)

// stage is how far the check of an artifact has come. Most go from stageDigest straight to stageConfirmation, and end there.
type stage string

const (
	// stageDigest hashes the artifact, and rules out nearly every plain file on the way.
	stageDigest stage = ""
	// stageSecondPass downloads again a file that names a manifest format, and is too long to be followed.
	stageSecondPass stage = "second_pass"
	// stageText downloads a possible manifest again, into the store, and stageParse reads it from there.
	stageText  stage = "text"
	stageParse stage = "parse"
	// stageConfirmation asks whether the artifact itself is archived.
	stageConfirmation stage = "confirmation"
	stageShards       stage = "shards"
)

// checkState is all that a check keeps between two slices. It is stored as JSON.
type checkState struct {
	// Rules names the version of the rules and the mapping that it began under.
	Rules string `json:"rules"`
	Stage stage  `json:"stage,omitempty"`
	// Attempt is the download of the artifact itself, and Own its result once it has its digest.
	Attempt arweave.Attempt `json:"attempt,omitzero"`
	Own     arweave.Result  `json:"own,omitzero"`
	// Sniffer is the state in which a second pass begins, and Text is where stageText has put the manifest.
	Sniffer []byte       `json:"sniffer,omitempty"`
	Text    spoolState   `json:"text,omitzero"`
	Shards  *shardsState `json:"shards,omitempty"`
	// FailedShards has, by index, what the last attempt at each shard has left for the next.
	FailedShards map[int]arweave.Attempt `json:"failed_shards,omitempty"`
}

// check is a slice while it runs.
type check struct {
	checkState
	artifacts *Artifacts
	slice     Slice
	meter     *arweave.Slice
	// shardEnded is set once a shard has passed or failed in this slice.
	shardEnded bool
}

func (a *Artifacts) newCheck(slice Slice) *check {
	c := &check{artifacts: a, slice: slice, meter: &arweave.Slice{Bounds: slice.Bounds}}
	rules := strconv.Itoa(lineage.RulesVersion) + " " + slice.Mapping.ID()
	if slice.State == nil || json.Unmarshal(slice.State, &c.checkState) != nil || c.Rules != rules {
		c.checkState = checkState{Rules: rules}
	}
	return c
}

func (c *check) startOver() { c.checkState = checkState{Rules: c.Rules} }

// run goes through the stages until one gives evidence. The gateways are asked under bounded, and the store under ctx.
func (c *check) run(ctx, bounded context.Context) (lineage.ArtifactEvidence, error) {
	if c.slice.OnlyAwaitsArchive() {
		c.checkState = checkState{Rules: c.Rules, Stage: stageConfirmation, Own: arweave.Result{Evidence: *c.slice.Prior}}
	}
	for {
		var evidence *lineage.ArtifactEvidence
		var err error
		switch c.Stage {
		case stageDigest, stageSecondPass:
			evidence, err = c.sniff(ctx, bounded)
		case stageText:
			evidence, err = c.fetchText(ctx, bounded)
		case stageParse:
			evidence, err = c.parse(ctx, bounded)
		case stageConfirmation:
			evidence, err = c.confirm(bounded)
		case stageShards:
			evidence, err = c.checkShards(ctx, bounded)
		default:
			c.startOver() // A later release has saved it.
		}
		if err != nil {
			return lineage.ArtifactEvidence{}, err
		}
		if evidence != nil {
			return *evidence, nil
		}
		c.meter.Advance()
	}
}

// fetch goes on with the download of the artifact itself. It returns evidence if that has ended without the digest.
func (c *check) fetch(bounded context.Context, sink arweave.Sink) (*lineage.ArtifactEvidence, error) {
	gateways := c.artifacts.gateways
	upload := arweave.Upload{Artifact: c.slice.Artifact, Limit: gateways.MaxSize(), Sink: sink, AskAgain: c.slice.AskAgain}
	if c.Stage == stageText {
		upload.Limit = c.Own.Evidence.Size // A gateway must not fill the store with a longer body.
	}
	result, err := gateways.Continue(bounded, &c.Attempt, upload, c.meter)
	switch {
	case err != nil:
		return nil, err
	case c.Stage == stageText && result.Evidence.Outcome == lineage.ArtifactTooLarge:
		result.Evidence.Outcome, result.Evidence.Detail = lineage.ArtifactInconclusive, "it was served longer the second time"
		return &result.Evidence, nil
	case result.Evidence.Outcome != lineage.ArtifactVerified:
		return &result.Evidence, nil
	}
	c.Own = result
	return nil, nil
}

func (c *check) sniff(ctx, bounded context.Context) (*lineage.ArtifactEvidence, error) {
	sniffer := manifest.NewSniffer(c.slice.Mapping)
	if c.Stage == stageSecondPass && sniffer.UnmarshalBinary(c.Sniffer) != nil {
		c.startOver()
		return nil, nil //nolint:nilerr // A saved state that cannot be read only costs the first pass again.
	}
	if evidence, err := c.fetch(bounded, sniffer); evidence != nil || err != nil {
		return evidence, err
	}
	contents, next := sniffer.Finish()
	switch next {
	case manifest.NeedsText:
		c.Stage = stageText
		return nil, nil
	case manifest.NeedsSecondPass:
		var err error
		c.Stage = stageSecondPass
		c.Sniffer, err = sniffer.MarshalBinary()
		return nil, err
	default:
		return c.follow(ctx, bounded, contents)
	}
}

func (c *check) fetchText(ctx, bounded context.Context) (*lineage.ArtifactEvidence, error) {
	text := &spool{ctx: ctx, parts: c.slice.Store}
	evidence, err := c.fetch(bounded, text)
	if text.err != nil {
		return nil, fmt.Errorf("keep a manifest's text: %w", text.err)
	}
	if evidence == nil && err == nil {
		c.Stage, c.Text = stageParse, text.spoolState
	}
	return evidence, err
}

func (c *check) parse(ctx, bounded context.Context) (*lineage.ArtifactEvidence, error) {
	size := min(c.Own.Evidence.Size, parsingMemory)
	if err := c.artifacts.parsing.Acquire(bounded, size); err != nil {
		return nil, err
	}
	defer c.artifacts.parsing.Release(size)
	text := spool{ctx: ctx, parts: c.slice.Store, spoolState: c.Text}
	data, err := text.read(size)
	if err != nil {
		return nil, err
	}
	return c.follow(ctx, bounded, manifest.Read(data, c.slice.Mapping))
}

// follow takes what the artifact has turned out to be. It returns evidence if nothing is left to ask.
// After an error the stage is as it was.
func (c *check) follow(ctx, bounded context.Context, contents manifest.Contents) (*lineage.ArtifactEvidence, error) {
	c.Own.Evidence = contents.Describe(c.Own.Evidence)
	if !c.Own.Evidence.HasDigest() {
		return new(c.Own.Evidence), nil
	}
	if contents.Shards != nil {
		if tooLarge, err := c.listShards(ctx, bounded, contents.Shards); tooLarge != nil || err != nil {
			return tooLarge, err
		}
	}
	c.Stage, c.Sniffer, c.Text = stageConfirmation, nil, spoolState{}
	return nil, nil
}

func (c *check) confirm(bounded context.Context) (*lineage.ArtifactEvidence, error) {
	answer, err := c.confirmation(bounded, c.slice.Artifact.ArweaveTxID, c.Own.Bundle)
	if err != nil {
		return nil, err
	}
	c.Own.Evidence.SetConfirmation(answer)
	if c.Shards == nil {
		return new(c.Own.Evidence), nil
	}
	c.Stage = stageShards
	return nil, nil
}

// confirmation does not take the end of a slice for the gateways' silence.
func (c *check) confirmation(bounded context.Context, id, bundle string) (lineage.Confirmation, error) {
	answer := c.artifacts.gateways.Confirmation(bounded, id, bundle)
	if answer == lineage.Confirmed {
		return answer, nil
	}
	return answer, bounded.Err()
}

// endAttempt keeps what spares the next attempt work, and reports whether there is any such thing.
func (c *check) endAttempt(evidence lineage.ArtifactEvidence) (worthSaving bool) {
	if evidence.HasDigest() || evidence.Outcome.Fails() {
		return false
	}
	if c.Attempt.IsZero() {
		c.checkState = checkState{Rules: c.Rules, FailedShards: c.FailedShards}
		return len(c.FailedShards) > 0
	}
	return true
}

// progress also returns SliceResult.Lacking.
func (c *check) progress() (progress lineage.DownloadProgress, lacking float64) {
	if c.Shards != nil {
		return c.shardProgress()
	}
	size, length := c.Attempt.Progress()
	if c.Stage == stageParse || c.Stage == stageConfirmation {
		size, length = c.Own.Evidence.Size, c.Own.Evidence.Size
	}
	progress.Bytes = size
	if length >= 0 {
		progress.TotalBytes = &length
	}
	return progress, lackingOf(&c.Attempt)
}

func lackingOf(attempt *arweave.Attempt) float64 {
	switch size, length := attempt.Progress(); {
	case size == 0:
		return 0
	case length < 0:
		return math.Inf(1)
	default:
		return float64(length - size)
	}
}
