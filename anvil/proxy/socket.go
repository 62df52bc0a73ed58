package proxy

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"
)

const (
	// headPoll is how often the node is asked for its head on behalf of a subscriber.
	headPoll     = 25 * time.Millisecond
	subscription = "0x1"
)

// serveSocket answers calls as over HTTP, and makes newHeads notices itself, so the node needs no WebSocket.
func (p *Proxy) serveSocket(ctx context.Context, w http.ResponseWriter, r *http.Request) {
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	conn.SetReadLimit(-1)
	var tasks sync.WaitGroup
	defer tasks.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer func() { _ = conn.CloseNow() }()

	origin := Call{ctx: ctx, proxy: p, Socket: true}
	for {
		_, body, err := conn.Read(ctx)
		if err != nil {
			return
		}
		tasks.Go(func() {
			var headAtSubscribe []byte
			_, reply := p.reply(origin, body, func(c Call) Answer {
				if c.Method != "eth_subscribe" {
					return p.forward(c)
				}
				headAtSubscribe = c.ask("eth_getBlockByNumber", "latest", false)
				return Result(subscription)
			})
			if reply != nil && conn.Write(ctx, websocket.MessageText, reply) == nil && headAtSubscribe != nil {
				p.announceHeads(origin, conn, headAtSubscribe)
			}
		})
	}
}

func (p *Proxy) announceHeads(c Call, conn *websocket.Conn, last []byte) {
	c.Method = methodNotice
	for {
		select {
		case <-c.ctx.Done():
			return
		case <-time.After(headPoll):
		}
		head := c.ask("eth_getBlockByNumber", "latest", false)
		if head == nil || bytes.Equal(head, last) {
			continue
		}
		last = head
		if a := p.through(func(Call) Answer { return Answer{Result: head} })(c); a.Result != nil && !a.Hang {
			const notice = `{"jsonrpc":"2.0","method":%q,"params":{"subscription":%q,"result":%s}}`
			_ = conn.Write(c.ctx, websocket.MessageText, fmt.Appendf(nil, notice, methodNotice, subscription, a.Result))
		}
	}
}
