package chain

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/coder/websocket"
	"github.com/valyala/fastjson"
)

// socketTransport carries one request at a time on each of a few WebSockets. An error with a null
// id then has one owner, and a socket that goes quiet takes no other request down with it.
type socketTransport struct {
	url    string
	client *http.Client
	idle   chan *websocket.Conn
}

func (t socketTransport) exchange(ctx context.Context, request []byte, reply *bytes.Buffer) (envelope, error) {
	select {
	case conn := <-t.idle:
		err := t.use(ctx, conn, request, reply)
		if err == nil || errors.Is(err, errReplyTooLarge) {
			return envelope{status: http.StatusOK}, err
		}
		// Servers drop idle sockets, so the others are suspect too and a new one gets its chance.
		t.close()
	default:
	}
	conn, refusal, err := t.dial(ctx)
	if refusal.status >= http.StatusMultipleChoices {
		reply.Reset()
		return refusal, nil
	}
	if err != nil {
		return envelope{}, err
	}
	return envelope{status: http.StatusOK}, t.use(ctx, conn, request, reply)
}

func (t socketTransport) dial(ctx context.Context) (*websocket.Conn, envelope, error) {
	conn, response, err := websocket.Dial(ctx, t.url, &websocket.DialOptions{HTTPClient: t.client}) //nolint:bodyclose // Dial closes it.
	if err != nil && response != nil {
		return nil, envelopeOf(response), err
	}
	if err != nil {
		return nil, envelope{}, err
	}
	conn.SetReadLimit(-1) // readBounded has the limit
	return conn, envelope{}, nil
}

// use makes one exchange, and keeps the socket if it went well and there is room.
func (t socketTransport) use(ctx context.Context, conn *websocket.Conn, request []byte, reply *bytes.Buffer) error {
	err := conn.Write(ctx, websocket.MessageText, request)
	if err == nil {
		err = readMessage(ctx, conn, reply)
	}
	if err == nil {
		select {
		case t.idle <- conn:
			return nil
		default:
		}
	}
	_ = conn.CloseNow()
	return err
}

func readMessage(ctx context.Context, conn *websocket.Conn, into *bytes.Buffer) error {
	_, message, err := conn.Reader(ctx)
	if err != nil {
		return err
	}
	return readBounded(message, into)
}

func (t socketTransport) close() {
	for {
		select {
		case conn := <-t.idle:
			_ = conn.CloseNow()
		default:
			return
		}
	}
}

// Heads nudges its reader whenever a ws(s) endpoint announces a block, until ctx ends or the client
// is closed. Nudges that are not read merge into one. The channel is never closed, and never fires
// if all endpoints are http(s), so poll as well.
func (c *Client) Heads(ctx context.Context) <-chan struct{} {
	nudges := make(chan struct{}, 1)
	for _, e := range c.endpoints {
		socket, ok := e.transport.(socketTransport)
		if !ok {
			continue
		}
		c.background(func(life context.Context) {
			watching, stop := context.WithCancel(ctx)
			defer stop()
			defer context.AfterFunc(life, stop)()
			for failures := 0; watching.Err() == nil; failures++ {
				if socket.watchHeads(watching, c.config.Timeout, nudges) {
					failures = 0
				}
				sleep(watching, doubled(firstBackoff, failures, longestRest))
			}
		})
	}
	return nudges
}

// watchHeads follows one subscription until it fails or is quiet for too long, and reports whether
// it brought any head.
func (t socketTransport) watchHeads(ctx context.Context, quiet time.Duration, nudges chan<- struct{}) (heard bool) {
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
	var message bytes.Buffer
	for readMessage(ctx, conn, &message) == nil {
		if message.Len() < maxReplyValues && fastjson.GetString(message.Bytes(), "method") != "eth_subscription" {
			continue
		}
		heard = true
		watchdog.Reset(quiet)
		select {
		case nudges <- struct{}{}:
		default:
		}
	}
	return heard
}
