package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAMisplacedSecretIsNeverRepeated(t *testing.T) {
	t.Chdir(t.TempDir())
	const secret = "c0ffee"
	misplaced := []string{
		"https://c0ffee:c0ffee@127.0.0.1:1/c0ffee?key=c0ffee", "postgres:/user:c0ffee@127.0.0.1:1/db", "user:c0ffee@127.0.0.1:1/db",
		"password=c0ffee", "0x" + strings.Repeat(secret, 11)[:64],
	}
	refuse := func(args ...string) {
		t.Helper()
		var output strings.Builder
		code := conclude(execute(t.Context(), append([]string{"arcv-indexer"}, args...), &output, &output), &output)
		if code == 0 || strings.Contains(output.String(), secret) {
			t.Errorf("%q: exit status %d\n%s", args, code, &output)
		}
	}
	file := filepath.Join(t.TempDir(), "arcv.toml")
	for i, value := range misplaced {
		refuse(value)
		refuse("help", value)
		refuse("--rpc="+value, "sync")
		for _, slip := range []string{"", "-", "--rcp=", "---rpc=", "--rpc:", "--rpc ", "--json="} {
			refuse("sync", slip+value)
		}
		for _, line := range []string{"rpc = %", "api-token = c0ffee", `"%" = 1`, `["%"]`, "%", `registry = "%"`, `rpc = "%`} {
			if err := os.WriteFile(file, []byte(strings.ReplaceAll(line, "%", value)), 0o600); err != nil {
				t.Fatal(err)
			}
			refuse("sync", "--config", file)
		}
		refuse("preflight", "--sender", value)
		if isKey := i == len(misplaced)-1; isKey {
			// It could be a digest, or the name of a file.
			continue
		}
		refuse("show", value)
		refuse("migrate", "--db", strings.Replace(value, "https", "mysql", 1))
		for _, option := range options(indexingOptions, []anyOption{configOption}) {
			refuse("sync", "--"+option.spec().name+"="+value)
		}
	}
}
