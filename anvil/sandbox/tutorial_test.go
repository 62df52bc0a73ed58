package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/arcv-indexer/arcv-indexer/anvil/tools"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
)

// step is a command of the tutorial, with the output that the page shows for it.
type step struct{ command, output string }

var consoleBlock = regexp.MustCompile("(?s)```console\n(.*?)```")

func stepsOf(page string) (steps []step) {
	for _, block := range consoleBlock.FindAllStringSubmatch(page, -1) {
		for line := range strings.Lines(block[1]) {
			command, isCommand := strings.CutPrefix(line, "$ ")
			if isCommand {
				steps = append(steps, step{command: command})
				continue
			}
			last := &steps[len(steps)-1]
			if strings.HasSuffix(last.command, "\\\n") {
				last.command += line
			} else {
				last.output += line
			}
		}
	}
	return steps
}

// patternOf matches the whole of an output. A line of … stands for any lines, and a … within a line for the rest of a word.
func patternOf(shown string) *regexp.Regexp {
	var pattern strings.Builder
	for line := range strings.Lines(shown) {
		if line == "…\n" {
			pattern.WriteString(`(?:.*\n)*`)
		} else {
			pattern.WriteString(strings.ReplaceAll(regexp.QuoteMeta(line), "…", `\S*`))
		}
	}
	return regexp.MustCompile(`\A` + pattern.String() + `\z`)
}

// The commands run in one shell, as the reader's do, with only the sandbox's ports changed.
func TestTheTutorialShowsWhatItsCommandsPrint(t *testing.T) {
	s := world.Must(open(0, 0))(t)
	defer s.close()
	page := string(world.Must(os.ReadFile("../../docs/tutorial.md"))(t))
	page = strings.NewReplacer("http://127.0.0.1:8545", s.node.HTTP, "http://127.0.0.1:1984", s.gateway.URL()).Replace(page)
	steps := stepsOf(page)
	if len(steps) == 0 {
		t.Fatal("the tutorial has no commands")
	}

	clone, outputs := cloneWithPrograms(t), t.TempDir()
	var script strings.Builder
	for i, step := range steps {
		fmt.Fprintf(&script, "{ %s} > '%s/%d' 2>&1\n", step.command, outputs, i)
	}
	shell := exec.CommandContext(t.Context(), "bash", "-c", script.String())
	shell.Dir = clone
	shell.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + clone, "TMPDIR=" + t.TempDir()}
	if said, err := shell.CombinedOutput(); err != nil {
		t.Errorf("the shell failed: %v\n%s", err, said)
	}
	for i, step := range steps {
		got := world.Must(os.ReadFile(filepath.Join(outputs, fmt.Sprint(i))))(t)
		if !patternOf(step.output).Match(got) {
			t.Errorf("$ %sprinted:\n%s\nThe tutorial shows:\n%s", step.command, got, step.output)
		}
	}
}

// cloneWithPrograms is a folder with the bin that make sandbox leaves.
func cloneWithPrograms(t *testing.T) string {
	t.Helper()
	clone := t.TempDir()
	bin := filepath.Join(clone, "bin")
	if err := os.Mkdir(bin, 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(world.Must(tools.Binary())(t), filepath.Join(bin, "arcv-indexer")); err != nil {
		t.Fatal(err)
	}
	if err := linkCast(bin); err != nil {
		t.Fatal(err)
	}
	return clone
}
