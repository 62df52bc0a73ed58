package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestABIValuesNameFilesAndBlocks(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"v1.json", "v2.json", "my abi.json", "a,b.json", "v@2", "me@home.json"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte("event A()"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for value, want := range map[string]string{
		"/my abi.json":                           "[my abi.json 0]",
		"/a,b.json":                              "[a,b.json 0]",
		"/v@2":                                   "[v@2 0]",
		"/v@2@30":                                "[v@2 30]",
		"/me@home.json":                          "[me@home.json 0]",
		"/v1.json,/v2.json@1_200":                "[v1.json 0][v2.json 1200]",
		"/my abi.json, /a,b.json@0x10, /v1.json": "[my abi.json 0][a,b.json 16][v1.json 0]",
		"/v1.json /my abi.json@5":                "[v1.json 0][my abi.json 5]",
		"/v1.json@4:/v2.json@5":                  "[v1.json 4][v2.json 5]",
		"/v1.json,/v3.json":                      "v3.json: no such file",
		"/no such.json@5":                        "no such.json: no such file",
		"/v1.json@soon":                          `the block in FILE@BLOCK: "soon" is not a whole number`,
	} {
		got := ""
		for _, item := range splitLists(abiOption.spec(), strings.ReplaceAll(value, "/", dir+"/")) {
			if file, err := parseABIFile(strings.TrimSpace(item)); err != nil {
				got += err.Error()
			} else {
				got += fmt.Sprintf("[%s %d]", filepath.Base(file.Path), file.FromBlock)
			}
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", value, got, want)
		}
	}
}
