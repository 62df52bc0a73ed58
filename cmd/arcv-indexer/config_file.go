package main

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/BurntSushi/toml"

	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/text"
)

// maxConfigFile is a thousand times a real one, and stops a wrong path from being read whole.
const maxConfigFile = 1 << 20

// configFile holds the settings of a TOML file as text, by option name. One file serves every command.
type configFile struct {
	path     string
	settings map[string][]string
}

// readSmallFile refuses a file above the limit without reading it all.
func readSmallFile(path string, limit int64) ([]byte, error) {
	if _, err := parseName(path); err != nil {
		return nil, fmt.Errorf("%w: give the path of a file", err)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("%w: check the path", err)
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, limit+1))
	if int64(len(content)) > limit {
		return nil, fmt.Errorf("%s is larger than %d MiB: check the path", path, limit>>20)
	}
	return content, err
}

func readConfigFile(path string) (*configFile, error) {
	content, err := readSmallFile(path, maxConfigFile)
	if err == nil {
		content, err = text.Decode(content)
	}
	if err != nil {
		return nil, usagef("--config: %w", err)
	}
	var document map[string]any
	if _, err := toml.Decode(string(content), &document); err != nil {
		syntax, _ := errors.AsType[toml.ParseError](err)
		return nil, usagef("%s is not valid TOML at line %d: %s", path, syntax.Position.Line,
			syntaxAdvice(string(content), syntax.Position.Line))
	}
	file := &configFile{path: path, settings: map[string][]string{}}
	known := optionNames(commands)
	for _, key := range slices.Sorted(maps.Keys(document)) {
		name := strings.ToLower(strings.ReplaceAll(key, "_", "-"))
		values, plain := textsOf(document[key])
		switch _, repeated := file.settings[name]; {
		case !plain:
			return nil, usagef("%s in %s is a table: put every setting at the top level, as key = value", quoted(key), path)
		case !slices.Contains(known, name) || name == configOption.name:
			return nil, usagef("%s has the unknown setting %s: keys are the names of flags, such as rpc and from-block", path, quoted(key))
		case repeated:
			return nil, usagef("%s sets %s twice, in two spellings: remove one", path, name)
		case len(values) == 0:
			return nil, usagef("%s in %s is an empty list: give a value, or remove the key", name, path)
		}
		file.settings[name] = values
	}
	return file, nil
}

// strayCharacter is one that looks right in an editor, or comes with text that was pasted.
var strayCharacter = regexp.MustCompile("[\u00a0\u200b\u201c\u201d\u2018\u2019`]|\r.")

// syntaxAdvice stands in for the library's message, which quotes the file and so its secrets.
func syntaxAdvice(content string, line int) string {
	lines := strings.Split(content, "\n")
	if stray := strayCharacter.FindString(lines[min(max(line, 1), len(lines))-1]); stray != "" {
		return fmt.Sprintf("it holds the character %+.1q: use plain spaces, straight quotes, LF or CRLF line ends, and no Markdown", stray)
	}
	return `write each key once, as key = "value" or key = ["a", "b"], ` +
		`with quotes around text and addresses, and 'single quotes' around a path with backslashes`
}

func optionNames(commands []*command) (names []string) {
	for _, c := range commands {
		names = append(names, optionNames(c.subcommands)...)
		for _, option := range c.allOptions() {
			names = append(names, option.spec().name)
		}
	}
	return names
}

func textsOf(value any) (texts []string, plain bool) {
	switch v := value.(type) {
	case map[string]any, []map[string]any:
		return nil, false
	case []any:
		for _, item := range v {
			more, plain := textsOf(item)
			if !plain {
				return nil, false
			}
			texts = append(texts, more...)
		}
		return texts, true
	case time.Time:
		if v.Location().String() == "date-local" {
			return []string{v.Format(time.DateOnly)}, true
		}
		return []string{v.Format(time.RFC3339)}, true
	}
	return []string{fmt.Sprint(value)}, true
}

func (f *configFile) lookUp(spec *optionSpec) []string {
	texts := slices.Clone(f.settings[spec.name])
	for i, value := range texts {
		if spec.name == "db" && !ledger.IsPath(value) {
			continue
		}
		value = strings.TrimSpace(value)
		relative := value != "" && !filepath.IsAbs(value) && !strings.Contains(value, "://")
		if spec.isPath && relative {
			texts[i] = filepath.Join(filepath.Dir(f.path), value)
		}
	}
	return texts
}
