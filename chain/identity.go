package chain

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"github.com/valyala/fastjson"
	"golang.org/x/sync/errgroup"
)

// slowEndpointWait is how long Dial waits for the other endpoints once one has named the chain.
// One that takes longer is not down: it is checked before its first use.
const slowEndpointWait = 5 * time.Second

// Identity tells chains apart. The ID alone does not: every anvil has the same one.
type Identity struct {
	ChainID uint64
	// Genesis is zero where block 0 is pruned, and the chain is then told by its ID alone.
	Genesis common.Hash
}

// MayHaveGenesis reports whether a genesis hash, which is zero if it is not known, may be this chain's.
func (id Identity) MayHaveGenesis(genesis common.Hash) bool {
	return id.Genesis == genesis || id.Genesis == common.Hash{} || genesis == common.Hash{}
}

// Admits reports whether an endpoint that says other may be on this chain.
func (id Identity) Admits(other Identity) bool {
	return other.ChainID == id.ChainID && id.MayHaveGenesis(other.Genesis)
}

// Identity is the chain that Dial found.
func (c *Client) Identity() Identity { return c.identity }

// CheckIdentity asks again which chain the endpoints are on. One that has changed is no longer
// used; if none is left, the error is ErrOtherChain.
func (c *Client) CheckIdentity(ctx context.Context) error {
	for _, e := range c.endpoints {
		e.verified.Store(false)
	}
	return c.retry(ctx, func(*endpoint) (bool, error) { return false, nil })
}

func (c *Client) verify(ctx context.Context, e *endpoint) error {
	if e.verified.Load() {
		return nil
	}
	id, err := e.askIdentity(ctx)
	if err != nil {
		return err
	}
	return c.admit(e, id)
}

func (c *Client) admit(e *endpoint, id Identity) error {
	if c.identity.Admits(id) {
		e.otherChain.Store(nil)
		e.verified.Store(true)
		e.late.Store(false)
		return nil
	}
	other := e.fail(kindOtherChain, methodBlock, fmt.Sprintf("genesis %s, not %s", id.Genesis, c.identity.Genesis))
	if id.ChainID != c.identity.ChainID {
		other = e.fail(kindOtherChain, methodChainID, fmt.Sprintf("chain ID %d, not %d", id.ChainID, c.identity.ChainID))
	}
	e.otherChain.Store(other)
	return other
}

func (e *endpoint) askIdentity(ctx context.Context) (Identity, error) {
	var id Identity
	var genesis Header
	chainID := &call{method: methodChainID, params: "[]", decode: func(v *fastjson.Value) (err error) {
		id.ChainID, err = decodeQuantity(v)
		return err
	}}
	first := headerCall(0, &genesis)
	for repeated := false; ; {
		progress, err := e.run(ctx, chainID, first)
		genesisAnswered := first.done || kindOf(first.err).oneOf(kindHistory, kindBehind)
		if chainID.done && !first.done && genesisAnswered && !repeated {
			// One passing error must not leave the endpoint to be judged by its chain ID alone.
			repeated = true
			continue
		}
		if chainID.done && genesisAnswered {
			id.Genesis = genesis.Hash
			return id, nil
		}
		if !progress || kindOf(err) != kindRate {
			return Identity{}, cmp.Or(chainID.err, err)
		}
	}
}

// claim is what one endpoint said when asked for its chain.
type claim struct {
	Identity
	err error
	// late is set if the start went on without its answer.
	late bool
}

// identify settles the client's identity as the one that was asked for, or else the one that most endpoints claim.
func (c *Client) identify(ctx context.Context) error {
	claims := c.gatherClaims(ctx)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	c.identity = mostClaimed(claims)
	if c.config.Chain != nil {
		c.identity = *c.config.Chain
	}
	var failure error
	for i, e := range c.all {
		if claims[i].err == nil {
			claims[i].err = c.admit(e, claims[i].Identity)
		}
		if kindOf(claims[i].err) == kindOtherChain && c.config.Chain == nil {
			return claims[i].err
		}
		failure = errorToReport(failure, claims[i].err)
	}
	if !slices.ContainsFunc(claims, func(c claim) bool { return c.err == nil }) {
		if len(claims) == 1 {
			return failure
		}
		return fmt.Errorf("none of the %d RPC endpoints answers; %w", len(claims), failure)
	}
	for i, e := range c.all {
		if claims[i].late {
			e.late.Store(true)
			c.config.Logger.Warn("RPC endpoint is slow to name its chain; starting without it", "endpoint", e.name)
		} else {
			e.recordHealth(claims[i].err)
		}
	}
	if c.identity.Genesis == (common.Hash{}) {
		network, known := NetworkByID(c.identity.ChainID)
		if !known {
			c.config.Logger.Warn("every endpoint has pruned block 0, so the chain is told from others by its ID alone")
		}
		c.identity.Genesis = network.Genesis
	}
	return nil
}

// isCompletedBy reports whether another claim is for the same chain ID, and has its genesis.
func (c claim) isCompletedBy(other claim) bool {
	return other.ChainID == c.ChainID && other.Genesis != common.Hash{}
}

func mostClaimed(claims []claim) (identity Identity) {
	most := 0
	for _, candidate := range claims {
		if candidate.Genesis == (common.Hash{}) && slices.ContainsFunc(claims, candidate.isCompletedBy) {
			continue
		}
		votes := 0
		for _, other := range claims {
			if candidate.err == nil && other.err == nil && candidate.Admits(other.Identity) {
				votes++
			}
		}
		if votes > most {
			identity, most = candidate.Identity, votes
		}
	}
	return identity
}

func (c *Client) gatherClaims(ctx context.Context) []claim {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	giveUp := time.AfterFunc(time.Hour, cancel)
	defer giveUp.Stop()

	claims := make([]claim, len(c.all))
	var asking errgroup.Group
	asking.SetLimit(c.Concurrency())
	for i, e := range c.all {
		asking.Go(func() error {
			claims[i] = c.firstClaim(ctx, e)
			claims[i].late = claims[i].err != nil && ctx.Err() != nil
			if claims[i].Genesis != (common.Hash{}) {
				giveUp.Reset(slowEndpointWait)
			}
			return nil
		})
	}
	_ = asking.Wait() // each claim holds its own error
	return claims
}

// firstClaim waits out a rate limit, but not a dead endpoint: at the start that is most often a typing error.
func (c *Client) firstClaim(ctx context.Context, e *endpoint) claim {
	deadline := time.Now().Add(c.patience)
	pauses := newBackoff(longestBackoff)
	for round := 1; ; round++ {
		id, err := e.askIdentity(ctx)
		k := kindOf(err)
		quickToRepeat := !k.permanent() && k != kindTimeout
		worthRepeating := k == kindRate || quickToRepeat && round < briefRounds
		if !worthRepeating || time.Now().After(deadline) {
			return claim{Identity: id, err: err}
		}
		if !sleep(ctx, pauses.NextBackOff()) {
			return claim{Identity: id, err: err}
		}
	}
}
