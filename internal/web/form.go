package web

import (
	"errors"
	"maps"
	"net/url"
	"slices"
	"time"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// field is one input of a form, as the visitor left it.
type field struct {
	Name, Label, Type, Placeholder string
	Value, Problem                 string
}

var fields = map[string]field{
	"bounty_id":   {Label: "Bounty", Type: "text", Placeholder: "any"},
	"contributor": {Label: "Contributor", Type: "text", Placeholder: "any address"},
	"month":       {Label: "Month", Type: "month", Placeholder: "YYYY-MM"},
	"from":        {Label: "From", Type: "date", Placeholder: "YYYY-MM-DD"},
	"to":          {Label: "Until just before", Type: "date", Placeholder: "YYYY-MM-DD"},
	"tz":          {Label: "Time zone", Type: "text", Placeholder: "UTC"},
}

// pickerLayouts are the only values that a browser's pickers hold. They drop any other without a word.
var pickerLayouts = map[string]string{"month": monthLayout, "date": time.DateOnly}

// form is what was sent to a page, and what is wrong with it.
type form struct {
	values   url.Values
	problems map[string]string
}

func (v *visit) form() form { return form{v.query, v.problems} }

// with fills in a value that the page has taken by default.
func (f form) with(name, value string) form {
	f.values = maps.Clone(f.values)
	f.values.Set(name, value)
	return f
}

// Field is the input for a parameter.
func (f form) Field(name string) field {
	input := fields[name]
	input.Name, input.Value, input.Problem = name, f.values.Get(name), f.problems[name]
	if layout, isPicker := pickerLayouts[input.Type]; isPicker && input.Value != "" {
		if _, err := time.Parse(layout, input.Value); err != nil {
			input.Type = "text"
		}
	}
	return input
}

// Quiet is the same form without its problems, for when another on the page shows them.
func (f form) Quiet() form { return form{values: f.values} }

// Has reports whether any of the parameters was sent, or found lacking.
func (f form) Has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return f.values.Get(name) != "" || f.problems[name] != "" })
}

// Ticks reports whether a status was sent.
func (f form) Ticks(status lineage.Status) bool {
	statuses, _ := lineage.ParseStatuses(f.values["status"])
	return slices.Contains(statuses, status)
}

// Kept lists the values of parameters that have no field, and that the form must send again.
func (f form) Kept(names ...string) (kept []field) {
	for _, name := range names {
		if value := f.values.Get(name); value != "" && f.problems[name] == "" {
			kept = append(kept, field{Name: name, Value: value})
		}
	}
	return kept
}

// withForm draws a page's form again if one of its fields is wrong, in place of a page that has only the error.
func withForm(title, template string, read func(*visit) (page, error), names ...string) func(*visit) (page, error) {
	return func(v *visit) (page, error) {
		p, err := read(v)
		wrong, isProblem := errors.AsType[*problem](err)
		if !isProblem || !slices.ContainsFunc(names, func(name string) bool { return v.problems[name] != "" }) {
			return p, err
		}
		return page{Title: title, Template: template, Data: v.form(), Still: true, code: wrong.code}, nil
	}
}
