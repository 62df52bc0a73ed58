package chain

import (
	"bytes"
	"context"
	"time"

	"github.com/coder/websocket"
)

// maxNoticeBytes holds a new head that lists its transactions. A longer message ends the subscription, which is made again.
const maxNoticeBytes = 1 << 20

// Heads signals to its reader whenever a ws(s) endpoint announces a block, until ctx ends or the client
// is closed. Signals that are not read merge into one. The channel is never closed, and never fires
// if all endpoints are http(s), so poll as well.
func (c *Client) Heads(ctx context.Context) <-chan struct{} {
	signals := make(chan struct{}, 1)
	for _, e := range c.endpoints {
		socket, ok := e.transport.(socketTransport)
		if !ok {
			continue
		}
		c.background(func(lifetime context.Context) {
			watching, stop := context.WithCancel(ctx)
			defer stop()
			defer context.AfterFunc(lifetime, stop)()
			pauses := newBackoff(longestCooldown)
			for watching.Err() == nil {
				if socket.watchHeads(watching, c.config.Timeout, signals) {
					pauses.Reset()
				}
				sleep(watching, pauses.NextBackOff())
			}
		})
	}
	return signals
}

// watchHeads follows one subscription until it fails or is quiet for too long, and reports whether
// it brought any head.
func (t socketTransport) watchHeads(ctx context.Context, quiet time.Duration, signals chan<- struct{}) (heard bool) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	watchdog := time.AfterFunc(quiet, cancel)
	defer watchdog.Stop()
	conn, _, err := t.dial(ctx)
	if err != nil {
		return false
	}
	defer func() { _ = conn.CloseNow() }()

	const subscribe = `{"jsonrpc":"2.0","id":1,"method":"eth_subscribe","params":["newHeads"]}`
	if conn.Write(ctx, websocket.MessageText, []byte(subscribe)) != nil {
		return false
	}
	conn.SetReadLimit(maxNoticeBytes)
	for {
		_, message, err := conn.Read(ctx)
		if err != nil {
			return heard
		}
		if !bytes.Contains(message, []byte(`"eth_subscription"`)) {
			continue
		}
		heard = true
		watchdog.Reset(quiet)
		select {
		case signals <- struct{}{}:
		default:
		}
	}
}
