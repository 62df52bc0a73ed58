package chain

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

const (
	// maxQuoted holds any provider's sentence, and keeps a page of HTML out of the log.
	maxQuoted = 200
	// keyLength is the length from which a piece of a URL is masked even inside a word or cut short.
	// Shorter ones, such as "v2", are masked as whole words only.
	keyLength = 8
	mask      = "***"
)

var longWord = regexp.MustCompile(`[\w-]{8,}`)

// redactor removes the user, path and query of one URL from text that others wrote.
type redactor struct {
	pieces *regexp.Regexp // nil if the URL has no secret part
	joined string
}

func newRedactor(u *url.URL) redactor {
	separator := func(r rune) bool { return strings.ContainsRune("/&=;", r) }
	pieces := strings.FieldsFunc(u.EscapedPath()+"/"+u.RawQuery+"/"+u.EscapedFragment(), separator)
	if u.User != nil {
		password, _ := u.User.Password()
		basic := base64.RawStdEncoding.EncodeToString([]byte(u.User.Username() + ":" + password))
		pieces = append(pieces, u.User.Username(), password, basic)
		pieces = append(pieces, strings.Split(u.User.String(), ":")...)
	}
	for _, piece := range pieces {
		fromPath, _ := url.PathUnescape(piece)
		fromQuery, _ := url.QueryUnescape(piece)
		pieces = append(pieces, fromPath, fromQuery)
	}
	slices.SortFunc(pieces, func(a, b string) int { return cmp.Compare(len(b), len(a)) })

	var patterns []string
	for _, piece := range pieces {
		pattern := regexp.QuoteMeta(strings.ToValidUTF8(piece, "\uFFFD"))
		if len(piece) < keyLength && !strings.ContainsFunc(piece, notWordCharacter) {
			pattern = `\b` + pattern + `\b`
		}
		if piece != "" {
			patterns = append(patterns, pattern)
		}
	}
	if patterns == nil {
		return redactor{}
	}
	return redactor{
		pieces: regexp.MustCompile("(?i)" + strings.Join(patterns, "|")),
		joined: strings.ToLower(strings.Join(pieces, " ")),
	}
}

func notWordCharacter(r rune) bool {
	return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r)
}

// quote makes text safe to show: free of secrets, on one short line, and printable.
func (r redactor) quote(text string) string {
	if r.pieces != nil {
		text = longWord.ReplaceAllStringFunc(r.pieces.ReplaceAllString(text, mask), func(word string) string {
			if strings.Contains(r.joined, strings.ToLower(word)) {
				return mask
			}
			return word
		})
	}
	words := strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
	line := []rune(strings.Join(words, " "))
	if len(line) > maxQuoted {
		return string(line[:maxQuoted]) + "…"
	}
	return string(line)
}
