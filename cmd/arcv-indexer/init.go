package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/arcv-indexer/arcv-indexer/internal/app"
	"github.com/arcv-indexer/arcv-indexer/internal/doctor"
)

const (
	defaultConfigFile = "arcv.toml"
	// maxDiagnoses is twice the number of settings that the doctor suggests, each of which takes one.
	maxDiagnoses = 12
)

// initOptions are the settings that init takes and writes. A file should not rescope at every start.
func initOptions() []anyOption {
	return slices.DeleteFunc(slices.Clone(indexingOptions), func(o anyOption) bool { return o == rescopeOption })
}

func init() {
	register(&command{
		name: "init", group: groupIndex, summary: "work out a registry's settings, and write them to arcv.toml",
		about: "Reads the contract's logs and state for its field names, status enum, first block, fee, token and upgrades. " +
			"Each guess is marked in the file, and a setting that you give is kept.\n" +
			"--config names the file to write, which must not exist. It ends by running doctor, and exits 3 if a test fails.",
		examples: []string{
			"init " + exampleDeployment + " --abi Registry.json",
			"init " + exampleDeployment + " --abi v1.json --abi v2.json --config registry.toml",
		},
		options: initOptions(), writesConfig: true,
		run: (*invocation).initialize,
	})
}

// initResult is what init prints.
type initResult struct {
	Config  string              `json:"config"`
	Guesses []doctor.Suggestion `json:"guesses"`
	Run     string              `json:"run"`
	Doctor  json.RawMessage     `json:"doctor"`
}

func (inv *invocation) initialize() error {
	file := &newConfigFile{inv: inv, path: cmp.Or(configOption.value(inv), defaultConfigFile)}
	if err := file.checkPath(); err != nil {
		return err
	}
	if err := file.locateRegistry(); err != nil {
		return err
	}
	if err := file.takeSuggestions(); err != nil {
		return err
	}
	if err := file.write(); err != nil {
		return err
	}
	result := initResult{
		Config: file.path, Guesses: append([]doctor.Suggestion{}, file.guesses...),
		Run: "arcv-indexer run --config " + shellWord(file.path),
	}

	// The doctor reads the file as run will.
	doctorCommand := []string{"arcv-indexer", "doctor", "--config=" + file.path}
	if !jsonOption.value(inv) {
		if err := inv.printText(func(w io.Writer) { file.writeSummary(w, result.Run) }); err != nil {
			return err
		}
		return execute(inv.ctx, doctorCommand, inv.stdout, inv.stderr)
	}
	var diagnosis bytes.Buffer
	verdict := execute(inv.ctx, append(doctorCommand, "--json"), &diagnosis, inv.stderr)
	if result.Doctor = diagnosis.Bytes(); len(result.Doctor) == 0 {
		return verdict
	}
	return cmp.Or(inv.print(result, nil), verdict)
}

// locateRegistry adds the ledger, the chain and the first block, unless they were given.
func (f *newConfigFile) locateRegistry() error {
	inv := f.inv
	if dbOption.given(inv) == nil {
		if err := inv.set(dbOption, "the default --db", filepath.Join(filepath.Dir(f.path), app.Defaults().Store.Location)); err != nil {
			return err
		}
	}
	config, err := inv.nodeConfig()
	if err != nil {
		return err
	}
	location, err := app.Locate(inv.ctx, config)
	if err != nil {
		return err
	}
	if config.ChainID == nil {
		if err := inv.set(chainIDOption, "the node's chain ID", strconv.FormatUint(location.ChainID, 10)); err != nil {
			return err
		}
	}
	if config.FromBlock != nil {
		return nil
	}
	if location.FirstBlock == nil {
		f.unknown = append(f.unknown, "from-block: no endpoint keeps the old state that shows when the registry was deployed")
		return nil
	}
	return f.take(doctor.Suggestion{
		Flag: fromBlockOption.name, Values: []string{strconv.FormatUint(*location.FirstBlock, 10)},
		Evidence: "the registry has code from this block on",
	})
}

