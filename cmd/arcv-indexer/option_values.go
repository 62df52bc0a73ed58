package main

import (
	"errors"
	"fmt"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
)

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

func parseSizeLimit(text string) (int64, error) {
	size, err := parseSize(text)
	if err == nil && size == 0 {
		err = errors.New("a limit of 0 would refuse everything: give a size, such as 2TiB")
	}
	return size, err
}

// urlParser never repeats the URL, which may hold a key.
func urlParser(schemes ...string) func(string) (string, error) {
	return func(text string) (string, error) {
		if parsed, err := url.Parse(text); err != nil || parsed.Host == "" || !slices.Contains(schemes, parsed.Scheme) {
			return "", fmt.Errorf("the value is not a URL that starts with %s://", strings.Join(schemes, "://, "))
		}
		return text, nil
	}
}
