// Package finality says which block is final, who says so, and whether a final block has changed.
// It is pure: package indexer asks the endpoints, and does what these rules decide.
//
// A payment is final once its block is final here and its checks have passed in package lineage.
// A block becomes final in these steps:
//
//  1. The [Policy] says what each endpoint is asked: a block tag, or a count of confirmations (policy.go).
//  2. [Tags] says which of an endpoint's replies are believed, and which must be confirmed first (tags.go).
//  3. [Health] says when an endpoint that fails stops counting as a voter (health.go).
//  4. [Vote] takes a [Ballot] from each endpoint, and finds the highest block that a majority has finalized (vote.go).
//     The hashes of all that answer count, whether or not they can finalize: see [Verdict.Witnesses].
//     Its [Memory] keeps forks and standstills (memory.go), and what an endpoint said before it failed (last_word.go).
//  5. The [Verdict] says which endpoints may be indexed from (sources.go).
//  6. [Horizon.NextFinal] holds that block final, as far as the ledger has indexed (block.go).
//     [Horizon.AttestedBy] says whether one endpoint vouched for it, or several (attestation.go).
//
// On Arc, a block that the validators have [Signed] outranks all of this: see [VoteUnder] and [SignedChain] (signed.go).
//
// Only another hash at a height that the ledger holds is taken for a fork. A node that lacks a block is merely behind.
//
//  1. [ForkSearch] finds the last block that the node and the ledger share (fork.go).
//  2. [Horizon.Judge] calls a fork above the final block a reorg, which is followed, and any other a [Violation].
//  3. [Verdict.FateOf] weighs what the witnesses say when they are asked again (ballot.go). The ledger halts
//     only if the block is [Replaced], and resumes by itself if its final block is [Upheld] later.
//  4. While it is halted, [Horizon.Revoked] names the blocks whose settlements no longer stand.
//
// A final block that lies above every endpoint's head is no fork. [Lead] says when that needs the operator (ahead.go).
package finality
