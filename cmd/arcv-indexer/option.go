package main

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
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
	// isPath makes a relative value in the config file relative to that file.
	isPath bool
	// isPair makes spaces around an = part of one value. In others, such as base64, an = may end a value.
	isPair bool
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

func parseSwitch(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "1", "true", "yes", "on":
		return true, nil
	case "0", "false", "no", "off":
		return false, nil
	}
	return false, fmt.Errorf("%.40q is neither true nor false", text)
}

func parseText(text string) (string, error) {
	if text == "" {
		return "", errors.New("the value is empty")
	}
	return text, nil
}

// parseName is for a path or a name, which later errors repeat.
func parseName(text string) (string, error) {
	if urlLike.MatchString(text) {
		return "", errors.New("the value looks like a URL, which this setting does not take")
	}
	return parseText(text)
}

// parseNumber reads a block number or a chain ID, which databases hold in 63 bits.
func parseNumber(text string) (uint64, error) {
	digits, base := strings.ToLower(strings.ReplaceAll(text, "_", "")), 10
	if hex, isHex := strings.CutPrefix(digits, "0x"); isHex {
		digits, base = hex, 16
	}
	n, err := strconv.ParseUint(digits, base, 63)
	if err != nil {
		return 0, fmt.Errorf("%.40q is not a whole number: write plain digits, such as 1200000", text)
	}
	return n, nil
}

func parseCount(text string) (int, error) {
	n, err := strconv.ParseUint(text, 10, 31)
	if err != nil || n == 0 {
		return 0, fmt.Errorf("%.40q is not a whole number above 0", text)
	}
	return int(n), nil
}

func parseRate(text string) (float64, error) {
	rate, err := strconv.ParseFloat(text, 64)
	if err != nil || !(rate > 0) || math.IsInf(rate, 0) {
		return 0, fmt.Errorf("%.40q is not a rate above 0, such as 2 or 0.5", text)
	}
	return rate, nil
}

// parseDuration also takes whole days, as in 7d.
func parseDuration(text string) (time.Duration, error) {
	duration, err := time.ParseDuration(text)
	if days, daysErr := strconv.ParseUint(strings.TrimSuffix(text, "d"), 10, 16); daysErr == nil && strings.HasSuffix(text, "d") {
		duration, err = time.Duration(days)*24*time.Hour, nil
	}
	if err != nil || duration < time.Millisecond {
		return 0, fmt.Errorf("%.40q is not a duration: give a number above 0 with its unit, such as 30s, 10m, 24h or 7d", text)
	}
	return duration, nil
}

func parseSize(text string) (int64, error) {
	size, err := humanize.ParseBytes(text)
	// The library drops commas, so 1,5GB would be 15 GB.
	if err != nil || size > math.MaxInt64 || strings.Contains(text, ",") {
		return 0, fmt.Errorf("%.40q is not a size, such as 500MB or 1.5TiB", text)
	}
	return int64(size), nil
}
