package lineage

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// arweaveIDLength is that of 32 bytes in base64url.
const arweaveIDLength = 43

var (
	terminalColour = regexp.MustCompile("\x1b\\[[0-9;]*m")
	// checksumOutput matches what sha256sum, shasum, BSD's sha256, openssl, certutil and Get-FileHash print.
	checksumOutput = regexp.MustCompile(`(?im)(?:^|[^\w/])[0-9a-f]{64}(?:  | \*|\t)\S|sha2?-?256 ?\(.*\) ?=|hash of |algorithm.*\s.*sha256`)
	base64Word     = regexp.MustCompile(`[\w-]+`)
	wholeHex       = regexp.MustCompile(`(?i)^(?:0x)?(?:[0-9a-f]{24})?[0-9a-f]{40}$`)
	spacedDigest   = regexp.MustCompile(`(?i)\b[0-9a-f]{2}(?:[ :][0-9a-f]{2}){31,}\b`)
	shortenedHex   = regexp.MustCompile(`(?i)[0-9a-f]{4}(?:…|\.\.\.)`)
	// notArweaveID matches an address with a digit too many, and a table's rule.
	notArweaveID  = regexp.MustCompile(`^(?:0[xX][[:xdigit:]]+|[-_]+)$`)
	fileExtension = regexp.MustCompile(`^\.[a-z]`)
	// A number's group takes in what may be a fraction or a unit, so that no part of "1.5" or "7b" passes for an id.
	labelledNumber = regexp.MustCompile(`(?i)(?:\b(dataset|bounty|finding|block)(?:[ _]?id)?["':=#\s]+|(?:^|\W)[#№] ?)(\d+(?:[.,]\d|\w)*)`)
	wholeNumber    = regexp.MustCompile(`^\d{1,78}$`)
)

// visibleText drops what cannot be seen, and undoes what word processors and East Asian keyboards do to ASCII.
func visibleText(pasted string) string {
	// A text field drops line ends, which joins certutil's digest to the two hex digits that start its last line.
	pasted = strings.ReplaceAll(pasted, "CertUtil:", " ")
	pasted = terminalColour.ReplaceAllString(strings.ToValidUTF8(pasted, ""), "")
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t':
			return r
		case unicode.IsSpace(r):
			return ' '
		case r == '\u2010' || r == '\u2011':
			return '-'
		case unicode.In(r, unicode.Cc, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point):
			return -1
		}
		return r
	}, width.Fold.String(pasted)))
}

// identifiersIn lists what a text is about. A file's name counts only if nothing else does, and a number only after that.
func identifiersIn(text string) []Identifier {
	var linked []Identifier
	prose := linkInText.ReplaceAllStringFunc(text, func(link string) string {
		linked = append(linked, identifiersInLink(link)...)
		return " "
	})
	alone, inFileNames := valuesIn(prose)
	if digests := hashesAmong(alone); len(digests) > 0 && checksumOutput.MatchString(text) {
		return digests
	}
	if found := slices.Concat(linked, alone); len(found) > 0 {
		return found
	}
	if len(inFileNames) > 0 {
		return inFileNames
	}
	// Mail and narrow terminals wrap a long value.
	if joined := strings.Join(strings.Fields(prose), ""); wholeHex.MatchString(joined) {
		return valuesInWord(joined)
	}
	return numbersIn(prose)
}

func hashesAmong(all []Identifier) []Identifier {
	return slices.DeleteFunc(slices.Clone(all), func(id Identifier) bool { return id.Kind != HashIdentifier })
}

// valuesIn finds hashes, addresses and Arweave ids.
func valuesIn(text string) (alone, inFileNames []Identifier) {
	text = spacedDigest.ReplaceAllStringFunc(text, strings.NewReplacer(" ", "", ":", "").Replace)
	for _, at := range base64Word.FindAllStringIndex(text, -1) {
		before, word, after := text[:at[0]], text[at[0]:at[1]], text[at[1]:]
		// sha256sum starts a line with a backslash if it has escaped the file's name.
		startsLine := before == `\` || strings.HasSuffix(before, "\n\\")
		inPath := strings.HasSuffix(before, "/") || strings.HasSuffix(before, `\`) && !startsLine
		if inPath || fileExtension.MatchString(after) {
			inFileNames = append(inFileNames, valuesInWord(word)...)
		} else {
			alone = append(alone, valuesInWord(word)...)
		}
	}
	return alone, inFileNames
}

func isDash(r rune) bool { return r == '-' || r == '_' }

// valuesInWord takes letters, digits and dashes. Dashes are part of an Arweave id, and around any other value they are markup.
func valuesInWord(word string) (found []Identifier) {
	for _, part := range strings.FieldsFunc(word, isDash) {
		if !wholeHex.MatchString(part) {
			continue
		}
		id := Identifier{Kind: HashIdentifier, Value: strings.ToLower(part)}
		if _, err := ParseAddress(part); err == nil {
			id.Kind = AddressIdentifier
		}
		found = append(found, id)
	}
	if len(found) > 0 {
		return found
	}
	// No canonical id ends in a dash, so those at the end go first.
	for len(word) > arweaveIDLength && isDash(rune(word[len(word)-1])) {
		word = word[:len(word)-1]
	}
	for len(word) > arweaveIDLength && isDash(rune(word[0])) {
		word = word[1:]
	}
	if len(word) != arweaveIDLength || notArweaveID.MatchString(word) {
		return nil
	}
	return []Identifier{{Kind: ArweaveIdentifier, Value: word}}
}

// numbersIn finds the numbers that have a label or a #, or else those of a text that holds nothing more.
func numbersIn(text string) (found []Identifier) {
	for _, match := range labelledNumber.FindAllStringSubmatch(text, -1) {
		id := Identifier{Kind: IdentifierKind(strings.ToLower(match[1])), Value: match[2]}
		if id.Kind == "" {
			id.Kind = AnyNumber
		}
		if wholeNumber.MatchString(id.Value) {
			found = append(found, id)
		}
	}
	if len(found) > 0 {
		return found
	}
	for word := range strings.FieldsSeq(text) {
		word = strings.TrimLeftFunc(word, isQuote)
		word = strings.TrimRightFunc(word, func(r rune) bool { return isQuote(r) || strings.ContainsRune(".,;:!?。、", r) })
		switch {
		case wholeNumber.MatchString(word):
			found = append(found, Identifier{Kind: AnyNumber, Value: word})
		case word != "":
			return nil
		}
	}
	return found
}

// isQuote reports whether a character quotes, brackets or emphasises.
func isQuote(r rune) bool {
	return unicode.In(r, unicode.Quotation_Mark, unicode.Ps, unicode.Pe) || strings.ContainsRune("`´′″<>*_", r)
}
