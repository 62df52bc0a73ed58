package main_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/arcv-indexer/arcv-indexer/anvil/gateway"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// listing uploads a shard, and puts its id and digest into a manifest's text.
func listing(w *world.World, text, shard string) string {
	id, digest := w.Upload(shard)
	return strings.NewReplacer("$ID", id, "$HEX", digest.Hex()[2:]).Replace(text)
}

// wantAnswer looks on stdout, where an answer is whatever its exit status.
func wantAnswer(t *testing.T, result world.Result, exit int, phrase string) {
	t.Helper()
	if said := result.Want(exit).Stdout; !strings.Contains(said, phrase) {
		t.Errorf("the answer lacks %q: %s", phrase, said)
	}
}

const batchManifest = `{"schema":"batch/2","parts":[{"tx":"ar://$ID","source":"` +
	`e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855","digest":"sha256:$HEX"}]}`

func batchFlags(digestKey string) []string {
	return strings.Fields("--manifest-format batch/2 --manifest-field format=schema --manifest-field shards=parts " +
		"--manifest-field arweaveTxId=tx --manifest-field sha256=" + digestKey)
}

func TestChangingTheMappingChecksWhatItBearsOnAgain(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{})
	const unrelated = `{"station":"Dover","level":4.13}`
	batch := w.SubmitAndPay(listing(w, batchManifest, "tides"))
	elsewhere := w.SubmitAndPay(`{"schema":"batch/2","parts":[{"name":"winds","tx":"https://a.test/winds"}]}`)
	plain := w.SubmitAndPay(unrelated)
	sync := func(flags ...string) world.Result {
		t.Helper()
		defer w.WantConsistent()
		return w.CLI(append([]string{"sync"}, flags...)...).Want(3)
	}

	sync()
	w.WantStatus(elsewhere, lineage.StatusFinal)
	finding := w.WantFindings(lineage.FindingManifestUnsupported)[0]
	if !strings.Contains(finding.Detail, "--manifest-field shards=parts") {
		t.Errorf("the finding says %q", finding.Detail)
	}

	if logged := sync(batchFlags("source")...).Stderr; !strings.Contains(logged, "has changed the ledger's formats") {
		t.Errorf("the log does not tell of the change:\n%s", logged)
	}
	w.WantHeldBack(batch, lineage.StatusDisputed, lineage.Reason(lineage.FindingArtifactMismatch))
	held := w.WantHeldBack(elsewhere, lineage.StatusVerifying, lineage.ReasonManifestUnsupported)
	if !strings.Contains(held.Checks.Artifact.Detail, `"winds"`) {
		t.Errorf("the entry is not named: %s", held.Checks.Artifact.Detail)
	}

	sync(batchFlags("digest")...)
	w.WantStatus(batch, lineage.StatusFinal)
	downloads := w.Gateway.Downloads(gateway.All)
	sync()
	w.WantStatus(batch, lineage.StatusFinal)
	if again := w.Gateway.Downloads(gateway.All) - downloads; again != 0 {
		t.Errorf("a sync with no flags made %d downloads", again)
	}

	sync("--manifest-format", "arcv-manifest")
	w.WantHeldBack(batch, lineage.StatusVerifying, lineage.ReasonManifestUnsupported)
	w.WantStatus(elsewhere, lineage.StatusFinal)
	w.WantStatus(plain, lineage.StatusFinal)
	if downloads := w.Gateway.Downloads(gateway.ID([]byte(unrelated))); downloads != 1 {
		t.Errorf("a file that no mapping bears on was downloaded %d times", downloads)
	}
}

func TestCommandsThatOnlyAskReadByTheFlagsOrElseTheLedger(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{})
	folder, manifest := t.TempDir(), listing(w, batchManifest, "tides")
	saveFile(t, folder, gateway.ID([]byte("tides")), "tides")
	file, submission := saveFile(t, folder, "batch.json", manifest), uploaded(w, manifest)
	ask := func(want lineage.Answer, flags ...string) {
		t.Helper()
		w.CLI(append([]string{"verify", file, "--sha256", submission.DataSHA256.Hex()}, flags...)...).Want(exitOfAnswer[want])
		if forecast, _ := runPreflight(t, w, submission, flags...); forecast.Answer != want {
			t.Errorf("%v: preflight says %+v", flags, forecast)
		}
	}
	ask(lineage.Unknown)
	ask(lineage.Yes, batchFlags("digest")...)
	w.CLI(append([]string{"sync"}, batchFlags("digest")...)...).Want(0)
	ask(lineage.Yes)
	ask(lineage.No, batchFlags("source")...)

	id := w.SubmitArtifact(submission.ArweaveTxID, submission.DataSHA256)
	w.Sync()
	w.CLI("payable", fmt.Sprint(id)).Want(0)
	wantAnswer(t, w.CLI("payable", fmt.Sprint(id), "--manifest-format", "arcv-manifest"), 1, "not checked")
	wantDiagnosis(t, w.Indexer, map[string]string{"artifact format ok": "1 shard"})
}

