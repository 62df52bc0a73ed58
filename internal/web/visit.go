package web

import (
	"maps"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/text"
)

const (
	// pageSize is about two screens of rows.
	pageSize = 50
	// maxShownText keeps a page readable when what it quotes from a request is not.
	maxShownText = 300
)

// visit is one request for a page.
type visit struct {
	site
	request *http.Request
	query   url.Values
	now     time.Time

	// These are zero until a deployment is chosen.
	snapshot *ledger.Snapshot
	status   *ledger.Status
	health   health
	// changes is the address of the feed of all that happens after this snapshot.
	changes string

	// err is the first parameter that could not be read, and problems says what is wrong with each, by name.
	err      error
	problems map[string]string
}

// param is a part of the path or the query, without the spaces that pasting brings.
func (v *visit) param(name string) string {
	if value := v.request.PathValue(name); value != "" {
		return strings.TrimSpace(value)
	}
	return strings.TrimSpace(v.query.Get(name))
}

// required reads a parameter, and leaves a failure in v.err.
func required[T any](v *visit, name string, parse func(string) (T, error)) T {
	value, err := parse(v.param(name))
	if err != nil {
		v.refuse(name, err)
	}
	return value
}

// refuse notes what is wrong with a parameter.
func (v *visit) refuse(name string, err error) {
	if v.err == nil {
		v.err = badParameter(name, err)
	}
	v.mark(name, err)
}

// mark puts any error beside a parameter's field, and reports whether there was one.
func (v *visit) mark(name string, err error) bool {
	if err != nil {
		v.problems[name] = text.Printable(err.Error(), maxShownText)
	}
	return err != nil
}

// optional is nil for a parameter that is absent or empty.
func optional[T any](v *visit, name string, parse func(string) (T, error)) *T {
	if v.param(name) == "" {
		return nil
	}
	return new(required(v, name, parse))
}

func badParameter(name string, err error) error {
	return &problem{http.StatusBadRequest, "Check the value of “" + name + "”", text.Printable(err.Error(), maxShownText)}
}

// with is this page's address with one parameter changed, or removed by "". It leads to the first page of rows.
func (v *visit) with(name, value string) string {
	query := maps.Clone(v.query)
	query.Del("after")
	query.Set(name, value)
	return address(v.request.URL.Path, query)
}

// paged is one page of rows, with the addresses of the first and the next where they differ from it.
type paged[T any] struct {
	Rows        []T
	First, Next string
}

// paginate takes up to pageSize+1 rows, of which the last only shows that there are more.
func paginate[T any](v *visit, rows []T, key func(*T) string) paged[T] {
	p := paged[T]{Rows: rows}
	if v.param("after") != "" {
		p.First = v.with("after", "")
	}
	if len(rows) > pageSize {
		p.Rows, p.Next = rows[:pageSize], v.with("after", key(&rows[pageSize-1]))
	}
	return p
}
