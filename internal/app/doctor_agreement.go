package app

import (
	"context"
	"time"

	"github.com/arcv-indexer/arcv-indexer/indexer"
)

// examineAgreement holds one vote, as indexing would.
func (d *doctor) examineAgreement(ctx context.Context) {
	all := notebook{subject: "rpc", target: "all"}
	defer func() { d.Checks = append(d.Checks, all.observations...) }()
	if err := d.config.checkQuorum(); err != nil {
		all.note("agreement", GradeFail, "%v", err)
		return
	}
	if len(d.endpoints) < 2 || d.node == nil {
		return
	}
	client, err := d.config.dial(ctx)
	if err != nil {
		// Each endpoint's own test of its chain has said why.
		return
	}
	defer client.Close()
	election, err := indexer.NewPoller(client, d.config.Finality, d.config.Quorum).Vote(ctx, indexer.Question{Now: time.Now()})
	if err != nil {
		return
	}
	causes := election.Causes()
	for _, cause := range causes {
		all.note("agreement", GradeFail, "%s", cause.Detail)
	}
	if len(causes) == 0 && election.Final != nil {
		all.note("agreement", GradeOK, "block %d is final by the vote of %d endpoint(s)", election.Final.Number, election.Voters)
	}
}
