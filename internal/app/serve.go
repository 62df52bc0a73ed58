package app

import (
	"context"
	"errors"
	"net"
	"net/url"
	"strings"
	"sync"

	"github.com/arcv-indexer/arcv-indexer/internal/api"
	"github.com/arcv-indexer/arcv-indexer/internal/metrics"
	"github.com/arcv-indexer/arcv-indexer/internal/payable"
	"github.com/arcv-indexer/arcv-indexer/internal/web"
	"github.com/arcv-indexer/arcv-indexer/ledger"
)

// Serve answers from the database until ctx ends. Only operator calls change anything, and only payable needs a node.
func Serve(ctx context.Context, config Config, settings api.Config) error {
	server, err := listen(settings)
	if err != nil {
		return err
	}
	defer server.listener.Close()
	if len(config.RPC.URLs) > 0 {
		config.RPC.Observe = server.requests.ObserveRPC
		server.Payable = payable.NewQueue(config.PayableRate, config.Logger)
		server.Payable.Use(config.RPC)
	}
	return server.serve(ctx, &config, config.Store)
}

// server has its port, and answers nothing until it serves.
type server struct {
	api.Config
	listener net.Listener
	requests *metrics.Requests
}

func listen(settings api.Config) (*server, error) {
	listener, err := api.Listen(&settings)
	if errors.Is(err, api.ErrExposed) {
		err = WrongSettings(err)
	}
	return &server{settings, listener, metrics.NewRequests()}, err
}

// serve opens the database for itself, so that clients and indexing never wait for the same connection.
func (s *server) serve(ctx context.Context, config *Config, database ledger.Config) (err error) {
	database.Access = ledger.Write
	if s.Store, err = ledger.Open(ctx, database); err != nil {
		return err
	}
	defer s.Store.Close()
	s.Logger = config.Logger
	s.Dashboard = web.New(web.Config{
		Store: s.Store, Gateway: publicGateway(config.Gateways.Gateways), ReadyWithin: s.ReadyWithin, Logger: s.Logger,
		Commands: s.Commands,
	})
	s.Metrics = metrics.Handler(s.Store, s.Watched, s.requests, s.Logger)
	if s.Payable != nil {
		ctx, cancel := context.WithCancel(ctx)
		var answering sync.WaitGroup
		defer answering.Wait()
		defer cancel()
		answering.Go(func() { s.Payable.Run(ctx) })
	}
	return api.Serve(ctx, s.listener, s.Config)
}

// publicGateway is the first gateway whose URL has no part that could be a secret, or "".
func publicGateway(gateways []string) string {
	for _, gateway := range gateways {
		gateway = strings.TrimSuffix(gateway, "/")
		if u, err := url.Parse(gateway); err == nil && gateway == u.Scheme+"://"+u.Host {
			return gateway
		}
	}
	return ""
}
