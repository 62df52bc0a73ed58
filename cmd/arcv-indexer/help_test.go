package main

import (
	"errors"
	"io"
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
