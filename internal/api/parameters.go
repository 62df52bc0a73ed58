package api

import (
	"errors"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/arcv-indexer/arcv-indexer/ledger"
)

// badParameters gathers all that is wrong with a request, so that one reply names it all.
type badParameters []error

func (bad *badParameters) add(name, problem string) {
	*bad = append(*bad, &huma.ErrorDetail{Location: "query." + name, Message: problem})
}

func (bad *badParameters) err() huma.StatusError {
	if len(*bad) == 0 {
		return nil
	}
	return badRequest(*bad...)
}

// optional parses a parameter. It is nil if absent or bad.
func optional[T any](bad *badParameters, name, text string, parse func(string) (T, error)) *T {
	if text == "" {
		return nil
	}
	value, err := parse(strings.TrimSpace(text))
	if err != nil {
		bad.add(name, err.Error())
		return nil
	}
	return &value
}

func orZero[T any](value *T) (zero T) {
	if value == nil {
		return zero
	}
	return *value
}

// checkQuery refuses a pair that cannot be read, and a second value of any parameter but status.
func checkQuery(raw string) huma.StatusError {
	var bad badParameters
	for pair := range strings.SplitSeq(raw, "&") {
		if _, err := url.ParseQuery(pair); err != nil {
			name, _, _ := strings.Cut(pair, "=")
			bad.add(name, err.Error())
		}
	}
	query, err := url.ParseQuery(raw)
	if err != nil && len(bad) == 0 {
		return badRequest(err)
	}
	for name, values := range query {
		if len(values) > 1 && name != "status" {
			bad.add(name, "it is given more than once, and takes one value")
		}
	}
	return bad.err()
}

// dropEmptyStatuses makes an empty status count as absent. The library would take one for the absence of all that follow it.
func dropEmptyStatuses(address *url.URL) {
	query := address.Query()
	if len(query["status"]) > 1 {
		query["status"] = slices.DeleteFunc(query["status"], func(value string) bool { return value == "" })
		address.RawQuery = query.Encode()
	}
}

// Paging is the parameters of every list. A thousand datasets are about two megabytes.
type Paging struct {
	Limit  int    `query:"limit" minimum:"1" maximum:"1000" default:"100" doc:"The most items in a page."`
	Cursor string `query:"cursor" doc:"The next of the page before. Keep the other parameters the same."`
}

// Ordering is the parameter of lists that can be read from either end.
type Ordering struct {
	Order string `query:"order" enum:"asc,desc" default:"asc" doc:"By id. desc gives the newest first."`
}

func (o Ordering) descending() bool { return o.Order == "desc" }

// Page is a part of a list.
type Page[T any] struct {
	Items []T     `json:"items" nullable:"false"`
	Next  *string `json:"next" doc:"The cursor of the next page, or null after the last."`
}

// pageOf takes up to one item more than the limit, which shows whether another page follows.
func pageOf[T any](items []T, limit int, key func(*T) string) Page[T] {
	if len(items) <= limit {
		return Page[T]{Items: append([]T{}, items...)}
	}
	return Page[T]{items[:limit], new(key(&items[limit-1]))}
}

// Period is the parameters that cut on the block time of a payment or a movement.
type Period struct {
	Month string `query:"month" example:"2026-03" doc:"A month, as YYYY-MM."`
	From  string `query:"from" doc:"The period's start: a date or an RFC 3339 time."`
	To    string `query:"to" doc:"The first date or time that is left out."`
	Zone  string `query:"tz" example:"America/New_York" doc:"The IANA time zone of a month or date, in any case. The default is UTC."`
}

func (p Period) read(bad *badParameters, bounds func(ledger.Period) (from, to time.Time, err error)) (from, to time.Time) {
	from, to, err := bounds(ledger.Period(p))
	if wrong, ok := errors.AsType[*ledger.PeriodError](err); ok {
		bad.add(wrong.Part, wrong.Problem)
	}
	return from, to
}
