package main

import (
	"fmt"
	"io"
	"time"

	"github.com/ethereum/go-ethereum/common/hexutil"

	"github.com/arcv-indexer/arcv-indexer/escrow"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/text"
)

// statementText is a statement for people.
type statementText struct {
	*escrow.Statement
	// query has the period in the zone that it was asked in.
	query ledger.StatementQuery
	// fromBlock is the ledger's first block.
	fromBlock uint64
}

func (s statementText) write(w io.Writer) {
	columns(w, s.writeHeading)
	fmt.Fprintln(w)
	columns(w, s.writeSums)
	if s.BountyID == nil && len(s.Bounties) > 0 {
		columns(w, s.writeBounties)
	}
	for i := range s.Outflows {
		s.writeOutflow(w, &s.Outflows[i])
	}
	if len(s.Outflows) == escrow.MaxListedOutflows {
		fmt.Fprintf(w, "\nOnly the first %d outflows are listed: `arcv-indexer journal` has them all.\n", len(s.Outflows))
	}
}

// money takes nil for an escrow that is not known.
func (s statementText) money(amount *lineage.Amount) string {
	if amount == nil {
		return "unknown"
	}
	return s.Currency.Format(amount.Big())
}

// netFlow words a signed amount.
func netFlow(currency lineage.Currency, amount lineage.Amount) string {
	direction := escrow.In
	if amount.Sign() < 0 {
		direction = escrow.Out
	}
	size := amount.Abs()
	return fmt.Sprintf("a net %sflow of %s", direction, currency.Format(size.Big()))
}

func (s statementText) writeHeading(w io.Writer) {
	fmt.Fprintf(w, "Registry\t%s on chain %d\n", hexutil.Encode(s.Registry[:]), s.ChainID)
	if s.BountyID != nil {
		fmt.Fprintf(w, "Bounty\t%s\n", s.BountyID)
	}
	switch {
	case s.From != nil:
		fmt.Fprintf(w, "Period\tfrom %s, and before %s\n", s.query.From.Format(time.RFC3339), s.query.To.Format(time.RFC3339))
	case s.To != nil:
		fmt.Fprintf(w, "Period\tall time, up to %s\n", s.To.Format(time.RFC3339))
	default:
		fmt.Fprintln(w, "Period\tall time, of which nothing is audited yet")
	}
	if s.Reconciled {
		fmt.Fprintf(w, "Audit\treconciled: the books equal the chain's balance at block %d\n", *s.AuditedBlock)
	} else {
		fmt.Fprintln(w, "Audit\tNOT RECONCILED: movements may be missing")
	}
	switch {
	case s.AuditedBlock == nil:
	case s.ExactFromBlock > s.fromBlock:
		fmt.Fprintf(w, "Exact\tfrom block %d: some earlier movements could not be read\n", s.ExactFromBlock)
	default:
		fmt.Fprintf(w, "Exact\tfrom block %d, where the ledger starts\n", s.ExactFromBlock)
	}
}

func (s statementText) writeSums(w io.Writer) {
	fmt.Fprintf(w, "Opening\t%s\n", s.money(s.Opening))
	fmt.Fprintf(w, "+ funding\t%s\n", s.money(&s.Funding))
	fmt.Fprintf(w, "- payments\t%s", s.money(&s.Payments))
	if s.DisputedPayments.Sign() != 0 {
		fmt.Fprintf(w, ", of which %s is disputed", s.money(&s.DisputedPayments))
	}
	fmt.Fprintf(w, "\n- fees\t%s\n", s.money(&s.Fees))
	fmt.Fprintf(w, "- refunds\t%s\n", s.money(&s.Refunds))
	if s.BountyID == nil {
		fmt.Fprintf(w, "- unexplained\t%s\n", s.money(&s.Unexplained))
		fmt.Fprintf(w, "+ unplaced\t%s\n", s.money(&s.Unplaced))
	}
	fmt.Fprintf(w, "Closing\t%s\n", s.money(s.Closing))
}

func (s statementText) writeBounties(w io.Writer) {
	fmt.Fprintln(w, "\nBOUNTY\tOPENING\tFUNDING\tPAYMENTS\tFEES\tREFUNDS\tCLOSING")
	for _, line := range s.Bounties {
		name := "none"
		if line.BountyID != nil {
			name = line.BountyID.String()
		}
		fmt.Fprintf(w, "%s\t%s\t%s\t%s\t%s\t%s\t%s\n", name, s.money(line.Opening), s.money(&line.Funding),
			s.money(&line.Payments), s.money(&line.Fees), s.money(&line.Refunds), s.money(line.Closing))
	}
}

func (s statementText) writeOutflow(w io.Writer, m *escrow.Movement) {
	if m.Kind == escrow.Unplaced {
		fmt.Fprintf(w, "\nUnplaced outflow of %s in %s\n", s.money(&m.Amount), m.Blocks())
	} else {
		fmt.Fprintf(w, "\nUnexplained outflow of %s to %s\n", s.money(&m.Amount), hexutil.Encode(m.Counterparty[:]))
		at := m.Time.In(s.query.From.Location()).Format(time.RFC3339)
		fmt.Fprintf(w, "  in transaction %s, block %d, at %s\n", m.TxHash.Hex(), m.BlockNumber, at)
	}
	switch {
	case m.FindingID == nil:
		fmt.Fprintln(w, "  its finding opens once the block's receipts are proved")
	case m.AcknowledgedBy == nil:
		fmt.Fprintf(w, "  finding %d is not acknowledged\n", *m.FindingID)
	default:
		note := *m.AcknowledgedBy + ": " + *m.Note
		fmt.Fprintf(w, "  finding %d was acknowledged by %s\n", *m.FindingID, text.Printable(note, len(note)))
	}
}
