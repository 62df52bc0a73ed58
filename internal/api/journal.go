package api

import (
	"cmp"
	"context"
	"io"

	"github.com/danielgtaylor/huma/v2"

	"github.com/arcv-indexer/arcv-indexer/internal/journal"
	"github.com/arcv-indexer/arcv-indexer/ledger"
)

var journalFiles = map[journal.Format]attachment{
	journal.CSV:     {"arcv-journal.csv", "text/csv; charset=utf-8"},
	journal.Hledger: {"arcv.journal", "text/plain; charset=utf-8"},
}

type journalRequest struct {
	Format string `query:"format" doc:"csv, the default, or hledger."`
	Period
	RegistryAccount    string `query:"registry_account" doc:"The name of the registry's own account."`
	FundingAccount     string `query:"funding_account" doc:"The other side of funding."`
	PaymentsAccount    string `query:"payments_account" doc:"The other side of payments."`
	FeesAccount        string `query:"fees_account" doc:"The other side of fees."`
	RefundsAccount     string `query:"refunds_account" doc:"The other side of refunds."`
	UnexplainedAccount string `query:"unexplained_account" doc:"The other side of unexplained outflows."`
	UnplacedAccount    string `query:"unplaced_account" doc:"The other side of unplaced money."`
	OpeningAccount     string `query:"opening_account" doc:"The other side of an opening balance, in hledger's format."`
	Choice
}

func (in *journalRequest) options(bad *badParameters) (options journal.Options) {
	options.Format = cmp.Or(orZero(optional(bad, "format", in.Format, journal.ParseFormat)), journal.CSV)
	options.From, options.To = in.read(bad, ledger.Period.ClosedOrAllTime)
	// Reading the period has refused a wrong zone.
	options.Zone, _ = ledger.ParseZone(in.Zone)

	account := func(name, text string) string { return orZero(optional(bad, name, text, journal.ParseAccount)) }
	options.Accounts = journal.Accounts{
		Registry:    account("registry_account", in.RegistryAccount),
		Funding:     account("funding_account", in.FundingAccount),
		Payments:    account("payments_account", in.PaymentsAccount),
		Fees:        account("fees_account", in.FeesAccount),
		Refunds:     account("refunds_account", in.RefundsAccount),
		Unexplained: account("unexplained_account", in.UnexplainedAccount),
		Unplaced:    account("unplaced_account", in.UnplacedAccount),
		Opening:     account("opening_account", in.OpeningAccount),
	}
	if err := options.Accounts.Check(); err != nil {
		bad.add("registry_account", err.Error())
	}
	return options
}

func (s *server) routeJournal() {
	file := &huma.MediaType{Schema: &huma.Schema{Type: huma.TypeString}}
	content := map[string]*huma.MediaType{"text/csv": file, "text/plain": file}
	get(s, huma.Operation{
		OperationID: "get-journal", Path: "/v1/journal", Summary: "Download a period's movements as double entries",
		Description: "With no period it is all time, up to the last audited block. Amounts are in whole coins or tokens.",
		Responses:   map[string]*huma.Response{"200": {Description: "The journal", Content: content}},
	}, func(ctx context.Context, in *journalRequest) (*huma.StreamResponse, error) {
		var bad badParameters
		options := in.options(&bad)
		l, err := s.ledger(ctx, in.Choice, bad)
		if err != nil {
			return nil, err
		}
		return s.sendFile(ctx, l, journalFiles[options.Format], func(w io.Writer, snapshot *ledger.Snapshot) error {
			return journal.Write(w, snapshot, options)
		})
	})
}
