package main

import (
	"context"
	"io"
	"log/slog"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"
)

var (
	jsonOption   = newSwitch("json", "print JSON")
	configOption = &option[string]{optionSpec{
		name: "config", placeholder: "FILE",
		usage: "a TOML FILE of settings, with flags' names as keys",
	}, parseText}
)

// invocation is one run of a command, with its settings read and checked.
type invocation struct {
	ctx       context.Context
	arguments []string
	// values are read from texts.
	values map[anyOption][]any
	texts  map[anyOption][]string
	// flags is the command line alone, without the environment and the config file.
	flags *cli.Context
	// file is nil without --config.
	file *configFile
	// Results go to stdout. Logs and progress go to stderr.
	stdout, stderr io.Writer
	logger         *slog.Logger
}

func newInvocation(parsed *cli.Context, c *command, stdout, stderr io.Writer) (*invocation, error) {
	inv := &invocation{
		ctx: parsed.Context, arguments: parsed.Args().Slice(), values: map[anyOption][]any{}, texts: map[anyOption][]string{},
		flags: parsed, stdout: stdout, stderr: stderr,
	}
	if paths, _ := lookUp(parsed, nil, configOption.spec()); len(paths) > 0 && !c.writesConfig {
		var err error
		if inv.file, err = readConfigFile(paths[len(paths)-1]); err != nil {
			return nil, err
		}
	}
	for _, option := range c.allOptions() {
		texts, source := lookUp(parsed, inv.file, option.spec())
		if err := inv.set(option, source, texts...); err != nil {
			return nil, err
		}
	}
	inv.logger = newLogger(stderr, jsonOption.value(inv))
	return inv, nil
}

// set replaces a setting. An error names its source.
func (inv *invocation) set(option anyOption, source string, texts ...string) error {
	if len(texts) > 1 && !option.spec().repeatable {
		return usagef("%s takes one value, and has %d", source, len(texts))
	}
	inv.values[option], inv.texts[option] = nil, nil
	for _, text := range texts {
		text = strings.TrimSpace(text)
		value, err := option.read(text)
		if err != nil {
			return usagef("%s: %w", source, err)
		}
		inv.values[option] = append(inv.values[option], value)
		inv.texts[option] = append(inv.texts[option], text)
	}
	return nil
}

// fromVariable is the setting's text in the environment, or empty.
func (s *optionSpec) fromVariable() string { return strings.TrimSpace(os.Getenv(s.variable())) }

// lookUp finds a setting's text, and names where it came from.
func lookUp(parsed *cli.Context, file *configFile, spec *optionSpec) (texts []string, source string) {
	variable := spec.fromVariable()
	switch {
	case parsed.IsSet(spec.name) && spec.placeholder == "":
		return []string{strconv.FormatBool(parsed.Bool(spec.name))}, "--" + spec.name
	case parsed.IsSet(spec.name) && spec.repeatable:
		return splitLists(spec, *parsed.Generic(spec.name).(*collected)...), "--" + spec.name
	case parsed.IsSet(spec.name) && spec.isFilter:
		return *parsed.Generic(spec.name).(*collected), "--" + spec.name
	case parsed.IsSet(spec.name):
		// As is usual, the last of a repeated flag wins.
		given := *parsed.Generic(spec.name).(*collected)
		return given[len(given)-1:], "--" + spec.name
	case spec.flagOnly:
		return nil, ""
	case variable != "" && spec.repeatable:
		return splitLists(spec, variable), spec.variable()
	case variable != "":
		return []string{variable}, spec.variable()
	case file != nil && spec.repeatable:
		return splitLists(spec, file.lookUp(spec)...), spec.name + " in " + file.path
	case file != nil:
		return file.lookUp(spec), spec.name + " in " + file.path
	}
	return nil, ""
}

var (
	beforeURL  = regexp.MustCompile(`[,\s]+([a-z]+://)`)
	beforeItem = regexp.MustCompile(`\s*,\s*`)
	aroundSign = regexp.MustCompile(`\s*=\s*`)
)

// splitLists parts values at spaces and commas, but leaves the commas within a URL.
func splitLists(spec *optionSpec, values ...string) (items []string) {
	for _, value := range values {
		if spec.split != nil {
			items = append(items, spec.split(value)...)
			continue
		}
		if spec.isPair {
			value = aroundSign.ReplaceAllString(value, "=")
		}
		if strings.Contains(value, "://") {
			value = beforeURL.ReplaceAllString(value, " $1")
		} else {
			value = beforeItem.ReplaceAllString(value, " ")
		}
		if strings.TrimSpace(value) == "" {
			// The option's parser refuses it, where dropping it would bring back a default.
			items = append(items, "")
		}
		items = append(items, strings.Fields(value)...)
	}
	return items
}
