package doctor

import (
	"context"
	"time"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/indexer"
)

// examineAgreement holds one vote, as indexing would.
func (d *doctor) examineAgreement(ctx context.Context) {
	all := section{subject: "rpc", target: "all"}
	defer func() { d.Checks = append(d.Checks, all.observations...) }()
	if err := d.config.Settings.CheckQuorum(); err != nil {
		all.fail("agreement", "%v", err)
		return
	}
	if len(d.endpoints) < 2 || d.node == nil {
		return
	}
	rpc := d.config.RPC
	rpc.Logger = d.config.Logger
	client, err := chain.Dial(ctx, rpc)
	if err != nil {
		// Each endpoint's own test of its chain has said why.
		return
	}
	defer client.Close()
	vote, err := indexer.NewPoller(client, d.options.Finality, d.options.Quorum).Vote(ctx, indexer.Question{Now: time.Now()})
	if err != nil {
		return
	}
	causes := vote.Causes()
	for _, cause := range causes {
		all.fail("agreement", "%s", cause.Detail)
	}
	if len(causes) == 0 && vote.Final != nil {
		all.ok("agreement", "block %d is final by the vote of %d endpoint(s)", vote.Final.Number, vote.Voters)
	}
}
