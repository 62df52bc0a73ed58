package verifier

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/arcv-indexer/arcv-indexer/anvil/gateway"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier/arweave"
)

func TestOnlyLargeManifestsWaitForMemory(t *testing.T) {
	g := gateway.New()
	a := artifactsFrom(t, arweave.Config{}, g)
	put := func(text string) lineage.Artifact { return commitment(g.Put([]byte(text)), []byte(text)) }
	_, small := g.PutManifest(tideTable)
	padding := `{"a":"` + strings.Repeat("x", 1<<20) + `",`
	large := put(padding + string(small[1:]))

	if !a.memory.TryAcquire(manifestMemory) {
		t.Fatal("the memory is not free at the start")
	}
	wantArtifact(t, a, put(string(small)), nil, lineage.ArtifactVerified, "manifest and")
	wantArtifact(t, a, put(padding+`"b":1}`), nil, lineage.ArtifactVerified, "plain file")

	// wait starts a check, and returns once it is queued, which makes even a request for nothing fail.
	wait := func(ctx context.Context) <-chan error {
		done := make(chan error, 1)
		go func() {
			evidence, err := a.Check(ctx, large, nil)
			if err == nil && evidence.Shards != 1 {
				err = errors.New(evidence.Detail)
			}
			done <- err
		}()
		for a.memory.TryAcquire(0) {
			select {
			case err := <-done:
				t.Fatalf("a large manifest did not wait: %v", err)
			case <-time.After(time.Millisecond):
			}
		}
		return done
	}
	ctx, cancel := context.WithCancel(t.Context())
	done := wait(ctx)
	cancel()
	if err := <-done; !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled wait gives %v", err)
	}
	done = wait(t.Context())
	a.memory.Release(manifestMemory)
	if err := <-done; err != nil {
		t.Error(err)
	}
	if !a.memory.TryAcquire(manifestMemory) {
		t.Error("memory was not given back")
	}
}
