package main

import (
	"cmp"
	"context"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/text"
)

// The groups in which help lists commands.
const (
	groupIndex   = "Index"
	groupRead    = "Read"
	groupVerify  = "Verify"
	groupOperate = "Operate"
)

// exampleDeployment stands for a registry in help.
const exampleDeployment = "--network arc --registry 0x5FbDB2315678afecb367f032d93F642f64180aa3"

// command is one thing that the binary does. Each has a file, which registers it.
type command struct {
	name, group, summary string
	// about says more than the summary, for the command's own help.
	about string
	// arguments names what must follow the command, such as "ID".
	arguments []string
	// examples are command lines without the program's name.
	examples    []string
	options     []anyOption
	subcommands []*command
	run         func(*invocation) error
	// writesConfig makes --config name a file to write, and not one to read.
	writesConfig bool
}

var commands []*command

func register(c *command) { commands = append(commands, c) }

// options joins lists of options.
func options(lists ...[]anyOption) []anyOption { return slices.Concat(lists...) }

func (c *command) allOptions() []anyOption {
	if len(c.subcommands) > 0 {
		return nil
	}
	all := options(c.options, []anyOption{jsonOption, configOption})
	seen := map[string]bool{}
	return slices.DeleteFunc(all, func(o anyOption) bool {
		repeated := seen[o.spec().name]
		seen[o.spec().name] = true
		return repeated
	})
}

func execute(ctx context.Context, args []string, stdout, stderr io.Writer) error {
	slices.SortFunc(commands, func(a, b *command) int { return cmp.Compare(a.name, b.name) })
	root := &command{subcommands: commands}
	program := &cli.App{
		Name: "arcv-indexer", Usage: "verify each of ARCV's dataset payments, and account for all of the registry's money",
		UsageText: "arcv-indexer COMMAND [arguments] [flags]",
		Description: "Start with:\n  arcv-indexer init --network arc --registry 0x… --abi Registry.json\n" +
			"  arcv-indexer run --config arcv.toml\n\n" +
			"`arcv-indexer help COMMAND` shows a command's flags and examples.\n" +
			"Every flag has an ARCV_* variable, and a key in the TOML file given by --config.\n" +
			"Exit status: 0 done; 1 could not do it; 2 wrong usage or settings; 3 done, and something is wrong; 4 halted.",
		Writer: stdout, ErrWriter: stderr, HideVersion: true, HideHelpCommand: true, DisableSliceFlagSeparator: true,
		ExitErrHandler: func(*cli.Context, error) {},
	}
	built := root.build("arcv-indexer", stdout, stderr)
	program.Commands, program.Action, program.OnUsageError = built.Subcommands, built.Action, built.OnUsageError
	switch {
	case len(args) == 2 && args[1] == "--version":
		args = []string{args[0], "version"}
	case len(args) > 1 && args[1] == "help":
		// The library's own help command does not reach subcommands.
		args = slices.Concat(args[:1], args[2:], []string{"--help"})
	}
	ordered, err := root.flagsFirst(args[1:])
	if err != nil {
		return err
	}
	err = program.RunContext(ctx, append(args[:1:1], ordered...))
	if _, unknownTopic := err.(cli.ExitCoder); unknownTopic { //nolint:errorlint // Only the library's own, unwrapped error is meant.
		return usagef("there is no help on that: `arcv-indexer help` lists the commands")
	}
	return err
}

