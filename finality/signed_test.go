package finality

import (
	"testing"
	"time"

	"github.com/ethereum/go-ethereum/common"
)

func TestACertificateOutranksTheBallots(t *testing.T) {
	right, wrong := common.Hash{1}, common.Hash{2}
	ballot := func(name string, final uint64, hash common.Hash) Ballot {
		return Ballot{Endpoint: name, Node: name, Reply: Answered, Head: final, Final: &final, Hashes: map[uint64]common.Hash{final: hash}}
	}
	outvoted := Memory{Endpoints: map[string]Record{"a": {ForkedAt: new(uint64(9))}}}
	for name, c := range map[string]struct {
		ballots []Ballot
		memory  Memory
		quorum  int
	}{
		"a tie":                {ballots: []Ballot{ballot("a", 9, right), ballot("b", 9, wrong)}},
		"a majority":           {ballots: []Ballot{ballot("a", 9, right), ballot("b", 9, wrong), ballot("c", 9, wrong)}},
		"an earlier majority":  {ballots: []Ballot{ballot("a", 9, right), ballot("b", 9, wrong), ballot("c", 9, wrong)}, memory: outvoted},
		"a quorum that trails": {ballots: []Ballot{ballot("a", 9, right), ballot("b", 3, right)}, quorum: 2},
	} {
		verdict := VoteUnder(Signed{9: right}, c.ballots, c.memory, c.quorum, time.Time{})
		if verdict.Final == nil || *verdict.Final != (BlockRef{Number: 9, Hash: right}) || verdict.Agreed != nil {
			t.Errorf("%s: final is %v, agreed %v", name, verdict.Final, verdict.Agreed)
		}
		for i, ballot := range c.ballots {
			if forked := verdict.Standings[i] == Forked; forked != (ballot.Hashes[9] == wrong) {
				t.Errorf("%s: %s is %s", name, ballot.Endpoint, verdict.Standings[i])
			}
		}
	}
}

func TestAboveAForkOnlySignedBlocksAreBelieved(t *testing.T) {
	chain := SignedChain{Signed: Signed{5: {1}, 7: {1}}, ForkedAt: new(uint64(5))}
	for block, believed := range map[BlockRef]bool{
		{4, common.Hash{2}}: true, {5, common.Hash{2}}: false, {5, common.Hash{1}}: true,
		{6, common.Hash{2}}: false, {7, common.Hash{1}}: true,
	} {
		if err := chain.Check(block); (err == nil) != believed {
			t.Errorf("block %s: got %v", block, err)
		}
	}
}
