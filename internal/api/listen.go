package api

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"golang.org/x/net/netutil"
	"golang.org/x/sync/semaphore"
)

const (
	// maxConnections keeps clients from using up the file descriptors that indexing needs. More wait while all have a request.
	maxConnections = 2048
	// maxHeaderBytes leaves room for the cookies that a proxy's login adds.
	maxHeaderBytes = 64 << 10
	// requestTimeout is for a client to send its request, and writeTimeout to take a reply, or a part of a long one.
	requestTimeout = 10 * time.Second
	writeTimeout   = time.Minute
	idleTimeout    = time.Minute
	// shutdownGrace lets replies that are being written end.
	shutdownGrace = time.Second
)

// ErrExposed means that the ledger would be open to the network, and nobody said that it should be.
var ErrExposed = errors.New("give --api-token, or --public to let anyone read")

// Listen takes the port.
func Listen(config *Config) (net.Listener, error) {
	address, err := net.ResolveTCPAddr("tcp", config.Listen)
	if err != nil {
		return nil, fmt.Errorf("cannot listen on %s: %w: correct --listen", config.Listen, err)
	}
	if !address.IP.IsLoopback() && config.Token == "" && !config.Public {
		return nil, fmt.Errorf("--listen %s can be reached from other machines: %w", config.Listen, ErrExposed)
	}
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%w: end the program that has the port, or choose another with --listen", err)
	}
	return listener, nil
}

// Serve answers requests until ctx ends.
func Serve(ctx context.Context, listener net.Listener, config Config) error {
	idle := newIdleConnections()
	server := &http.Server{
		Handler: idle.untilWholeRequest(New(config)), BaseContext: func(net.Listener) context.Context { return ctx },
		ReadTimeout: requestTimeout, WriteTimeout: writeTimeout, IdleTimeout: idleTimeout, MaxHeaderBytes: maxHeaderBytes,
		ConnContext: withConnection,
		ConnState: func(connection net.Conn, state http.ConnState) {
			idle.note(connection, state)
			if state == http.StateIdle || state == http.StateClosed {
				connection.(*meteredConnection).endRequest()
			}
		},
		ErrorLog: slog.NewLogLogger(config.Logger.Handler(), slog.LevelWarn),
	}
	defer server.Close()
	limited := netutil.LimitListener(listener, maxConnections)
	metered := meteredListener{limited, semaphore.NewWeighted(requestMemory)}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(metered) }()
	config.Logger.Info("serving", "url", "http://"+listener.Addr().String())
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	// Close cuts off whoever is left.
	_ = server.Shutdown(grace)
	return ctx.Err()
}

type controllerKey struct{}

// withController lets a route reach its connection, which the library keeps from it.
func withController(w http.ResponseWriter, r *http.Request) *http.Request {
	return r.WithContext(context.WithValue(r.Context(), controllerKey{}, http.NewResponseController(w)))
}

func controllerOf(ctx context.Context) *http.ResponseController {
	return ctx.Value(controllerKey{}).(*http.ResponseController)
}

// allowWriting gives the client writeTimeout from now, for replies that take longer than that in all.
func allowWriting(ctx context.Context) {
	// It fails only on a closed connection, and then so does the write.
	_ = controllerOf(ctx).SetWriteDeadline(time.Now().Add(writeTimeout))
}
