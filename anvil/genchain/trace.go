package genchain

import "github.com/ethereum/go-ethereum/rpc"

// traceBlock answers as callTracer does. A chain that logs transfers lacks the method, as Arc's public endpoint does.
func (n *Node) traceBlock(t text, p params) (text, *refusal) {
	if n.chain.config.Transfer != TransferNone {
		return nil, errNoMethod
	}
	var number rpc.BlockNumber
	var options struct{ Tracer string }
	if err := p.scan(&number, &options); err != nil {
		return nil, err
	}
	if options.Tracer != "callTracer" {
		return nil, &refusal{-32602, "unsupported tracer"}
	}
	b := n.byNumber(number)
	if b == nil {
		return nil, errNoBlock
	}
	t = t.raw("[")
	for _, tx := range b.transactions() {
		t = t.comma().data(`{"txHash":`, tx.hash[:]).raw(`,"result":`).trace(&tx, &b.chain.config).raw("}")
	}
	return t.raw("]"), nil
}

// trace appends a transaction's frame. Each movement but the transaction's own value is a frame directly within it.
func (t text) trace(tx *transaction, config *Config) text {
	outer := tx.call.message(config.Registry)
	t = t.frame("CALL", outer)
	if tx.revert != nil {
		return t.raw(`,"error":"execution reverted"}`)
	}
	events := tx.events
	if outer.value.Sign() > 0 {
		events = events[1:] // the value arrives before anything else happens
	}
	t = t.raw(`,"calls":[`)
	for _, e := range events {
		m, moved := e.(*movement)
		if !moved || !m.native() {
			continue
		}
		kind := "CALL"
		if m.forced {
			kind = "SELFDESTRUCT"
		}
		t = t.comma().frame(kind, message{from: m.from, to: m.to, value: m.amount}).raw("}")
	}
	return t.raw("]}")
}

// frame appends a call's fields and leaves the object open.
func (t text) frame(kind string, m message) text {
	return t.raw(`{"type":"`).raw(kind).raw(`"`).
		data(`,"from":`, m.from[:]).
		data(`,"to":`, m.to[:]).
		amount(`,"value":`, m.value).
		quantity(`,"gas":`, gasPerTx).
		quantity(`,"gasUsed":`, gasPerTx).
		data(`,"input":`, m.input)
}
