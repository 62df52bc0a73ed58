package lineage

import (
	"encoding/base32"
	"encoding/base64"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/arcv-indexer/arcv-indexer/text"
)

// linkInText matches a link with or without its scheme, up to the first space, quote or bracket.
var linkInText = regexp.MustCompile(`(?i)(?:\b[a-z][a-z0-9+]*://(?:\[[0-9a-f:]+\])?|` +
	`\b(?:[a-z0-9-]+(?:\.[a-z0-9-]+)+|localhost)(?::\d+)?/)[\w\-.~:/?#@!$&*+;=%]*`)

// numberedSections are the parts of a path that say what the number after them is, here and in block explorers.
var numberedSections = map[string]IdentifierKind{
	"datasets": DatasetNumber, "bounties": BountyNumber, "findings": FindingNumber, "block": BlockNumber, "blocks": BlockNumber,
}

// identifiersInLink takes the path's word first, since a query or a fragment mostly tells how to show what the path names.
func identifiersInLink(link string) []Identifier {
	link = strings.TrimRight(link, ".;:!?*")
	link, fragment, _ := strings.Cut(link, "#")
	link, query, _ := strings.Cut(link, "?")
	if _, rest, hasScheme := strings.Cut(link, "://"); hasScheme {
		link = rest
	}
	// In an ar:// link the id stands where the host would.
	segments := strings.Split(unescaped(link), "/")
	if id, found := identifierInPath(segments); found {
		if id.Kind.isNumber() {
			id.takeDeployment(query)
		}
		return []Identifier{id}
	}
	if id, found := sandboxedID(segments[0]); found {
		return []Identifier{id}
	}
	if found := identifiersInQuery(query); len(found) > 0 || !strings.Contains(fragment, "/") {
		return found
	}
	// Some explorers keep their whole route in the fragment.
	return identifiersInLink(fragment)
}

// identifierInPath gives the transaction if the path names one. Otherwise it gives the first, since any after it are files within it.
func identifierInPath(segments []string) (first Identifier, found bool) {
	section := ""
	for _, segment := range segments {
		values := slices.Concat(valuesIn(segment))
		if kind, numbered := numberedSections[section]; numbered && wholeNumber.MatchString(segment) {
			values = []Identifier{{Kind: kind, Value: segment}}
		}
		if len(values) > 0 && section == "tx" && first.Kind != ArweaveIdentifier {
			return values[0], true
		}
		if len(values) > 0 && !found {
			first, found = values[0], true
		}
		section = strings.ToLower(segment)
	}
	return first, found
}

// sandboxedID reads the subdomain that a gateway gives each upload, which is its id in base32.
func sandboxedID(host string) (id Identifier, found bool) {
	label, _, _ := strings.Cut(host, ".")
	decoded, err := base32.StdEncoding.WithPadding(base32.NoPadding).DecodeString(strings.ToUpper(label))
	id = Identifier{Kind: ArweaveIdentifier, Value: base64.RawURLEncoding.EncodeToString(decoded)}
	return id, err == nil && len(id.Value) == arweaveIDLength
}

// identifiersInQuery also follows the link that a mail filter or a search engine has wrapped in its own.
func identifiersInQuery(query string) (found []Identifier) {
	for pair := range strings.SplitSeq(query, "&") {
		name, value, _ := strings.Cut(pair, "=")
		if name == "registry" {
			continue
		}
		for _, id := range identifiersIn(unescaped(value)) {
			if id.Kind != AnyNumber || name == "q" {
				found = append(found, id)
			}
		}
	}
	return found
}

func (id *Identifier) takeDeployment(query string) {
	// A pair that cannot be read leaves the others.
	values, _ := url.ParseQuery(strings.ReplaceAll(query, "&amp;", "&"))
	if chainID, err := text.ParseNumber(values.Get("chain_id")); err == nil {
		id.ChainID = &chainID
	}
	if registry, err := ParseAddress(values.Get("registry")); err == nil {
		id.Registry = &registry
	}
}

func unescaped(part string) string {
	if decoded, err := url.PathUnescape(part); err == nil {
		return visibleText(decoded)
	}
	return part
}
