package main

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func eachCommand(prefix string, all []*command, visit func(path string, c *command)) {
	for _, c := range all {
		if eachCommand(prefix+c.name+" ", c.subcommands, visit); c.run != nil {
			visit(prefix+c.name, c)
		}
	}
}

func TestTheManualNamesEveryCommandAndFlag(t *testing.T) {
	pages, err := filepath.Glob("../../docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	var manual []byte
	for _, page := range pages {
		content, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		manual = append(manual, content...)
	}
	eachCommand("", commands, func(path string, c *command) {
		if !regexp.MustCompile("(`|arcv-indexer )" + path + "[` \n]").Match(manual) {
			t.Errorf("no page names the command %s", path)
		}
		for _, option := range c.allOptions() {
			if name := option.spec().name; !regexp.MustCompile("--" + name + `[^\w-]`).Match(manual) {
				t.Errorf("no page names --%s, of %s", name, path)
			}
		}
	})
}

func TestEveryCommandHasHelpWithExamplesThatUseItsFlags(t *testing.T) {
	flag := regexp.MustCompile(` (--[\w-]+)`)
	eachCommand("", commands, func(path string, c *command) {
		var overview, help strings.Builder
		err := errors.Join(
			execute(t.Context(), strings.Fields("arcv-indexer "+strings.TrimSuffix(path, c.name)+" --help"), &overview, io.Discard),
			execute(t.Context(), strings.Fields("arcv-indexer help "+path), &help, io.Discard))
		if !strings.Contains(overview.String(), c.summary) {
			t.Errorf("%s is not listed in:\n%s", path, &overview)
		}
		if _, examples, _ := strings.Cut(help.String(), "Examples:"); err != nil || !strings.Contains(examples, "arcv-indexer "+path) {
			t.Errorf("the help of %s has no example (%v):\n%s", path, err, &help)
		}
		for _, example := range c.examples {
			own, _, _ := strings.Cut(example, " | ")
			for _, used := range flag.FindAllStringSubmatch(own, -1) {
				if strings.HasPrefix(example, path) && c.flagNamed(used[1]) == nil {
					t.Errorf("%s has no %s, which its example uses", path, used[1])
				}
			}
		}
		for _, option := range c.allOptions() {
			if spec := option.spec(); !strings.Contains(help.String(), strings.TrimSpace("--"+spec.name+" "+spec.placeholder)) {
				t.Errorf("the help of %s lacks --%s %s", path, spec.name, spec.placeholder)
			}
		}
	})
}
