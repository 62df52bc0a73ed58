package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/ethereum/go-ethereum/common"
)

var client = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: parallelDownloads}}

// node is a JSON-RPC endpoint that answers a batch in order.
type node struct {
	url      string
	registry common.Address
}

type request struct {
	Version string `json:"jsonrpc"`
	ID      int    `json:"id"`
	Method  string `json:"method"`
	Params  []any  `json:"params"`
}

// response decodes its result into the pointer that Result holds.
type response struct {
	Result any
	Error  *struct{ Message string }
}

type batch struct {
	requests  []request
	responses []response
}

func (b *batch) add(result any, method string, params ...any) {
	b.requests = append(b.requests, request{"2.0", len(b.requests), method, params})
	b.responses = append(b.responses, response{Result: result})
}

func (n node) call(result any, method string, params ...any) error {
	var b batch
	b.add(result, method, params...)
	return n.send(b)
}

func (n node) send(b batch) error {
	body, err := json.Marshal(b.requests)
	if err != nil {
		return err
	}
	reply, err := client.Post(n.url, "application/json", bytes.NewReader(body))
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	if err := json.NewDecoder(reply.Body).Decode(&b.responses); err != nil {
		return err
	}
	for i, response := range b.responses {
		if response.Error != nil {
			return fmt.Errorf("%s: %s", b.requests[i].Method, response.Error.Message)
		}
	}
	return nil
}
