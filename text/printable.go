package text

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// Printable makes outside text safe for a database, a log or a terminal. Control characters and
// bytes that are not UTF-8 become visible escapes, and text beyond limit bytes is cut.
func Printable(s string, limit int) string {
	if len(s) > limit {
		s = s[:limit] + "…"
	}
	if utf8.ValidString(s) && !strings.ContainsFunc(s, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return s
	}
	var shown strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		if r == '"' || r == '\\' {
			// Nothing puts the result in quotes, so these need no escape.
			shown.WriteRune(r)
		} else {
			quoted := strconv.Quote(s[:size])
			shown.WriteString(quoted[1 : len(quoted)-1])
		}
		s = s[size:]
	}
	return shown.String()
}
