package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/ethereum/go-ethereum/common/hexutil"

	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/text"
)

func init() {
	register(&command{
		name: "show", group: groupRead, summary: "explain one dataset: what was paid, each check, and who must act",
		arguments: []string{"ID"},
		about: "ID may also be a digest, an Arweave id, a transaction hash or a contributor, " +
			"or a link or a checksum line that holds one. An event that a reorg undid is explained first. " +
			"Every deployment is searched unless the flags choose one. Several matches are listed, or with --json printed one a line.",
		examples: []string{"show 42", "show 0x70997970C51812dc3A010C7d01b50e0d17dc79C8"},
		options:  ledgerOptions,
		run: func(inv *invocation) error {
			term := strings.TrimSpace(inv.arguments[0])
			if term == "" {
				return usagef("show needs a dataset id, digest, Arweave id, transaction hash or contributor")
			}
			if err := lineage.CheckSearch(term); err != nil {
				return usagef("%w", err)
			}
			return inv.withStore(ledger.Read, func(store *ledger.Store) error { return inv.show(store, term) })
		},
	})
}

// show searches every deployment that the flags fit.
func (inv *invocation) show(store *ledger.Store, term string) error {
	fitting, err := inv.deployments(store)
	if err != nil {
		return err
	}
	matches, err := store.Search(inv.ctx, fitting, ledger.DatasetQuery{Search: term, Limit: 2})
	if err != nil {
		return err
	}
	events, err := store.FindEvents(inv.ctx, fitting, term)
	switch {
	case err != nil:
		return err
	case len(matches) == 0 && len(events) > 0:
		return errors.New("no dataset on the chain matches, but the ledger holds this:\n" + strings.TrimSpace(describeEvents(events)))
	case len(matches) == 0:
		return inv.explainNoMatch(store, fitting, term)
	case jsonOption.value(inv):
		fmt.Fprint(inv.stderr, describeEvents(events))
	default:
		fmt.Fprint(inv.stdout, describeEvents(events))
	}
	query, asList := ledger.DatasetQuery{Search: term}, len(matches) > 1 && !jsonOption.value(inv)
	for i := range fitting {
		deployment := &fitting[i]
		isOwn := func(d lineage.Dataset) bool { return deployment.Is(d.ChainID, d.Registry) }
		if !slices.ContainsFunc(matches, isOwn) {
			continue
		}
		if len(fitting) > 1 && !jsonOption.value(inv) {
			fmt.Fprintf(inv.stdout, "On %s:\n", deployment)
		}
		err := store.Ledger(deployment).View(inv.ctx, func(s *ledger.Snapshot) error {
			if asList {
				return inv.list(s, query)
			}
			return inv.showEach(s, query)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func describeEvents(events []lineage.FoundEvent) string {
	var described strings.Builder
	for _, e := range events {
		fmt.Fprintf(&described, "%s. %s\nIts transaction is %s, on chain %d, registry %s.\n\n",
			text.Printable(e.Headline, maxShownField), e.Explanation, e.TxHash, e.ChainID, hexutil.Encode(e.Registry[:]))
	}
	return described.String()
}

func (inv *invocation) showEach(s *ledger.Snapshot, query ledger.DatasetQuery) error {
	return s.EachDataset(query, func(d *lineage.Dataset) error {
		if err := s.AddDetails(d); err != nil {
			return err
		}
		findings, err := s.Findings(ledger.FindingQuery{Dataset: &d.DatasetID})
		if err != nil {
			return err
		}
		inv.completeCommands(findings)
		return inv.print(d, func(w io.Writer) { writeDataset(w, d, findings) })
	})
}

// explainNoMatch says how far each deployment is indexed, and names one that the flags left out and that has a match.
func (inv *invocation) explainNoMatch(store *ledger.Store, fitting []ledger.Deployment, term string) error {
	var reasons []error
	for i := range fitting {
		reason := store.Ledger(&fitting[i]).View(inv.ctx, func(s *ledger.Snapshot) error { return noMatch(s, term) })
		if len(fitting) > 1 {
			reason = fmt.Errorf("on %s, %w", &fitting[i], reason)
		}
		reasons = append(reasons, reason)
	}
	all, err := store.Deployments(inv.ctx)
	if err != nil {
		return err
	}
	others, err := store.Search(inv.ctx, all, ledger.DatasetQuery{Search: term, Limit: 1})
	for _, other := range others {
		reasons = append(reasons, fmt.Errorf("another deployment has a match: give --chain-id %d --registry %s",
			other.ChainID, hexutil.Encode(other.Registry[:])))
	}
	return errors.Join(append(reasons, err)...)
}

func noMatch(s *ledger.Snapshot, term string) error {
	indexed := "nothing is indexed yet"
	if s.Cursor != nil {
		indexed = fmt.Sprintf("the ledger is indexed through block %d", s.Cursor.Number)
	}
	named, err := lineage.FindIdentifier(term)
	if errors.Is(err, lineage.ErrShortened) {
		return err
	}
	if urlLike.MatchString(term) {
		// What looks like a hash in a URL may be its key.
		return fmt.Errorf("no dataset has the %s in that link; %s", named.Kind, indexed)
	}
	term = cmp.Or(named.Value, term)
	return fmt.Errorf("no dataset has %.80q as its id, digest, Arweave id, transaction or contributor; %s", term, indexed)
}

func writeDataset(w io.Writer, d *lineage.Dataset, findings []lineage.Finding) {
	if d.Payment != nil {
		fmt.Fprintf(w, "Dataset %s was paid %s on %s, and is %s.\n", d.DatasetID,
			d.Currency.Format(d.Amount.Big()), d.Payment.Time.Format(time.RFC3339), d.Status)
	} else {
		fmt.Fprintf(w, "Dataset %s has no payment on record, and is %s.\n", d.DatasetID, d.Status)
	}
	fmt.Fprintln(w, d.NextStep)
	if d.NextTryAt != nil {
		fmt.Fprintf(w, "We try again at %s.\n", d.NextTryAt.Format(time.RFC3339))
	}
	fmt.Fprintln(w)
	columns(w, func(w io.Writer) { writeFields(w, d) })
	fmt.Fprintln(w, "\nChecks")
	columns(w, func(w io.Writer) {
		for i, check := range d.Checks.InOrder() {
			fmt.Fprintf(w, "  %s\t%s\t%s\n", lineage.CheckNames[i], check.Result, check.Detail)
		}
	})
	fmt.Fprintln(w, "\nHistory")
	columns(w, func(w io.Writer) {
		for _, e := range d.History {
			fmt.Fprintf(w, "  %s\t%s\tblock %d\t%s\t%s\n", e.Event, e.Standing, e.BlockNumber, e.Time.Format(time.RFC3339), e.TxHash.Hex())
		}
	})
	writeEvents(w, d)
	for i := range findings {
		fmt.Fprintln(w)
		writeFinding(w, &findings[i])
	}
}

// maxShownField bounds one field of an event on the terminal. The JSON has all of it.
const maxShownField = 2000

func writeEvents(w io.Writer, d *lineage.Dataset) {
	fmt.Fprintln(w, "\nEvents")
	for i := range d.Events {
		event := &d.Events[i]
		if event.Name == nil {
			continue
		}
		fmt.Fprintf(w, "  %s in block %d, log %d\n", text.Printable(*event.Name, maxShownField), event.BlockNumber, event.LogIndex)
		columns(w, func(w io.Writer) {
			for _, field := range event.Members() {
				fmt.Fprintf(w, "    %s\t%s\n", text.Printable(field.Name, maxShownField), text.Printable(field.Value, maxShownField))
			}
		})
	}
	if d.MoreEvents {
		fmt.Fprintf(w, "  More follow: /v1/events?dataset_id=%s pages through them all.\n", d.DatasetID)
	}
}

func writeFields(w io.Writer, d *lineage.Dataset) {
	if d.Reason != "" {
		fmt.Fprintf(w, "Reason\t%s\n", d.Reason)
	}
	if d.Contributor != nil {
		fmt.Fprintf(w, "Contributor\t%s\n", hexutil.Encode(d.Contributor[:]))
	}
	if d.Recipient != nil && *d.Recipient != *d.Contributor {
		fmt.Fprintf(w, "Paid to\t%s, which is not the contributor\n", hexutil.Encode(d.Recipient[:]))
	}
	for _, extra := range d.ExtraPayments {
		fmt.Fprintf(w, "Paid again\t%s to %s on %s\n",
			d.Currency.Format(extra.Amount.Big()), hexutil.Encode(extra.Recipient[:]), extra.Time.Format(time.RFC3339))
	}
	if d.Submission != nil {
		fmt.Fprintf(w, "Bounty\t%s\nSHA-256\t%s\n", d.BountyID, d.DataSHA256.Hex())
	}
	if d.ArweaveTxID != nil {
		archived := "not known to be archived"
		if d.Archived != nil && *d.Archived {
			archived = "archived"
		}
		fmt.Fprintf(w, "Arweave id\t%s (%s)\n", *d.ArweaveTxID, archived)
	}
	if artifact := d.DescribeArtifact(); artifact != "" {
		fmt.Fprintf(w, "Artifact\t%s\n", artifact)
	}
	if d.Download != nil {
		fmt.Fprintf(w, "Downloaded\t%s\n", d.Download)
	}
	for _, other := range d.Elsewhere {
		fmt.Fprintf(w, "Also submitted as\t%s, which is %s\n", other, other.Status)
	}
	if d.Payment != nil && d.Payment.AttestedBy != nil {
		fmt.Fprintf(w, "Attested by\t%s (%s)\n", *d.Payment.AttestedBy, d.Payment.AttestedBy.Meaning())
	}
	if d.FinalizedAt != nil {
		fmt.Fprintf(w, "Final since\t%s\n", d.FinalizedAt.Format(time.RFC3339))
	}
}
