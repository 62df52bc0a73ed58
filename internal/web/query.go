package web

import (
	"errors"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/arcv-indexer/arcv-indexer/text"
)

// readQuery leaves out empty values, which forms send. It refuses a query of which a page would drop any other part:
// a filter that is ignored gives a wrong answer that looks right.
func readQuery(raw string) (url.Values, error) {
	query, err := url.ParseQuery(raw)
	if err != nil {
		return query, badParameter("the query", err)
	}
	for _, name := range slices.Sorted(maps.Keys(query)) {
		query[name] = slices.DeleteFunc(query[name], func(value string) bool { return strings.TrimSpace(value) == "" })
		if len(query[name]) > 1 && name != "status" {
			return query, badParameter(text.Printable(name, maxShownText), errors.New("it is given more than once, and takes one value"))
		}
	}
	return query, nil
}