func (c *command) build(path string, stdout, stderr io.Writer) *cli.Command {
	built := &cli.Command{
		Name: c.name, Category: c.group, Usage: c.summary, Description: c.description(), HideHelpCommand: true,
		UsageText: strings.Join(slices.Concat([]string{path}, c.arguments, []string{"[flags]"}), " "),
		OnUsageError: func(_ *cli.Context, err error, _ bool) error {
			switch {
			case c.run == nil:
				return usagef("flags follow the command: `%s --help` lists the commands", path)
			case mayBeSecret(err.Error()):
				return usagef("a flag, %s, is malformed: see `%s --help`", withheld, path)
			}
			return usagef("%s: see `%s --help`", text.Printable(singleDash.ReplaceAllString(err.Error(), " --$1"), 200), path)
		},
	}
	for _, option := range c.allOptions() {
		built.Flags = append(built.Flags, option.spec().flag())
	}
	for _, sub := range c.subcommands {
		built.Subcommands = append(built.Subcommands, sub.build(path+" "+sub.name, stdout, stderr))
		built.UsageText = path + " COMMAND [arguments] [flags]"
	}
	built.Action = func(parsed *cli.Context) error {
		switch given := parsed.Args().Slice(); {
		case c.run == nil && len(given) == 0 && c.name == "":
			return cli.ShowAppHelp(parsed)
		case c.run == nil && len(given) == 0:
			return usagef("%s needs a command: see `%s --help`", c.name, path)
		case c.run == nil:
			return usagef("there is no command %s: `%s --help` lists them", quoted(given[0]), path)
		case len(given) != len(c.arguments):
			// The arguments are not repeated: one may be a URL that lost its flag.
			return usagef("%s takes %d argument(s), and got %d: the usage is `%s`", c.name, len(c.arguments), len(given), built.UsageText)
		case slices.ContainsFunc(given, c.isStrayURL):
			return usagef("%s takes no URL as an argument: the usage is `%s`", c.name, built.UsageText)
		}
		inv, err := newInvocation(parsed, c, stdout, stderr)
		if err != nil {
			return err
		}
		return c.run(inv)
	}
	return built
}

// singleDash finds a flag as the flag package spells it.
var singleDash = regexp.MustCompile(` -(\w)`)

func (c *command) description() string {
	if len(c.examples) == 0 {
		return c.about
	}
	return strings.TrimSpace(c.about + "\n\nExamples:\n  arcv-indexer " + strings.Join(c.examples, "\n  arcv-indexer "))
}

// arweaveID is the one kind of argument that may start with a dash.
var arweaveID = regexp.MustCompile(`^[A-Za-z0-9_-]{43}$`)

// flagsFirst moves a command's arguments behind its flags, since the library stops reading flags at the first argument.
func (c *command) flagsFirst(args []string) ([]string, error) {
	if len(c.subcommands) > 0 {
		for _, sub := range c.subcommands {
			if len(args) > 0 && args[0] == sub.name {
				rest, err := sub.flagsFirst(args[1:])
				return append([]string{sub.name}, rest...), err
			}
		}
		return args, nil
	}
	var flags, arguments []string
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--":
			arguments, i = append(arguments, args[i+1:]...), len(args)
		case arg == "-h" || arg == "--help":
			return []string{"--help"}, nil
		case !strings.HasPrefix(arg, "-") || arg == "-" || arweaveID.MatchString(arg):
			arguments = append(arguments, arg)
		case c.flagNamed(arg) == nil || c.flagNamed(arg).placeholder == "" || strings.Contains(arg, "="):
			flags = append(flags, arg)
		case i+1 == len(args) || c.flagNamed(args[i+1]) != nil:
			// An empty shell variable would otherwise make the next flag this one's value.
			spec := c.flagNamed(arg)
			return nil, usagef("--%s has no value: write --%[1]s %s (%s)", spec.name, spec.placeholder, spec.usage)
		default:
			flags, i = append(flags, arg, args[i+1]), i+1
		}
	}
	return slices.Concat(flags, []string{"--"}, arguments), nil
}

// flagNamed finds the option that a word such as --db or --db=x names, or returns nil.
func (c *command) flagNamed(word string) *optionSpec {
	name, _, _ := strings.Cut(word, "=")
	for _, option := range c.allOptions() {
		if spec := option.spec(); name == "--"+spec.name || name == "-"+spec.name {
			return spec
		}
	}
	return nil
}

// isStrayURL reports whether an argument may be a URL that lost its flag. A link to what the command is about is none.
func (c *command) isStrayURL(argument string) bool {
	_, err := lineage.FindIdentifier(argument)
	takesIdentifier := slices.Equal(c.arguments, []string{"ID"}) || slices.Equal(c.arguments, []string{"FINDING"})
	return urlLike.MatchString(argument) && (!takesIdentifier || errors.Is(err, lineage.ErrNoIdentifier))
}
