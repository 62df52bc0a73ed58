package main_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/arcv-indexer/arcv-indexer/anvil/gateway"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

var checksumList = fmt.Sprintf("%x  tides.csv\n", sha256.Sum256([]byte("tides")))

func TestEveryCommandJudgesListsAndBrokenManifestsAlike(t *testing.T) {
	t.Parallel()
	_, manifest := gateway.New().PutManifest([]byte("never uploaded"))
	for reason, c := range map[string]struct {
		content         string
		usual, withNone lineage.Answer
	}{
		"manifest_unsupported": {checksumList, lineage.Unknown, lineage.Yes},
		"manifest_invalid":     {"// batch 7\n" + string(manifest), lineage.No, lineage.No},
	} {
		t.Run(reason, func(t *testing.T) {
			t.Parallel()
			w := world.New(t, world.Options{})
			arweaveID, digest := w.Upload(c.content)
			file := filepath.Join(t.TempDir(), "artifact")
			w.Do(os.WriteFile(file, []byte(c.content), 0o600))
			ask := func(arguments ...string) {
				t.Helper()
				w.CLI(arguments...).Want(exitOfAnswer[c.usual])
				w.CLI(append(arguments, "--manifest-format", "none")...).Want(exitOfAnswer[c.withNone])
			}
			ask("verify", file, "--sha256", digest.Hex())
			ask("preflight", "--bounty", "1", "--contributor", w.Contributor.Hex(), "--arweave-id", arweaveID, "--file", file)
			id := w.SubmitArtifact(arweaveID, digest)
			ask("payable", fmt.Sprint(id))
			wantDiagnosis(t, w.Indexer, map[string]string{"artifact format warn": reason, "artifact archived ok": ""})
			w.Sync()
			ask("payable", fmt.Sprint(id))
			wantPayability(t, startPayable(w, id).Wait(), c.usual, reason)
		})
	}
}

func TestPayableFollowsTheLedgersFormatAndWaivers(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{})
	id := w.SubmitArtifact(w.Upload(checksumList))
	w.CLI("sync", "--manifest-format", "none").Want(0)
	wantPayability(t, startPayable(w, id).Wait(), lineage.Yes, "")
	wantDiagnosis(t, w.Indexer, map[string]string{"artifact format ok": "plain file"}, "--manifest-format", "none")

	w.CLI("sync", "--manifest-format", "arcv-manifest").Want(3)
	wantPayability(t, startPayable(w, id).Wait(), lineage.Unknown, "manifest_unsupported")
	finding := w.WantFindings(lineage.FindingManifestUnsupported)[0]
	w.CLI("acknowledge", fmt.Sprint(finding.ID), "--waive", "--reason", "fetched them all", "--by", "operations").Want(0)
	w.CLI("payable", fmt.Sprint(id)).Want(0, "which operations waived: fetched them all")
}

// Webhooks are sent from the change feed, so a feed that stands still sends none.
func TestASyncThatOmitsASettingChangesNothing(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		flags []string
		exit  int
	}{
		"--manifest-format":  {nil, 0},
		"--require-archived": {[]string{"--require-archived"}, 2},
		"--no-inclusion":     {[]string{"--no-inclusion"}, 2},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := world.New(t, world.Options{})
			id := w.SubmitArtifact(w.Upload(checksumList))
			w.Pay(id)
			usual := append([]string{"sync", "--manifest-format", "none", "--stalled-after", "72h"}, c.flags...)
			w.CLI(usual...).Want(0, "1 final")
			before := world.Must(w.Ledger().Deployment(t.Context()))(t)

			omitting := w.CLI("sync").Want(c.exit)
			if c.exit != 0 {
				omitting.Want(c.exit, name, "--rescope")
			}
			after := world.Must(w.Ledger().Deployment(t.Context()))(t)
			if after.FeedPosition != before.FeedPosition || !reflect.DeepEqual(after.Rules, before.Rules) {
				t.Errorf("the ledger went from %+v to %+v", before, after)
			}
			w.WantStatus(id, lineage.StatusFinal)
		})
	}
}

func TestASyncThatChangesAStoredSettingSaysSo(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{})
	w.Pay(w.SubmitArtifact(w.Upload(checksumList)))
	w.CLI("sync", "--manifest-format", "none").Want(0, "1 final")
	wantDiagnosis(t, w.Indexer, map[string]string{"artifact format ok": "plain file"})
	logged := w.CLI("sync", "--manifest-format", "arcv-manifest", "--stalled-after", "72h").Want(3, "0 final").Stderr
	if !strings.Contains(logged, "--manifest-format has changed") || !strings.Contains(logged, "--stalled-after has changed") {
		t.Errorf("the log does not tell of both changes:\n%s", logged)
	}
}

func TestAProofOfAPlainListChecksOnlyUnderThatSetting(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{})
	id := w.SubmitArtifact(w.Upload(checksumList))
	w.Pay(id)
	w.CLI("sync", "--manifest-format", "none").Want(0, "1 final")
	file := filepath.Join(t.TempDir(), "proof.json")
	w.Do(os.WriteFile(file, []byte(w.CLI("proof", "export", fmt.Sprint(id)).Want(0).Stdout), 0o600))
	w.CLI("proof", "check", file, "--gateway", w.Gateway.URL()).Want(1, "checksum list")
	w.CLI("proof", "check", file, "--gateway", w.Gateway.URL(), "--manifest-format", "none").Want(0)
}

func TestPayableDoesNotRelyOnEvidenceOfTheFirstRelease(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{})
	arweaveID := gateway.ID([]byte(checksumList))
	task := lineage.ArtifactTask{Artifact: lineage.Artifact{ArweaveTxID: arweaveID, DataSHA256: sha256.Sum256([]byte(checksumList))}}
	id := w.SubmitArtifact(arweaveID, task.Artifact.DataSHA256)
	w.Sync()
	w.Update(func(tx *ledger.Tx) error {
		tx.PublishArtifact(lineage.NewUint256(id), task, lineage.ArtifactEvidence{Outcome: lineage.ArtifactVerified, Archived: new(true)})
		return nil
	})
	wantPayability(t, startPayable(w, id).Wait(), lineage.Unknown, "artifact_unavailable")
	w.Upload(checksumList)
	wantPayability(t, startPayable(w, id).Wait(), lineage.Unknown, "manifest_unsupported")
}

func TestDoctorSaysWhetherAnUploadCanBeConfirmed(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{})
	w.Submit("tides")
	for phrase, fault := range map[string]gateway.Fault{
		"has not confirmed it":   {Unconfirmed: true},
		"no gateway could say":   {Status: gateway.ServerError},
		"without being archived": gateway.FileServer,
	} {
		w.Gateway.SetFault(gateway.All, fault)
		wantDiagnosis(t, w.Indexer, map[string]string{"artifact archived warn": phrase})
	}
	w.Gateway.SetFault(gateway.All, gateway.FileServer)
	wantDiagnosis(t, w.Indexer, map[string]string{"artifact archived fail": "nothing becomes final"}, "--require-archived")
}
