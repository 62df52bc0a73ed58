package genchain

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
	"github.com/ethereum/go-ethereum/common/hexutil"
)

// A socket is one WebSocket client and its newHeads subscriptions.
type socket struct {
	node *Node
	conn *websocket.Conn

	lastID atomic.Uint64
	stops  sync.Map // subscription id to the context.CancelFunc that ends it
}

func (n *Node) serveSocket(w http.ResponseWriter, r *http.Request) {
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return // Accept has answered
	}
	conn.SetReadLimit(maxRequestBytes)
	s := &socket{node: n, conn: conn}

	var tasks sync.WaitGroup
	ctx, cancel := context.WithCancel(r.Context())
	defer func() {
		cancel()
		_ = conn.CloseNow()
		tasks.Wait()
	}()
	for {
		_, body, err := conn.Read(ctx)
		if err != nil {
			return
		}
		tasks.Go(func() { s.serve(ctx, body, &tasks) })
	}
}

// serve answers one message. A subscription starts from the head at the time
// of the call, but sends nothing until the client has been told its id.
func (s *socket) serve(ctx context.Context, body []byte, tasks *sync.WaitGroup) {
	replied := make(chan struct{})
	defer close(replied)
	s.send(ctx, s.node.reply(nil, body, func(t text, method string, p params) (text, *refusal) {
		switch method {
		case "eth_subscribe":
			var kind string
			if p.scan(&kind) != nil || kind != "newHeads" {
				return nil, &refusal{-32602, "only newHeads is supported"}
			}
			id, head := s.lastID.Add(1), s.node.Head()
			following, stop := context.WithCancel(ctx)
			s.stops.Store(id, stop)
			tasks.Go(func() {
				<-replied
				s.announceHeads(ctx, following.Done(), id, head)
			})
			return t.quantity("", id), nil
		case "eth_unsubscribe":
			return s.unsubscribe(t, p)
		default:
			return s.node.answer(t, method, p)
		}
	}))
}

func (s *socket) unsubscribe(t text, p params) (text, *refusal) {
	var id hexutil.Uint64
	if err := p.scan(&id); err != nil {
		return nil, err
	}
	stop, found := s.stops.LoadAndDelete(uint64(id))
	if found {
		stop.(context.CancelFunc)()
	}
	return strconv.AppendBool(t, found), nil
}

// announceHeads sends each block that joins the node's chain after last.
func (s *socket) announceHeads(ctx context.Context, stop <-chan struct{}, id uint64, last *Block) {
	chain := s.node.chain
	for {
		chain.mu.RLock()
		head, moved := s.node.tip(), chain.moved
		var joined []*Block
		for b := head; !last.includes(b); b = b.parent {
			joined = append(joined, b)
		}
		chain.mu.RUnlock()

		last = head
		time.Sleep(chain.config.Latency / 2) // one way only
		for _, b := range slices.Backward(joined) {
			notice := text{}.quantity(`{"jsonrpc":"2.0","method":"eth_subscription","params":{"subscription":`, id)
			s.send(ctx, notice.raw(`,"result":`).header(b).raw("}}}"))
		}
		select {
		case <-moved:
		case <-stop:
			return
		}
	}
}

// send drops a failed write: the read loop sees the same failure and ends the socket.
func (s *socket) send(ctx context.Context, message text) {
	_ = s.conn.Write(ctx, websocket.MessageText, message)
}
