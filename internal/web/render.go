package web

import (
	"bytes"
	"cmp"
	"html/template"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// frame is what the layout draws around a page.
type frame struct {
	page
	Site    site
	Section string
	Search  field
	// Zone is the time zone that the page was asked for, which the links to other periods keep.
	Zone    string
	Content template.HTML
	// These are zero where no deployment is chosen.
	Status  *ledger.Status
	Health  health
	Changes string
}

func (d *dashboard) render(w http.ResponseWriter, v *visit, p page) error {
	templates := d.templatesOf(v.site)
	var content, whole bytes.Buffer
	if err := templates.ExecuteTemplate(&content, p.Template, p.Data); err != nil {
		return err
	}
	section, _, _ := strings.Cut(v.request.URL.Path[1:], "/")
	f := frame{
		page: p, Site: v.site, Section: section, Search: v.form().Field("q"), Content: template.HTML(content.String()),
		Status: v.status, Health: v.health, Changes: v.changes,
	}
	if v.problems["tz"] == "" {
		f.Zone = v.param("tz")
	}
	if err := templates.ExecuteTemplate(&whole, "layout", f); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(cmp.Or(p.code, http.StatusOK))
	_, _ = whole.WriteTo(w) // It fails only if the visitor has left.
	return nil
}

// templatesOf binds the templates to a site, so that any part of a page can write its links and currency.
func (d *dashboard) templatesOf(s site) *template.Template {
	if parsed, ok := d.templates.Load(s); ok {
		return parsed.(*template.Template)
	}
	parsed := template.Must(template.New("").Funcs(template.FuncMap{
		"site":     func() site { return s },
		"link":     s.link,
		"within":   func(to url.URL) string { return s.within(to.Path, to.Query()) },
		"linkTo":   func(section string, key any) string { return s.link("/" + section + "/" + plain(key)) },
		"anywhere": linkAnywhere,
		"ofEvent":  linkFromEvent,
		"zones":    offeredZones,
		"zoned":    zoned,
		"figures":  figures,
		"network":  func(chainID uint64) string { return site{ChainID: chainID}.Network() },
		"explorer": s.explorer,
		"artifact": s.artifact,
		"amount":   s.amount,
		"ago":      func(t time.Time) string { return ago(t, d.Store.Now()) },
		"currency": func() string { return s.Currency.Symbol },
		"exact":    func(amount lineage.Amount) string { return s.Currency.Format(amount.Big()) },
		"units":    parseAmount,
		"code":     code,
		"runnable": d.Commands.Complete,
		"moment":   moment,
		"plain":    plain,
		"short":    short,
		"number":   number,
		"counted":  counted,
		"words":    words,
		"sentence": sentence,
		"statuses": func() []lineage.Status { return lineage.Statuses[:] },
	}).ParseFS(files, "templates/*.html"))
	d.templates.Store(s, parsed)
	return parsed
}
