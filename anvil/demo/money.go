package main

import (
	"context"
	"fmt"
	"time"

	"github.com/arcv-indexer/arcv-indexer/escrow"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

func (s *story) bountyFunds(ctx context.Context) error {
	sponsor := s.market.registry.As(s.market.node.Accounts[8])
	fmt.Println("   A sponsor funds a bounty with ten rewards of 10 ETH.")
	bounty, err := sponsor.CreateBounty(hundredths(10_00), 10)
	if err != nil {
		return err
	}
	if err := s.reportEscrow(ctx, bounty); err != nil {
		return err
	}

	fmt.Println("   They top it up with 75 ETH.")
	if _, err := sponsor.TopUp(bounty, hundredths(75_00)); err != nil {
		return err
	}
	if err := s.reportEscrow(ctx, bounty); err != nil {
		return err
	}

	fmt.Println("   No dataset comes, so they take their money back.")
	if _, err := sponsor.Refund(bounty); err != nil {
		return err
	}
	return s.reportEscrow(ctx, bounty)
}

func (s *story) reportEscrow(ctx context.Context, bounty uint64) error {
	statement, err := s.awaitStatement(ctx, func(st *escrow.Statement) bool { return st.Reconciled && lineOf(st, bounty) != nil })
	if err != nil {
		return err
	}
	line := lineOf(statement, bounty)
	report("bounty %d: %s funded, %s refunded, %s in escrow. The books equal the chain's balance",
		bounty, s.coins(line.Funding), s.coins(line.Refunds), s.coins(*line.Closing))
	return nil
}

// lineOf is nil until the bounty's escrow is known.
func lineOf(statement *escrow.Statement, bounty uint64) *escrow.BountyLine {
	for _, line := range statement.Bounties {
		if line.BountyID != nil && *line.BountyID == lineage.NewUint256(bounty) && line.Closing != nil {
			return &line
		}
	}
	return nil
}

func (s *story) sweep(ctx context.Context) error {
	fmt.Println("   The admin sends 625 ETH of the sponsors' money to an account of their own. The contract logs nothing.")
	if _, err := s.market.registry.SweepSilently(s.market.node.Accounts[9], hundredths(625_00)); err != nil {
		return err
	}
	swept := time.Now()
	statement, err := s.awaitStatement(ctx, func(st *escrow.Statement) bool {
		return len(st.Outflows) > 0 && st.Outflows[0].Kind == escrow.Unexplained && st.Outflows[0].FindingID != nil
	})
	if err != nil {
		return err
	}
	outflow := statement.Outflows[0]
	report("after %.1f s, finding %d is open: %s\n     %s went to %#x\n     in transaction %s",
		time.Since(swept).Seconds(), *outflow.FindingID, lineage.FindingUnexplainedOutflow,
		s.coins(outflow.Amount), *outflow.Counterparty, outflow.TxHash)
	report("the statement has %s unexplained. See %s/money", s.coins(statement.Unexplained), s.indexer.url)
	return nil
}

// awaitStatement mines a block at each beat, until the statement takes in the present head and something holds of it.
func (s *story) awaitStatement(ctx context.Context, holds func(*escrow.Statement) bool) (*escrow.Statement, error) {
	head, err := s.market.node.Head()
	if err != nil {
		return nil, err
	}
	var statement *escrow.Statement
	mine := s.miner()
	err = s.await(ctx, fmt.Sprintf("the statement takes in block %d", head.Number), func() (bool, error) {
		statement = &escrow.Statement{}
		if err := s.indexer.get(ctx, "/v1/statement", statement); err != nil {
			return false, err
		}
		if audited := statement.AuditedBlock; audited != nil && *audited >= head.Number && holds(statement) {
			return true, nil
		}
		return false, mine()
	})
	return statement, err
}

func (s *story) coins(amount lineage.Amount) string {
	return lineage.Coin(s.market.node.ChainID).Format(amount.Big())
}
