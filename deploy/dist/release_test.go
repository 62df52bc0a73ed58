package main

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/tools"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
)

const thisTarget = runtime.GOOS + "/" + runtime.GOARCH

// checkout writes a tiny project that links one module and requires another without linking it.
func checkout(t *testing.T) string {
	t.Helper()
	files := fstest.MapFS{}
	for name, content := range map[string]string{
		"go.mod": "module example.com/app\ngo 1.26\nrequire (\n" + goEthereum + " v1.0.0\nexample.com/unused v1.0.0\n)\n" +
			"replace " + goEthereum + " => ./geth\nreplace example.com/unused => ./unused\n",
		"cmd/arcv-indexer/main.go": "package main\nimport _ \"" + goEthereum + "/borrowed\"\n" +
			"var version string\nfunc main() { print(version) }\n",
		"geth/go.mod":            "module " + goEthereum + "\n",
		"geth/COPYING.LESSER":    "terms of the module",
		"geth/borrowed/a.go":     "package borrowed\n",
		"geth/borrowed/LICENSE":  "terms of borrowed code",
		"geth/cmd/utils/a.go":    "package utils\n",
		"geth/cmd/utils/LICENSE": "unlinked terms",
		"unused/go.mod":          "module example.com/unused\n",
		"unused/LICENSE":         "unlinked terms",
		"README.md":              "", "CHANGELOG.md": "", "LICENSE": "", "docs/cli.md": "",
		"deploy/postgres/reader.sql": "", "deploy/docker/.env": "", "deploy/docker/compose.override.yaml": "",
	} {
		files[name] = &fstest.MapFile{Data: []byte(content)}
	}
	root := t.TempDir()
	if err := os.CopyFS(root, files); err != nil {
		t.Fatal(err)
	}
	return root
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestArchiveUnpacksRunsAndCreditsWhatIsLinked(t *testing.T) {
	root, name := checkout(t), "arcv-indexer_v1.2.3_"+runtime.GOOS+"_"+runtime.GOARCH
	if err := release(root, "v1.2.3", []string{thisTarget}); err != nil {
		t.Fatal(err)
	}
	archive := filepath.Join(root, "dist", name+".tar.gz")
	wantSums := fmt.Sprintf("%x  %s.tar.gz\n", sha256.Sum256(must(os.ReadFile(archive))), name)

	unpacked := t.TempDir()
	must(output(exec.Command("tar", "-xzf", archive, "-C", unpacked)))
	dir := filepath.Join(unpacked, name)
	if got := must(exec.Command(filepath.Join(dir, program)).CombinedOutput()); string(got) != "v1.2.3" {
		t.Errorf("the binary's version is %q", got)
	}
	var names []string
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() {
			names = append(names, name)
		}
		return nil
	})
	want := []string{
		"CHANGELOG.md", "LICENSE", "README.md", "THIRD_PARTY_NOTICES.txt", program, "deploy/postgres/reader.sql", "docs/cli.md",
	}
	if diff := cmp.Diff(want, names); diff != "" {
		t.Error(diff)
	}

	notices := must(os.ReadFile(filepath.Join(dir, "THIRD_PARTY_NOTICES.txt")))
	for text, want := range map[string]bool{
		"terms of the module": true, "terms of borrowed code": true,
		"The Go Authors": true, "Combined Work": true, "unlinked terms": false, root: false,
	} {
		if bytes.Contains(notices, []byte(text)) != want {
			t.Errorf("notices hold %q: %t", text, !want)
		}
	}

	if err := release(root, "v1.2.3", []string{thisTarget}); err != nil {
		t.Fatal(err)
	}
	if got := string(must(os.ReadFile(filepath.Join(root, "dist", "SHA256SUMS")))); got != wantSums {
		t.Errorf("a second build's checksums are %q, want %q", got, wantSums)
	}
}

func TestTheRealArchiveSettlesAPaymentFromAnEmptyFolder(t *testing.T) {
	b, unpacked := build{must(tools.Root()), "v1.2.3", runtime.GOOS, runtime.GOARCH}, t.TempDir()
	unpack := exec.Command("tar", "-xzf", "-", "-C", unpacked)
	unpack.Stdin = bytes.NewReader(must(b.archive()))
	must(output(unpack))
	dir := filepath.Join(unpacked, b.name())
	for _, pattern := range shipped {
		if len(must(fs.Glob(os.DirFS(dir), pattern))) == 0 {
			t.Errorf("the archive has no %s", pattern)
		}
	}

	w := world.NewArc(t, world.SQLite, genchain.Config{})
	w.SubmitAndPay("tides.csv")
	empty := t.TempDir()
	run := func(args ...string) string {
		cmd := exec.Command(filepath.Join(dir, program), args...)
		cmd.Dir, cmd.Env = empty, []string{}
		return string(must(output(cmd)))
	}
	run("sync", "--rpc", w.Env["ARCV_RPC"], "--gateway", w.Env["ARCV_GATEWAY"], "--registry", w.Env["ARCV_REGISTRY"])
	if shown := run("show", "1", "--json"); !strings.Contains(shown, `"status":"final"`) {
		t.Error(shown)
	}
	if version := run("version"); !strings.Contains(version, b.version) {
		t.Error(version)
	}
}

func TestReleaseRefuses(t *testing.T) {
	for _, c := range []struct {
		name, version, target, want string
		spoil                       func(root string) error
	}{
		{name: "unknown target", version: "v1", target: "linux", want: "choose from"},
		{name: "unsafe version", version: "v1 -X a=b", target: thisTarget, want: "set VERSION"},
		{"no licence", "v1", thisTarget, "has no licence file", func(root string) error {
			must(0, os.Remove(root+"/geth/COPYING.LESSER"))
			return os.Remove(root + "/geth/borrowed/LICENSE")
		}},
		{"GPL package", "v1", thisTarget, "under the GPL", func(root string) error {
			return os.WriteFile(root+"/cmd/arcv-indexer/gpl.go", []byte("package main\nimport _ \""+goEthereum+"/cmd/utils\"\n"), 0o644)
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			root := checkout(t)
			if c.spoil != nil {
				must(0, c.spoil(root))
			}
			if err := release(root, c.version, []string{c.target}); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
		})
	}
}
