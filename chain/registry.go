package chain

import (
	"context"
	"fmt"
	"slices"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// ErrCountReverts is a bindings.ErrWrongABI that may also mean a wrong address.
var ErrCountReverts = fmt.Errorf("%w: datasetCount() reverts", bindings.ErrWrongABI)

// Registry reads one deployed registry's state, in bulk.
type Registry struct {
	Client   *Client
	Address  common.Address
	Contract *bindings.Contract
	// Token is what it pays in, from Client.Token, or zero if that is the chain's own coin.
	Token lineage.Currency
}

// On is the same registry, read through one of the client's endpoints.
func (r Registry) On(endpoint *Client) Registry {
	r.Client = endpoint
	return r
}

// State is part of a registry's state at one block.
type State struct {
	// Datasets has RecordNone for an id that is not given out.
	Datasets map[lineage.Uint256]lineage.Record
	// StatusValues has the status of each dataset as a number, if that was asked for.
	StatusValues map[lineage.Uint256]uint8
	// Bounties lacks those that do not exist, and all if the ABI has no getter.
	Bounties map[lineage.Uint256]lineage.BountyRecord
	// Count is nil unless it was asked for and the contract has it.
	Count *lineage.Uint256
	// Balance is the registry's, in what it pays in. It is nil unless it was asked for and the node tells it.
	Balance *lineage.Amount
	// Hashes has those that were asked for, of the blocks that the chain remembers.
	Hashes finality.Hashes
}

// StateQuery names what to read.
type StateQuery struct {
	Datasets, Bounties []lineage.Uint256
	Count, Balance     bool
	// StatusValues reads datasets without the enum: their records have no Status.
	StatusValues bool
	// Hashes are heights of earlier blocks. The query must ask for something else too.
	Hashes []uint64
}

// Reading is state, and the blocks that it is of.
type Reading struct {
	*State
	Span
}

// State reads all of a query at one block. Where that block's state is refused, the error is ErrStateUnavailable.
func (r Registry) State(ctx context.Context, at finality.BlockRef, query StateQuery) (*State, error) {
	reading, err := r.At(ctx, Header{BlockRef: at}, query)
	return reading.State, err
}

// At is State as a Reading.
func (r Registry) At(ctx context.Context, block Header, query StateQuery) (Reading, error) {
	return r.onSoundEndpoint(query, func(r Registry) (Reading, error) {
		state, err := r.read(query, func(reads []*read) ([]CallResult, uint64, error) {
			results, err := r.Client.results(ctx, block.BlockRef, reads)
			return results, block.Number, err
		})
		return Reading{State: state, Span: Span{Block: block, Last: block}}, err
	})
}

// Latest reads all of a query from the newest state, and says at which block. It works on every endpoint.
func (r Registry) Latest(ctx context.Context, query StateQuery) (Reading, error) {
	return r.LatestFrom(ctx, 0, query)
}

// LatestFrom is Latest, and refuses state from below block lowest with ErrBehind.
func (r Registry) LatestFrom(ctx context.Context, lowest uint64, query StateQuery) (Reading, error) {
	return r.onSoundEndpoint(query, func(r Registry) (reading Reading, err error) {
		reading.State, err = r.read(query, func(reads []*read) (results []CallResult, block uint64, err error) {
			results, reading.Span, err = r.Client.latestResults(ctx, lowest, reads)
			return results, reading.Last.Number, err
		})
		return reading, err
	})
}

// asker makes reads, and says at which block.
type asker func(reads []*read) (results []CallResult, block uint64, err error)

// read blames the ABI or the enum only if a second answer does not decode either.
func (r Registry) read(query StateQuery, ask asker) (*State, error) {
	state, err := r.readOnce(query, ask)
	if isMisfit(err) {
		return r.readOnce(query, ask)
	}
	return state, err
}

// question is one thing to read. Where a contract's versions have different getters for it, it has a call for each.
type question struct {
	calls [][]byte
	take  func(Registry, CallResult) error
}

func (r Registry) readOnce(query StateQuery, ask asker) (*State, error) {
	state := &State{
		Datasets: make(map[lineage.Uint256]lineage.Record, len(query.Datasets)),
		Bounties: map[lineage.Uint256]lineage.BountyRecord{},
	}
	if query.StatusValues {
		state.StatusValues = map[lineage.Uint256]uint8{}
	}
	var questions []question
	var calls [][]byte
	add := func(versions [][]byte, take func(Registry, CallResult) error) {
		if len(versions) > 0 {
			questions = append(questions, question{versions, take})
			calls = append(calls, versions...)
		}
	}
	for _, id := range query.Datasets {
		state.Datasets[id] = lineage.Record{Status: lineage.RecordNone}
		add(r.Contract.DatasetCalls(id), func(r Registry, result CallResult) error { return r.takeDataset(state, id, result) })
	}
	for _, id := range query.Bounties {
		add(r.Contract.BountyCalls(id), func(r Registry, result CallResult) error { return r.takeBounty(state, id, result) })
	}
	if query.Count {
		add(r.Contract.CountCalls(), func(r Registry, result CallResult) error { return r.takeCount(state, result) })
	}
	if query.Balance {
		add([][]byte{nil}, func(r Registry, result CallResult) error { return r.takeBalance(state, result) })
	}

	reads := r.readsOf(calls)
	// Hashes go first, so that they are never left over for a call of their own.
	hashes := hashReads(query.Hashes, reads)
	results, block, err := ask(slices.Concat(hashes, reads))
	if err != nil {
		return nil, err
	}
	state.Hashes, results = hashesOf(hashes), results[len(hashes):]
	r.Contract = r.Contract.At(block)
	for _, q := range questions {
		if err := q.take(r, firstAnswer(results[:len(q.calls)])); err != nil {
			return nil, err
		}
		results = results[len(q.calls):]
	}
	return state, nil
}

// firstAnswer is that of the newest getter which the contract has.
func firstAnswer(results []CallResult) CallResult {
	for _, result := range results {
		if !result.absent() {
			return result
		}
	}
	return results[0]
}

// absent is how a contract answers for an unknown id if its getter checks, and how a block before its deployment does.
func (result CallResult) absent() bool { return result.Reverted || len(result.Data) == 0 }

func (r Registry) takeDataset(state *State, id lineage.Uint256, result CallResult) (err error) {
	if result.absent() {
		return nil
	}
	if state.StatusValues != nil {
		state.Datasets[id], state.StatusValues[id], err = r.Contract.RawDataset(result.Data)
	} else {
		state.Datasets[id], err = r.Contract.DecodeDataset(result.Data)
	}
	if err != nil {
		return fmt.Errorf("dataset %s: %w", id, err)
	}
	return nil
}

func (r Registry) takeBounty(state *State, id lineage.Uint256, result CallResult) error {
	if result.absent() {
		return nil
	}
	bounty, err := r.Contract.DecodeBounty(result.Data)
	if err != nil {
		return fmt.Errorf("bounty %s: %w", id, err)
	}
	if bounty.Sponsor == nil || *bounty.Sponsor != (common.Address{}) {
		state.Bounties[id] = bounty
	}
	return nil
}

// readsOf puts the call for the balance to the token, if the registry pays in one.
func (r Registry) readsOf(calls [][]byte) []*read {
	reads := newReads(r.Address, calls)
	for i := range reads {
		if reads[i].balance && r.Token.IsToken() {
			reads[i] = &read{to: r.Token.Address, calldata: balanceOfCall(r.Address)}
		}
	}
	return reads
}

func (r Registry) takeBalance(state *State, result CallResult) error {
	predatesToken := r.Token.IsToken() && !result.Reverted && len(result.Data) == 0
	if result.isWord() || predatesToken {
		state.Balance = new(lineage.Uint256FromBytes(result.Data).Amount())
	}
	return nil
}

func (r Registry) takeCount(state *State, result CallResult) (err error) {
	if result.absent() && !r.Contract.AlwaysCounts() {
		return nil
	}
	state.Count = &lineage.Uint256{}
	if result.Reverted {
		return ErrCountReverts
	}
	if !result.absent() {
		*state.Count, err = r.Contract.DecodeCount(result.Data)
	}
	return err
}
