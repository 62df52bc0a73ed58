package advice

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ethereum/go-ethereum/common"
)

// Flags are what a command needs to reach a deployment's ledger, and its node if it uses one.
type Flags struct {
	// Words are quoted for a shell, and hold no secret and no backtick.
	Words []string
	// Needs are the variables that the reader must set, each with what it must hold.
	Needs []string
}

// Commands gives the flags for a command, such as "rewind", on one deployment. A nil one gives none.
type Commands func(command string, chainID uint64, registry common.Address) Flags

// command is how package lineage writes one.
var command = regexp.MustCompile("`(arcv-indexer ([a-z]+)[^`]* --chain-id ([0-9]+) --registry (0x[0-9a-f]{40}))`")

// Complete makes the commands in a next step run as they are printed. It must never be given text from outside.
func (flagsFor Commands) Complete(step string) string {
	if flagsFor == nil {
		return step
	}
	var needs []string
	step = command.ReplaceAllStringFunc(step, func(found string) string {
		parts := command.FindStringSubmatch(found)
		chainID, _ := strconv.ParseUint(parts[3], 10, 64)
		flags := flagsFor(parts[2], chainID, common.HexToAddress(parts[4]))
		for _, need := range flags.Needs {
			if !slices.Contains(needs, need) {
				needs = append(needs, need)
			}
		}
		return "`" + strings.Join(slices.Concat(parts[1:2], flags.Words), " ") + "`"
	})
	if len(needs) > 0 {
		step += " First set " + strings.Join(needs, ", and ") + "."
	}
	return step
}

var plainWord = regexp.MustCompile(`^[\w./:@,+-][\w./:@,+=-]*$`)

// ShellWord quotes a value for a POSIX shell. It reports false for one that would not survive being shown and copied.
func ShellWord(value string) (word string, fits bool) {
	isHidden := func(r rune) bool { return !strconv.IsPrint(r) || r == '\uFFFD' }
	// A page shows two spaces as one, and a backtick ends the command.
	if strings.ContainsFunc(value, isHidden) || strings.Contains(value, "`") || strings.Contains(value, "  ") {
		return "", false
	}
	if plainWord.MatchString(value) {
		return value, true
	}
	return "'" + strings.ReplaceAll(value, "'", `'\''`) + "'", true
}
