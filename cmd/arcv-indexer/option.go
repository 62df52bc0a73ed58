package main

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"
)

// optionSpec describes a setting that can come from a flag, a variable or the config file, in that order of precedence.
type optionSpec struct {
	name string
	// placeholder stands for the value in help, and must occur in usage. A switch has none.
	placeholder string
	usage       string
	// shownDefault is the default as help words it.
	shownDefault string
	repeatable   bool
	// isFilter refuses a second value on the command line. Keeping only the last would give a wrong answer that looks right.
	isFilter bool
	// isPath makes a relative value in the config file relative to that file.
	isPath bool
	// isPair makes spaces around an = part of one value. In others, such as base64, an = may end a value.
	isPair bool
	// split, if set, parts a repeatable value in place of splitLists, which would cut a path at its spaces.
	split func(string) []string
	// flagOnly leaves the variable and the key to another command, whose setting of this name takes other values.
	flagOnly bool
}

func (s *optionSpec) spec() *optionSpec { return s }

func (s *optionSpec) variable() string {
	return "ARCV_" + strings.ToUpper(strings.ReplaceAll(s.name, "-", "_"))
}

// flag only collects text. Parsing comes later, so that errors read the same for all three sources.
func (s *optionSpec) flag() cli.Flag {
	usage := strings.Replace(s.usage, s.placeholder, "`"+s.placeholder+"`", 1)
	if s.shownDefault != "" {
		usage += " (default: " + s.shownDefault + ")"
	}
	variable := " [$" + s.variable() + "]"
	if s.flagOnly {
		variable = ""
	}
	switch {
	case s.placeholder == "":
		return &cli.BoolFlag{Name: s.name, Usage: s.usage + variable, DisableDefaultText: true}
	case s.repeatable:
		usage += "; repeatable"
	}
	return &cli.GenericFlag{Name: s.name, Usage: usage + variable, Value: &collected{}}
}

// collected is every value that a flag was given.
type collected []string

func (c *collected) Set(value string) error { *c = append(*c, value); return nil }
func (c *collected) String() string         { return "" }

// option is a setting with a type. The parser of a secret must not repeat it in an error.
type option[T any] struct {
	optionSpec
	parse func(string) (T, error)
}

type anyOption interface {
	spec() *optionSpec
	read(text string) (any, error)
}

func (o *option[T]) read(text string) (any, error) {
	value, err := o.parse(text)
	if err != nil && mayBeSecret(text) && repeats(err, text) {
		err = fmt.Errorf("the value, %s, does not fit (%s)", withheld, o.usage)
	}
	return value, err
}

// all is every value given, in order.
func (o *option[T]) all(inv *invocation) (values []T) {
	for _, value := range inv.values[o] {
		values = append(values, value.(T))
	}
	return values
}

// given is the value, or nil if there is none.
func (o *option[T]) given(inv *invocation) *T {
	if values := o.all(inv); len(values) > 0 {
		return &values[len(values)-1]
	}
	return nil
}

// value is the value, or T's zero.
func (o *option[T]) value(inv *invocation) (value T) {
	o.into(inv, &value)
	return value
}

// into overwrites a default if a value was given.
func (o *option[T]) into(inv *invocation, target *T) {
	if value := o.given(inv); value != nil {
		*target = *value
	}
}

// required is the value, or a usage error.
func (o *option[T]) required(inv *invocation) (value T, err error) {
	if o.given(inv) == nil {
		return value, usagef("--%s is missing: add --%[1]s %s (%s)", o.name, o.placeholder, o.usage)
	}
	return o.value(inv), nil
}

func newSwitch(name, usage string) *option[bool] {
	return &option[bool]{optionSpec{name: name, usage: usage}, parseSwitch}
}
