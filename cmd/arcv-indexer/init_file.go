package main

import (
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/BurntSushi/toml"

	"github.com/arcv-indexer/arcv-indexer/internal/doctor"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/text"
)

// maxComment bounds a comment, which may quote the chain.
const maxComment = 500

// newConfigFile is the file that init writes. Its settings are the invocation's.
type newConfigFile struct {
	inv  *invocation
	path string
	// guesses are the settings that were worked out, and unknown says what could not be.
	guesses []doctor.Suggestion
	unknown []string
}

// checkPath finds a mistake in the path before any work is done.
func (f *newConfigFile) checkPath() error {
	if _, err := parseName(f.path); err != nil {
		return usagef("--config: %w: give the path of a new file", err)
	}
	if _, err := os.Lstat(f.path); err == nil {
		return usagef("%s exists, and init overwrites nothing: move it away, or name a new file with --config", f.path)
	}
	if folder, err := os.Stat(filepath.Dir(f.path)); err != nil || !folder.IsDir() {
		return usagef("--config: there is no folder %s: create it first", filepath.Dir(f.path))
	}
	return nil
}

// write leaves the whole file or none. Only its owner may read it, since a URL in it may hold a key.
func (f *newConfigFile) write() error {
	var content strings.Builder
	if err := f.render(&content); err != nil {
		return err
	}
	file, err := os.OpenFile(f.path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return fmt.Errorf("%w: name a new file in a folder that you may write to with --config", err)
	}
	_, err = io.WriteString(file, content.String())
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(f.path))
	}
	return nil
}

func (f *newConfigFile) render(w io.Writer) error {
	comment(w, "Settings for arcv-indexer, written by init. Keys are the names of flags, and paths start from this file's folder.")
	comment(w, "Compare each GUESS with the contract's source or its owner. `arcv-indexer doctor --config FILE` tries them again.")
	for _, option := range initOptions() {
		if len(f.inv.texts[option]) == 0 {
			continue
		}
		if err := f.renderSetting(w, option); err != nil {
			return err
		}
	}
	if len(f.unknown) > 0 {
		fmt.Fprintln(w)
		comment(w, "NOT KNOWN YET: these could not be tried. Run doctor again once the registry has paid a dataset.")
	}
	for _, unknown := range f.unknown {
		comment(w, "  "+unknown)
	}
	return nil
}

func (f *newConfigFile) renderSetting(w io.Writer, option anyOption) error {
	spec, texts := option.spec(), f.inv.texts[option]
	fmt.Fprintln(w)
	comment(w, spec.name+": "+spec.usage)
	if guess := f.guess(spec.name); guess != nil {
		comment(w, "GUESS: "+guess.Evidence)
	}
	if !isPath(option, texts[0]) && slices.ContainsFunc(texts, holdsSecret) {
		if spec.fromVariable() != "" && !f.inv.flags.IsSet(spec.name) {
			comment(w, "It may hold a secret, so it stays in "+spec.variable()+", which each command needs.")
			return nil
		}
		comment(w, "It may hold a secret. Keep this file out of version control, or move the value to "+spec.variable()+".")
	}

	values := make([]string, len(texts))
	for i, value := range texts {
		var err error
		if values[i], err = f.tomlValue(option, value); err != nil {
			return usagef("--%s: %w", spec.name, err)
		}
	}
	switch list := strings.Join(values, ", "); {
	case !spec.repeatable:
		fmt.Fprintf(w, "%s = %s\n", spec.name, list)
	case len(list) < 80:
		fmt.Fprintf(w, "%s = [%s]\n", spec.name, list)
	default:
		fmt.Fprintf(w, "%s = [\n  %s,\n]\n", spec.name, strings.Join(values, ",\n  "))
	}
	return nil
}

// bareValue fits the numbers and switches that TOML reads back as the same text.
var bareValue = regexp.MustCompile(`^(0|[1-9]\d{0,17}|true|false)$`)

func (f *newConfigFile) tomlValue(option anyOption, value string) (_ string, err error) {
	if isPath(option, value) {
		if value, err = pathFrom(filepath.Dir(f.path), value); err != nil {
			return "", err
		}
	}
	if !utf8.ValidString(value) {
		return "", errors.New("the value is not UTF-8, which is all that a TOML file can hold")
	}
	if bareValue.MatchString(value) {
		return value, nil
	}
	encoded, err := toml.Marshal(value)
	return string(encoded), err
}

func isPath(option anyOption, value string) bool {
	return option.spec().isPath && (option != dbOption || ledger.IsPath(value))
}

// pathFrom is relative for a path within the folder, so that the two can be moved together, and otherwise absolute.
func pathFrom(folder, path string) (string, error) {
	folder, folderErr := filepath.Abs(folder)
	path, pathErr := filepath.Abs(path)
	if relative, err := filepath.Rel(folder, path); err == nil && filepath.IsLocal(relative) {
		path = relative
	}
	return path, errors.Join(folderErr, pathErr)
}

// holdsSecret is mayBeSecret, but for a URL that is only a scheme and a host.
func holdsSecret(value string) bool {
	parsed, err := url.Parse(value)
	onlyHost := err == nil && strings.TrimSuffix(value, "/") == parsed.Scheme+"://"+parsed.Host
	return mayBeSecret(value) && !onlyHost
}

func comment(w io.Writer, line string) { fmt.Fprintln(w, "#", text.Printable(line, maxComment)) }
