package chain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ethereum/go-ethereum/common"
)

// Span is the blocks on which a reading of the newest state fell. The endpoint had both at their heights afterwards.
type Span struct {
	// Block is the lowest and Last the highest. They differ if the chain moved between a reading's calls.
	Block, Last Header
	// Bracketed is set if the blocks are only the head before and after the reading. Behind a load
	// balancer, a backend that lags may then have given older state.
	Bracketed bool
}

// MayPredate reports whether the reading could be of state from before a block, in spite of what the span says.
func (s Span) MayPredate(number uint64) bool {
	return s.Bracketed && s.Block.Number < number+lagBlocks
}

// OnlyLatest reports whether every endpoint has lately refused state at any block but the tag `latest`.
func (c *Client) OnlyLatest() bool {
	return !slices.ContainsFunc(c.endpoints, func(e *endpoint) bool { return !e.onlyLatest.Active() })
}

// errOnlyLatest spares a call that is known to be refused.
func (e *endpoint) errOnlyLatest(method string) error {
	return e.fail(kindState, method, "it serves state only at the tag latest")
}

// LatestCalls reads a contract's newest state, at block lowest or above, once for each calldata, and returns the results in order.
// A nil calldata reads the contract's balance as one word, which is reverted if the node does not offer that.
// It may use Multicall3, so a read must not depend on its sender. It works also where state is served only at the tag `latest`.
func (c *Client) LatestCalls(ctx context.Context, lowest uint64, to common.Address, calldata [][]byte) ([]CallResult, Span, error) {
	return c.latestResults(ctx, lowest, newReads(to, calldata))
}

func (c *Client) latestResults(ctx context.Context, lowest uint64, reads []*read) ([]CallResult, Span, error) {
	var err error
	for _, view := range c.Endpoints() {
		reading := &latestReading{client: view, endpoint: view.endpoints[0], lowest: lowest, reads: reads}
		var failed error
		for range briefRounds {
			forgetResults(reads)
			reading.claims, reading.bracketed = nil, false
			var span Span
			if span, failed = reading.read(ctx); failed == nil {
				return resultsOf(reading.reads), span, nil
			}
			if !errors.Is(failed, errOffChain) {
				break
			}
		}
		if ctx.Err() != nil {
			return nil, Span{}, ctx.Err()
		}
		err = cmp.Or(err, failed)
	}
	return nil, Span{}, err
}

// errOffChain means that state was read at a block that the endpoint does not have at that height.
var errOffChain = errors.New("state was read at a block that is not on the endpoint's chain")

// latestReading is one reading of the newest state, on one endpoint.
type latestReading struct {
	client   *Client
	endpoint *endpoint
	lowest   uint64
	reads    []*read

	claims    []blockClaim
	bracketed bool
}

// blockClaim is what an answer says of the block that it came from. A call cannot see its own block's
// hash, so Multicall3 gives the parent's. The hash that is not known is zero.
// On Arc the parent is enough, since two blocks never have the same one.
type blockClaim struct {
	number       uint64
	hash, parent common.Hash
}

func (c blockClaim) fits(header Header) bool {
	if c.hash == (common.Hash{}) {
		return c.parent == header.Parent
	}
	return c.hash == header.Hash
}

func (r *latestReading) read(ctx context.Context) (Span, error) {
	if !r.endpoint.onlyLatest.Active() {
		err := r.readAtHead(ctx)
		if err == nil {
			r.endpoint.onlyLatest.Reset()
			return r.confirm(ctx)
		}
		if !errors.Is(err, ErrStateUnavailable) {
			return Span{}, err
		}
	}
	if err := r.readAtTag(ctx); err != nil {
		return Span{}, err
	}
	r.endpoint.onlyLatest.Failed()
	return r.confirm(ctx)
}

// readAtHead names the head, so that all calls read one block.
func (r *latestReading) readAtHead(ctx context.Context) error {
	head, err := r.head(ctx)
	if err != nil {
		return err
	}
	if err := r.client.answer(ctx, head.BlockRef, r.reads); err != nil {
		forgetResults(r.reads)
		return err
	}
	r.claims = append(r.claims, blockClaim{number: head.Number, hash: head.Hash})
	return nil
}

