package lineage

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/arcv-indexer/arcv-indexer/finality"
)

// Disagreements lists what a vote leaves for the operator. names has the endpoint of each ballot.
func Disagreements(names []string, verdict finality.Verdict) (causes []Cause) {
	for i, ballot := range verdict.Ballots {
		switch verdict.Standings[i] {
		case finality.Forked:
			forkedAt := *verdict.Memory.Endpoints[ballot.Endpoint].ForkedAt
			causes = append(causes, disagreement("fork "+ballot.Endpoint, names[i:i+1],
				"%s is on another fork than most endpoints, by block %d. It has no vote and is not read from until it rejoins: "+
					"resync that node, or remove its --rpc", names[i], forkedAt))
		case finality.Stuck:
			causes = append(causes, disagreement("stuck "+ballot.Endpoint, names[i:i+1],
				"%s has stood still for over five minutes while others advance. It abstains until it moves: "+
					"restart that node, or remove its --rpc", names[i]))
		}
	}

	switch trailing := trailingVoters(names, verdict); {
	case verdict.Split != nil:
		causes = append(causes, splitCause(names, verdict))
	case verdict.Needed > 1 && verdict.Voters < verdict.Needed:
		causes = append(causes, quorumCause(names, verdict))
	case verdict.Voters == 0 && verdict.AllowsIndexing():
		causes = append(causes, noTagCause(names, verdict))
	case len(trailing) > 0:
		causes = append(causes, disagreement("behind", trailing,
			"finality has waited over five minutes for %s to finalize block %d, as another endpoint has. "+
				"Compare that block on an independent node, and let them catch up or remove the --rpc that is wrong",
			strings.Join(trailing, " and "), verdict.Memory.Awaited.Height))
	}
	return causes
}

func disagreement(key string, endpoints []string, format string, args ...any) Cause {
	return Cause{
		Kind:     FindingEndpointsDisagree,
		Key:      key,
		Detail:   fmt.Sprintf(format, args...),
		Evidence: map[string]string{"endpoint": strings.Join(endpoints, ", ")},
	}
}

func splitCause(names []string, verdict finality.Verdict) Cause {
	var dissenting, sides []string
	for i, ballot := range verdict.Ballots {
		if dissent := verdict.Memory.Endpoints[ballot.Endpoint].Dissent; dissent != nil {
			dissenting = append(dissenting, names[i])
			sides = append(sides, names[i]+" has "+dissent.Hash.Hex())
		}
	}
	return disagreement("split", dissenting,
		"the endpoints differ at block %d and none has a majority, so finality waits: %s. "+
			"Compare that block on an independent node, and remove the --rpc that is wrong or add another",
		*verdict.Split, strings.Join(sides, "; "))
}

func quorumCause(names []string, verdict finality.Verdict) Cause {
	var abstaining, reasons []string
	for i, standing := range verdict.Standings {
		if standing != finality.Voting {
			abstaining = append(abstaining, names[i])
			reasons = append(reasons, fmt.Sprintf("%s is %s", names[i], standing))
		}
	}
	return disagreement("quorum", abstaining,
		"--quorum is %d and only %d can vote, so finality waits: %s. Mend or replace them, or lower --quorum",
		verdict.Needed, verdict.Voters, strings.Join(reasons, "; "))
}

func noTagCause(names []string, verdict finality.Verdict) Cause {
	var lacking []string
	for _, i := range verdict.Witnesses() {
		lacking = append(lacking, names[i])
	}
	return disagreement("tag", lacking,
		"no endpoint on the majority's chain names a final block, so finality waits: the block tag is not served by %s. "+
			"Mend them, add an --rpc that serves it, or choose --finality confirmations:N", strings.Join(lacking, " or "))
}

// trailingVoters names those that finality has waited too long for.
func trailingVoters(names []string, verdict finality.Verdict) (trailing []string) {
	if !verdict.Overdue {
		return nil
	}
	for i, ballot := range verdict.Ballots {
		finalized := ballot.Final != nil && *ballot.Final >= verdict.Memory.Awaited.Height
		lacksBlock := verdict.Standings[i] == finality.LacksTag && ballot.Head < verdict.Memory.Awaited.Height
		if lacksBlock || (verdict.Standings[i] == finality.Voting && !finalized) {
			trailing = append(trailing, names[i])
		}
	}
	return trailing
}

// SetAside is the endpoints whose answers cannot be right.
type SetAside struct {
	// Endpoints are the IDs of those that are known to be wrong.
	Endpoints []string `json:"endpoints,omitempty"`
	// All is set if none is left whose answers fit.
	All bool `json:"all,omitempty"`
}

// EndpointSetAside is the finding for one endpoint that is known to be wrong.
func EndpointSetAside(id, name, reason string) Cause {
	detail := fmt.Sprintf("%s is set aside until its answers are right again: %s", name, reason)
	return Cause{Kind: FindingEndpointSetAside, Key: id, Detail: detail, Evidence: map[string]string{"endpoint": name}}
}

// NoEndpointFits is the finding for answers that fit the settings on no endpoint. Either may be wrong.
func NoEndpointFits(names []string, reason string) Cause {
	all := strings.Join(names, ", ")
	detail := fmt.Sprintf("the answers of %s are set aside until they fit the settings: %s", all, reason)
	return Cause{Kind: FindingEndpointSetAside, Key: "all", Detail: detail, Evidence: map[string]string{"endpoint": all}}
}

// chainLacksBlock is the evidence "chain" of a cursor_ahead finding whose block cannot exist.
const chainLacksBlock = "has no such block"

// CursorAhead is the finding for a final block that lies beyond the head of every endpoint.
// rewindTo is the last block that the nodes have too, or nil if the ledger has verified later ones.
func CursorAhead(final finality.BlockRef, impossible bool, rewindTo *uint64) Cause {
	evidence := map[string]string{"block_number": strconv.FormatUint(final.Number, 10), "held_hash": final.Hash.Hex()}
	problem := "far beyond the head of every endpoint"
	if impossible {
		problem, evidence["chain"] = "and the chain has no such block", chainLacksBlock
	}
	shared := "it has verified blocks that the endpoints lack or do not call final"
	if rewindTo != nil {
		shared = fmt.Sprintf("block %d is the last that the nodes have too", *rewindTo)
		evidence["rewind_to"] = strconv.FormatUint(*rewindTo, 10)
	}
	detail := fmt.Sprintf("the ledger holds block %d to be final, %s, so nothing is being indexed; %s", final.Number, problem, shared)
	return Cause{Kind: FindingCursorAhead, Key: final.Hash.Hex(), Detail: detail, Evidence: evidence}
}
