package main

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/internal/advice"
	"github.com/arcv-indexer/arcv-indexer/internal/app"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// audience is who reads a printed command.
type audience int

const (
	// outsiders learn no path, host or name. A variable stands for each.
	outsiders audience = iota
	// insiders are at this machine, or hold the API's token. They see every value but secrets.
	insiders
)

// commandsFor completes printed commands with this process's own settings.
func (inv *invocation) commandsFor(readers audience) advice.Commands {
	return func(command string, chainID uint64, registry common.Address) advice.Flags {
		line := &commandLine{inv: inv, readers: readers}
		line.write(command, chainID, registry)
		return line.Flags
	}
}

// commandLine is the flags of a printed command, in the making.
type commandLine struct {
	advice.Flags
	inv     *invocation
	readers audience
	// hasConfig is set if it names the config file, whose settings it then need not repeat.
	hasConfig bool
}

func (l *commandLine) write(command string, chainID uint64, registry common.Address) {
	// One server shows every deployment, and its node and contract are those of only one.
	ownNode := l.inv.isFor(l.inv.flagOrElse, chainID, registry)
	l.hasConfig = l.inv.file != nil && canBeReadAgain(l.inv.file.path) && l.inv.isFor(l.inv.inFile, chainID, registry)
	if l.hasConfig {
		l.add(configOption.spec(), absolute(l.inv.file.path))
	}
	l.addDatabase()

	// Given a node, rescan and reverify also sync, which must be under the service's settings.
	configHasNode := l.hasConfig && len(l.inv.inFile(rpcOption.spec()))+len(l.inv.inFile(networkOption.spec())) > 0
	syncs := configHasNode && (command == "rescan" || command == "reverify")
	if command != "doctor" && !syncs {
		return
	}
	knowsNode := len(l.inv.flagOrElse(rpcOption.spec()))+len(l.inv.flagOrElse(networkOption.spec())) > 0
	switch {
	case ownNode && knowsNode:
		l.addIndexingSettings()
	case !configHasNode:
		l.Words = append(l.Words, `--rpc "$ARCV_RPC"`)
		l.Needs = append(l.Needs, "ARCV_RPC and the other ARCV_ variables to the settings that index this deployment")
	}
}

// canBeReadAgain is false of a pipe, and of a name that means something else to another process.
func canBeReadAgain(path string) bool {
	info, err := os.Stat(path)
	isOwn := strings.HasPrefix(path, "/dev/std") || strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/proc/")
	return err == nil && info.Mode().IsRegular() && !isOwn
}

func (inv *invocation) inFile(spec *optionSpec) []string { return inv.file.lookUp(spec) }

// flagOrElse finds a setting wherever it was given, also one that the running command does not take.
func (inv *invocation) flagOrElse(spec *optionSpec) []string {
	texts, _ := lookUp(inv.flags, inv.file, spec)
	return texts
}

// isFor is false if some settings name another deployment than this one.
func (inv *invocation) isFor(settings func(*optionSpec) []string, chainID uint64, registry common.Address) bool {
	chainOfNetwork := func(name string) (uint64, error) {
		network, err := networkOption.parse(name)
		return network.ChainID, err
	}
	return allAre(settings(registryOption.spec()), lineage.ParseAddress, registry) &&
		allAre(settings(chainIDOption.spec()), parseNumber, chainID) &&
		allAre(settings(networkOption.spec()), chainOfNetwork, chainID)
}

func allAre[T comparable](texts []string, parse func(string) (T, error), want T) bool {
	return !slices.ContainsFunc(texts, func(text string) bool {
		got, err := parse(strings.TrimSpace(text))
		return err != nil || got != want
	})
}

// needed is a setting's values, unless the config file in the command already gives them.
func (l *commandLine) needed(spec *optionSpec) []string {
	if given, _ := lookUp(l.inv.flags, nil, spec); len(given) > 0 || l.hasConfig {
		return given
	}
	return l.inv.flagOrElse(spec)
}

func (l *commandLine) addDatabase() {
	spec := dbOption.spec()
	locations := l.needed(spec)
	if len(l.inv.flagOrElse(spec)) == 0 {
		// The default lies in the folder that this process runs in.
		locations = []string{app.Defaults().Store.Location}
	}
	if len(locations) == 0 {
		return
	}
	location := strings.TrimSpace(locations[0])
	if !ledger.IsPostgres(location) {
		l.add(spec, absolute(location))
		return
	}
	shown, hadPassword := ledger.WithoutPassword(location)
	if hadPassword && location == spec.fromVariable() {
		l.addVariable(spec)
		return
	}
	if l.add(spec, shown) && hadPassword {
		l.Needs = append(l.Needs, "PGPASSWORD to the database's password")
	}
}

func (l *commandLine) addIndexingSettings() {
	written := options(databaseOptions, []anyOption{registryOption, chainIDOption})
	for _, option := range indexingOptions {
		spec := option.spec()
		values := l.needed(spec)
		// A rescope was accepted for one start, and never for a command that is pasted later.
		if len(values) == 0 || slices.Contains(written, option) || option == rescopeOption {
			continue
		}
		switch {
		case spec.placeholder == "":
			on, _ := parseSwitch(values[0])
			l.Words = append(l.Words, fmt.Sprintf("--%s=%t", spec.name, on))
		case slices.ContainsFunc(values, mayHoldKey):
			l.addVariable(spec)
		case spec.isPath:
			paths := make([]string, len(values))
			for i, value := range values {
				paths[i] = absolute(value)
			}
			l.add(spec, paths...)
		default:
			l.add(spec, values...)
		}
	}
}

// mayHoldKey is true of every URL but a bare one on this machine. Providers put keys in paths, queries and host names.
func mayHoldKey(value string) bool {
	if !strings.Contains(value, "://") {
		return false
	}
	u, err := url.Parse(value)
	if err != nil || strings.TrimSuffix(value, "/") != u.Scheme+"://"+u.Host {
		return true
	}
	return !slices.Contains([]string{"localhost", "127.0.0.1", "::1"}, u.Hostname())
}

// add gives a flag its values, and reports false if a variable had to stand for them.
func (l *commandLine) add(spec *optionSpec, values ...string) (shown bool) {
	var words []string
	for _, value := range values {
		word, fits := advice.ShellWord(value)
		if !fits || l.readers == outsiders {
			l.addVariable(spec)
			return false
		}
		words = append(words, "--"+spec.name+" "+word)
	}
	l.Words = append(l.Words, words...)
	return true
}

// addVariable names the variable on the command line, so that an unset one is an error and never a default.
func (l *commandLine) addVariable(spec *optionSpec) {
	l.Words = append(l.Words, fmt.Sprintf(`--%s "$%s"`, spec.name, spec.variable()))
	l.Needs = append(l.Needs, fmt.Sprintf("%s to the service's --%s", spec.variable(), spec.name))
}

// absolute lets a command run from any folder.
func absolute(path string) string {
	if whole, err := filepath.Abs(strings.TrimSpace(path)); err == nil {
		return whole
	}
	return path
}