// head asks for block lowest if a lagging backend has answered. The node then waits for it, or refuses.
func (r *latestReading) head(ctx context.Context) (Header, error) {
	head, err := r.client.Tagged(ctx, "latest")
	if err != nil || head.Number >= r.lowest {
		return head, err
	}
	headers, err := r.client.Headers(ctx, []uint64{r.lowest})
	if err != nil {
		return Header{}, err
	}
	return headers[0], nil
}

func (r *latestReading) readAtTag(ctx context.Context) error {
	err := r.client.retry(ctx, func(e *endpoint) (bool, error) {
		open := unanswered(r.reads)
		narrowed, err := e.inGroups(open, 1, func(group []*read) ([]CallResult, error) { return r.aggregateAtTag(ctx, group) })
		return narrowed || len(unanswered(open)) < len(open), err
	})
	if err != nil {
		return err
	}
	if open := unanswered(r.reads); len(open) > 0 || len(r.reads) == 0 {
		return r.bracket(ctx, open)
	}
	return nil
}

// aggregateAtTag asks for the block in the same call as the reads, so no other backend or block can come between.
func (r *latestReading) aggregateAtTag(ctx context.Context, group []*read) ([]CallResult, error) {
	blockReads := newReads(Multicall3, [][]byte{multicall3().PackGetBlockNumber(), multicall3().PackGetLastBlockHash()})
	results, err := aggregate(append(blockReads, group...), func(outer *read) error {
		_, err := r.endpoint.readLatest(ctx, []*read{outer})
		return err
	})
	if err != nil {
		return nil, err
	}
	number, parent := results[0], results[1]
	if !number.isWord() || !parent.isWord() {
		return nil, errNoMulticall
	}
	height := common.Hash(number.Data).Big()
	if !height.IsInt64() {
		return nil, r.endpoint.fail(kindBadAnswer, methodCall, "Multicall3 gave the block number "+height.String())
	}
	if height.Uint64() < r.lowest {
		return nil, r.endpoint.fail(kindBehind, methodCall, fmt.Sprintf("its latest state is of block %d, below %d", height, r.lowest))
	}
	r.claims = append(r.claims, blockClaim{number: height.Uint64(), parent: common.Hash(parent.Data)})
	return results[len(blockReads):], nil
}

func (result CallResult) isWord() bool {
	return !result.Reverted && len(result.Data) == common.HashLength
}

// bracket makes plain calls between two readings of the head.
func (r *latestReading) bracket(ctx context.Context, reads []*read) error {
	before, err := r.head(ctx)
	if err != nil {
		return err
	}
	err = r.client.retry(ctx, func(e *endpoint) (bool, error) { return e.readLatest(ctx, unanswered(reads)) })
	if err != nil {
		return err
	}
	after, err := r.head(ctx)
	if err != nil {
		return err
	}
	for _, head := range []Header{before, after} {
		r.claims = append(r.claims, blockClaim{number: head.Number, hash: head.Hash})
	}
	r.bracketed = true
	return nil
}

// readLatest makes one eth_call for each read, at the tag.
func (e *endpoint) readLatest(ctx context.Context, reads []*read) (progress bool, err error) {
	calls := make([]*call, len(reads))
	for i, r := range reads {
		calls[i] = r.call("", latest)
	}
	_, _ = e.run(ctx, calls...)
	takeReverts(reads, calls)
	return len(unanswered(reads)) < len(reads), mostRetryable(calls)
}

// confirm asks by number for every block that an answer named.
func (r *latestReading) confirm(ctx context.Context) (Span, error) {
	var numbers []uint64
	for _, claim := range r.claims {
		numbers = append(numbers, claim.number)
	}
	slices.Sort(numbers)
	numbers = slices.Compact(numbers)
	headers, err := r.client.Headers(ctx, numbers)
	if errors.Is(err, ErrBehind) {
		return Span{}, fmt.Errorf("%w: %w", errOffChain, err)
	} else if err != nil {
		return Span{}, err
	}
	for _, claim := range r.claims {
		if !claim.fits(headers[slices.Index(numbers, claim.number)]) {
			return Span{}, fmt.Errorf("%w: block %d at %s", errOffChain, claim.number, r.endpoint.name)
		}
	}
	return Span{Block: headers[0], Last: headers[len(headers)-1], Bracketed: r.bracketed}, nil
}
