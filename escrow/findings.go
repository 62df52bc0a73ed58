package escrow

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Format writes an amount for people, with its currency.
type Format func(lineage.Amount) string

// OutflowContext is what the registry logged in an outflow's transaction.
type OutflowContext struct {
	// Events has each log's name, and Bounties the account of each bounty that they name.
	Events   []string
	Bounties map[lineage.Uint256]*Bounty
}

// whyNoRefund is empty if the transaction names no bounty.
func (c OutflowContext) whyNoRefund(recipient common.Address) string {
	ids := slices.SortedFunc(maps.Keys(c.Bounties), lineage.Uint256.Compare)
	for _, id := range ids {
		if c.Bounties[id].hasSponsor(recipient) {
			return fmt.Sprintf("; the recipient sponsored bounty %s, but that bounty did not hold so much", id)
		}
	}
	if len(ids) == 0 {
		return ""
	}
	return fmt.Sprintf("; the recipient is not the first sponsor of bounty %s", ids[0])
}

// OutflowCause is the finding for a movement that NeedsExplaining.
func OutflowCause(m *Movement, context OutflowContext, format Format) lineage.Cause {
	cause := lineage.Cause{
		Kind:     lineage.FindingUnexplainedOutflow,
		Key:      m.ID,
		Evidence: map[string]string{"movement_id": m.ID, "amount": m.Amount.String(), "block_number": fmt.Sprint(m.BlockNumber)},
	}
	if m.Kind == Unplaced {
		cause.Evidence["first_block"] = fmt.Sprint(m.FirstBlock)
		cause.Detail = fmt.Sprintf("%s left the registry in %s, and no endpoint shows where it went", format(m.Amount), m.Blocks())
		return cause
	}

	recipient := hexutil.Encode(m.Counterparty[:])
	logged := "the registry logged nothing in it"
	if len(context.Events) > 0 {
		logged = "the registry logged " + strings.Join(context.Events, ", ") + context.whyNoRefund(*m.Counterparty)
	}
	cause.Evidence["recipient"] = recipient
	cause.Evidence["tx_hash"] = m.TxHash.Hex()
	cause.Evidence["events"] = strings.Join(context.Events, " ")
	cause.Detail = fmt.Sprintf("%s left the registry for %s in transaction %s, block %d, and is neither a payment nor a refund: %s",
		format(m.Amount), recipient, m.TxHash.Hex(), m.BlockNumber, logged)
	return cause
}

// Blocks says in words where the movement lies.
func (m *Movement) Blocks() string {
	if m.FirstBlock == m.BlockNumber {
		return fmt.Sprintf("block %d", m.BlockNumber)
	}
	return fmt.Sprintf("blocks %d to %d", m.FirstBlock, m.BlockNumber)
}

// ShortfallCauses has a finding if the registry holds less than its bounties' escrow. The totals are of an audited block.
func ShortfallCauses(totals Totals, format Format) []lineage.Cause {
	balance := totals.Balance()
	if balance.Compare(totals.Escrow) >= 0 {
		return nil
	}
	shortfall := totals.Escrow.Minus(balance)
	return []lineage.Cause{{
		Kind: lineage.FindingEscrowShort,
		Detail: fmt.Sprintf("the registry holds %s, which is %s less than the %s that its bounties have in escrow",
			format(balance), format(shortfall), format(totals.Escrow)),
		Evidence: map[string]string{"balance": balance.String(), "escrow": totals.Escrow.String(), "shortfall": shortfall.String()},
	}}
}
