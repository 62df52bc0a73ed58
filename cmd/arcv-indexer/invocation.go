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
	values    map[anyOption][]any
	// flags is the command line alone, without the environment and the config file.
	flags *cli.Context
	// Results go to stdout. Logs and progress go to stderr.
	stdout, stderr io.Writer
	logger         *slog.Logger
}

func newInvocation(parsed *cli.Context, options []anyOption, stdout, stderr io.Writer) (*invocation, error) {
	inv := &invocation{
		ctx: parsed.Context, arguments: parsed.Args().Slice(), values: map[anyOption][]any{}, flags: parsed,
		stdout: stdout, stderr: stderr,
	}
	var file *configFile
	if paths, _ := lookUp(parsed, nil, configOption.spec()); len(paths) > 0 {
		var err error
		if file, err = readConfigFile(paths[len(paths)-1]); err != nil {
			return nil, err
		}
	}
	for _, option := range options {
		texts, source := lookUp(parsed, file, option.spec())
		if len(texts) > 1 && !option.spec().repeatable {
			return nil, usagef("%s takes one value, and has %d", source, len(texts))
		}
		for _, text := range texts {
			value, err := option.read(strings.TrimSpace(text))
			if err != nil {
				return nil, usagef("%s: %w", source, err)
			}
			inv.values[option] = append(inv.values[option], value)
		}
	}
	inv.logger = newLogger(stderr, jsonOption.value(inv))
	return inv, nil
}

// lookUp finds a setting's text, and names where it came from.
func lookUp(parsed *cli.Context, file *configFile, spec *optionSpec) (texts []string, source string) {
	variable := strings.TrimSpace(os.Getenv(spec.variable()))
	switch {
	case parsed.IsSet(spec.name) && spec.placeholder == "":
		return []string{strconv.FormatBool(parsed.Bool(spec.name))}, "--" + spec.name
	case parsed.IsSet(spec.name) && spec.repeatable:
		return splitLists(spec, *parsed.Generic(spec.name).(*collected)...), "--" + spec.name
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
