package indexer

import (
	"context"
	"reflect"

	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/ledger"
)

// checkCursorAhead reports a final block that the node will not reach soon, or ever. It changes nothing else:
// only the operator can tell a ledger that a false reply has misled from a node that is still syncing.
func (p *pass) checkCursorAhead(ctx context.Context) error {
	final := p.held.FinalBlock()
	if final == nil || final.Number <= p.head.Number {
		return p.reportAhead(ctx, nil)
	}
	if p.vote.MayReach(final.Number) {
		return nil
	}
	lead := finality.Lead{Final: final.Number, FinalTime: final.Timestamp, Head: p.head.Number, HeadTime: p.head.Timestamp}
	if lead.NeedsNodeHeight() {
		lead.NodeHeight = p.node.HeightOf(ctx, final.Hash)
	}
	if !lead.NeedsOperator() {
		return p.reportAhead(ctx, nil)
	}

	ahead := &finality.Ahead{Final: final.BlockRef, Impossible: lead.Impossible()}
	if p.final != nil {
		fork, err := p.findFork(ctx, finality.NewForkSearch(p.final.Number))
		if err != nil {
			return err
		}
		ahead.FirstUnshared = fork.FirstUnshared()
	}
	return p.reportAhead(ctx, ahead)
}

func (p *pass) reportAhead(ctx context.Context, ahead *finality.Ahead) error {
	if reflect.DeepEqual(ahead, p.ahead) {
		return nil
	}
	p.ahead = ahead
	return p.Ledger.Update(ctx, func(tx *ledger.Tx) error { return tx.ReportAhead(ahead) })
}