func verifyArguments(t *testing.T, folder, manifest string) []string {
	t.Helper()
	digest := fmt.Sprintf("%x", sha256.Sum256([]byte(manifest)))
	return []string{"verify", saveFile(t, folder, "manifest.json", manifest), "--sha256", digest}
}

func TestTheManualsMappings(t *testing.T) {
	t.Parallel()
	manual := string(world.Must(os.ReadFile("../../docs/artifacts.md"))(t))
	const tides = "06:12,high\n"
	fill := strings.NewReplacer("$ID", gateway.ID([]byte(tides)), "$HEX", fmt.Sprintf("%x", sha256.Sum256([]byte(tides)))).Replace
	const (
		fileObject = `{"@type":"cr:FileObject","@id":"tides.csv","contentSize":"9 kB",` +
			`"contentUrl":"https://arweave.net/$ID","sha256":"$HEX"}`
		croissant = `{"@context":{"conformsTo":"dct:conformsTo","format":"cr:format"},"@type":"sc:Dataset","version":"1.0.0",`
		resource  = `{"name":"tides.csv","path":"https://arweave.net/$ID","format":"csv","hash":"sha256:$HEX","bytes":11}`
	)
	withMD5 := strings.Replace(resource, "sha256:$HEX", strings.Repeat("a", 32), 1)
	var joined []string
	for _, c := range []struct {
		format, manifest string
		exit             int
		phrase           string
	}{
		{"Croissant", croissant + `"conformsTo":"http://mlcommons.org/croissant/1.0","distribution":[` + fileObject + `]}`,
			0, "every shard"},
		{"Croissant", croissant + `"dct:conformsTo":["http://mlcommons.org/croissant/1.1"],"distribution":[` + fileObject +
			`,{"@type":"cr:FileSet","@id":"images","includes":"*.jpg"}]}`, 1, `shard 2 of 2 ("images")`},
		{"Data Package", `{"$schema":"https://datapackage.org/profiles/2.0/datapackage.json","resources":[` + resource + `]}`,
			0, "every shard"},
		{"Data Package", `{"profile":"data-package","resources":[` + withMD5 + `]}`, 1, `("tides.csv"): its digest`},
	} {
		settings := regexp.MustCompile("(?s)```toml\n# " + c.format + "\n(.*?)```").FindStringSubmatch(manual)[1]
		folder, manifest := t.TempDir(), fill(c.manifest)
		saveFile(t, folder, "tides.csv", tides)
		verify := verifyArguments(t, folder, manifest)
		config := saveFile(t, folder, "arcv.toml", settings)
		wantAnswer(t, world.Start(t, nil, append(verify, "--config", config)...).Wait(), c.exit, c.phrase)

		// By the last case, these are the lists of both formats.
		for _, quoted := range regexp.MustCompile(`"(.*?)"`).FindAllStringSubmatch(settings, -1) {
			flag := "--manifest-format"
			if strings.Contains(quoted[1], "=") {
				flag = "--manifest-field"
			}
			joined = append(joined, flag, quoted[1])
		}
		wantAnswer(t, world.Start(t, nil, slices.Concat(verify, joined)...).Wait(), c.exit, c.phrase)
	}
}

func TestMistakesInAMapping(t *testing.T) {
	t.Parallel()
	verify := verifyArguments(t, t.TempDir(), `{"format":"Batch 2"}`)
	for phrase, flags := range map[string][]string{
		"add --manifest-format NAME": {"--manifest-field", "shards=parts"},
		"cannot be changed":          {"--manifest-format", "arcv-manifest", "--manifest-field", "shards=parts"},
		"OURS is one of":             {"--manifest-format", "batch/2", "--manifest-field", "parts=shards"},
		"a format's name must be":    {"--manifest-format", ""},
	} {
		world.Start(t, nil, slices.Concat(verify, flags)...).Wait().Want(2, phrase)
	}
	withSpace := map[string]string{"ARCV_MANIFEST_FORMAT": "none, Batch 2"}
	wantAnswer(t, world.Start(t, withSpace, verify...).Wait(), 1, "--manifest-field shards=KEY")
}
