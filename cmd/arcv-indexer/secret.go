package main

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// What is typed in the wrong place is still a secret: errors end up in logs and bug reports.
var (
	// urlLike also fits a URL or a connection string with a slip in it.
	urlLike = regexp.MustCompile(`(?i)\w\w:/|:[^/\\]*@|password\s*=|\?\w+=`)
	keyLike = regexp.MustCompile(`[[:xdigit:]]{64}`)
)

const withheld = "not repeated here as it may be a secret"

func mayBeSecret(text string) bool { return urlLike.MatchString(text) || keyLike.MatchString(text) }

// quoted repeats a word for an error, if that is safe.
func quoted(word string) string {
	if mayBeSecret(word) {
		return "(" + withheld + ")"
	}
	return fmt.Sprintf("%.60q", word)
}

// repeats reports whether an error holds the start of a text. Errors cut long values short, and may quote them.
func repeats(err error, text string) bool {
	start := text[:min(len(text), 16)]
	return strings.Contains(err.Error(), start) || strings.Contains(err.Error(), strings.Trim(strconv.Quote(start), `"`))
}
