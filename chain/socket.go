package chain

import (
	"context"
	"errors"
	"net/http"

	"github.com/coder/websocket"
)

// socketTransport carries one request at a time on each of a few WebSockets. An error with a null
// id then has one owner, and a socket that goes quiet takes no other request down with it.
type socketTransport struct {
	url    string
	client *http.Client
	idle   chan *websocket.Conn
}

func (t socketTransport) exchange(ctx context.Context, request []byte, reply *replyBuffer) (envelope, error) {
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
	if refusal.failed() {
		reply.data = reply.data[:0]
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
	conn.SetReadLimit(-1) // replyBuffer has the limit
	return conn, envelope{}, nil
}

// use makes one exchange, and keeps the socket if it went well and there is room.
func (t socketTransport) use(ctx context.Context, conn *websocket.Conn, request []byte, reply *replyBuffer) error {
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

func readMessage(ctx context.Context, conn *websocket.Conn, into *replyBuffer) error {
	_, message, err := conn.Reader(ctx)
	if err != nil {
		return err
	}
	return into.read(ctx, message, -1)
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