// takeSuggestions asks the doctor until it has nothing new. It takes one suggestion at a time, since each changes what later tests see.
func (f *newConfigFile) takeSuggestions() error {
	for range maxDiagnoses {
		config, err := f.inv.nodeConfig()
		if err != nil {
			return err
		}
		examination := config.Doctor()
		examination.OnlyContract = true
		diagnosis, err := doctor.Diagnose(f.inv.ctx, examination)
		if err != nil {
			return err
		}
		next := slices.IndexFunc(diagnosis.Suggestions, f.mayTake)
		if next < 0 {
			f.noteSkipped(diagnosis.Checks)
			break
		}
		if err := f.take(diagnosis.Suggestions[next]); err != nil {
			return err
		}
	}
	return nil
}

// mayTake is false of a suggestion that changes nothing, or replaces what the user gave. Those for the two lists only add to it.
func (f *newConfigFile) mayTake(s doctor.Suggestion) bool {
	option := initOption(s.Flag)
	present := f.inv.texts[option]
	isUsers := len(present) > 0 && f.guess(s.Flag) == nil
	onlyAdds := option == abiOption || option == abiFieldOption
	return !slices.Equal(present, splitValues(option, s)) && (!isUsers || onlyAdds)
}

func (f *newConfigFile) take(s doctor.Suggestion) error {
	f.guesses = slices.DeleteFunc(f.guesses, func(earlier doctor.Suggestion) bool { return earlier.Flag == s.Flag })
	f.guesses = append(f.guesses, s)
	option := initOption(s.Flag)
	return f.inv.set(option, "the guess for --"+s.Flag, splitValues(option, s)...)
}

// guess is nil for a setting that was not guessed.
func (f *newConfigFile) guess(name string) *doctor.Suggestion {
	if i := slices.IndexFunc(f.guesses, func(s doctor.Suggestion) bool { return s.Flag == name }); i >= 0 {
		return &f.guesses[i]
	}
	return nil
}

// noteSkipped keeps the tests of the contract that had nothing to go on, as on a registry with no payment yet.
func (f *newConfigFile) noteSkipped(checks []doctor.Observation) {
	for _, check := range checks {
		if check.Result == doctor.GradeSkipped && (check.Subject == "contract" || check.Subject == "abi") {
			f.unknown = append(f.unknown, check.Name+": "+check.Detail)
		}
	}
}

// initOption finds an option by the name that the doctor gives it. The doctor knows only those of indexing.
func initOption(name string) anyOption {
	return indexingOptions[slices.IndexFunc(indexingOptions, func(o anyOption) bool { return o.spec().name == name })]
}

// splitValues reads a suggestion's values as the command line would.
func splitValues(option anyOption, s doctor.Suggestion) []string {
	if option.spec().repeatable {
		return splitLists(option.spec(), s.Values...)
	}
	return s.Values
}

func (f *newConfigFile) writeSummary(w io.Writer, runCommand string) {
	fmt.Fprintf(w, "Wrote %s.\n", f.path)
	for _, guess := range f.guesses {
		fmt.Fprintf(w, "  Guessed %s: %s.\n", guess.Flag, guess.Evidence)
		if spec := initOption(guess.Flag).spec(); spec.fromVariable() != "" {
			fmt.Fprintf(w, "  Unset %s, which would override it.\n", spec.variable())
		}
	}
	if len(f.unknown) > 0 {
		fmt.Fprintln(w, "  Some settings could not be tried yet. The file lists them.")
	}
	fmt.Fprintf(w, "\nCheck the guesses, and start with:\n\n  %s\n\n", runCommand)
}

var plainWord = regexp.MustCompile(`^[\w./@%+=:,-]+$`)

// shellWord quotes a word for a POSIX shell, if it needs that.
func shellWord(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
