package app

import (
	"context"
	"errors"
	"fmt"

	"github.com/ethereum/go-ethereum/common/hexutil"
	"golang.org/x/sync/errgroup"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/indexer"
)

var errNoContract = errors.New("there is no contract")

// connection is to the chain on which the registry was found.
type connection struct {
	*chain.Client
	// Head is the latest block at the time.
	Head   chain.Header
	poller *indexer.Poller
}

func (c *Config) dial(ctx context.Context) (*chain.Client, error) {
	rpc := c.RPC
	rpc.Logger = c.Logger
	return chain.Dial(ctx, rpc)
}

// CheckQuorum refuses a quorum that the endpoints could never meet. Dialling reports a URL that is not valid.
func (c *Config) CheckQuorum() error {
	if nodes, err := chain.Nodes(c.RPC.URLs); err == nil && c.Quorum > nodes {
		return WrongSettings(fmt.Errorf("--quorum is %d, but --rpc names only %d different endpoint(s): add endpoints, or lower --quorum",
			c.Quorum, nodes))
	}
	return nil
}

// connect dials the endpoints, and checks that they are on the chain that was asked for and that the registry has code there.
func connect(ctx context.Context, config *Config) (*connection, error) {
	if err := config.CheckQuorum(); err != nil {
		return nil, err
	}
	client, err := config.dial(ctx)
	if err != nil {
		return nil, err
	}
	node := &connection{Client: client, poller: indexer.NewPoller(client, config.Finality, config.Quorum)}
	if err := node.check(ctx, config); err != nil {
		client.Close()
		return nil, err
	}
	return node, nil
}

func (c *Config) checkChainID(client *chain.Client) error {
	if chainID := client.Identity().ChainID; c.ChainID != nil && *c.ChainID != chainID {
		return fmt.Errorf("%s is %w: its chain ID is %d, not %d: correct --rpc, or --network and --chain-id",
			client.Name(), chain.ErrOtherChain, chainID, *c.ChainID)
	}
	return nil
}

func (n *connection) check(ctx context.Context, config *Config) error {
	chainID := n.Identity().ChainID
	if err := config.checkChainID(n.Client); err != nil {
		return err
	}
	if n.poller.Several() {
		// This keeps the calls below from an endpoint on a minority fork.
		if _, err := n.poller.Vote(ctx, indexer.Question{Hurried: true}); err != nil {
			return err
		}
	}
	var hasCode bool
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(n.Concurrency())
	group.Go(func() (err error) { hasCode, err = n.HasCode(ctx, config.Registry, nil); return err })
	group.Go(func() (err error) { n.Head, err = n.Client.Head(ctx); return err })
	if err := group.Wait(); err != nil || hasCode {
		return err
	}
	return WrongSettings(fmt.Errorf("%w at %s on chain %d, as of block %d: "+
		"check --registry, and that --rpc is the right chain and in sync",
		errNoContract, hexutil.Encode(config.Registry[:]), chainID, n.Head.Number))
}
