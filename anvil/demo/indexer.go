package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"

	"github.com/arcv-indexer/arcv-indexer/anvil/tools"
)

// indexer is the real binary, following the market into a SQLite file of its own.
type indexer struct {
	*tools.Server
	url, database string
}

var serving = regexp.MustCompile(`serving.*?(http://[\d.]+:\d+)\W`)

func startIndexer(o options, m *market) (*indexer, error) {
	binary, err := filepath.Abs(o.binary)
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(binary); err != nil {
		return nil, fmt.Errorf("%w: run `make demo`, which builds it", err)
	}
	scratch, err := os.MkdirTemp("", "arcv-demo-")
	if err != nil {
		return nil, err
	}
	ix := &indexer{database: filepath.Join(scratch, "arcv.db")}
	ix.Server, err = tools.StartServer(tools.ServerOptions{
		// With no environment, the user's own ARCV_* settings cannot send the demo's data anywhere.
		Command: []string{
			"env", "-i", binary, "run", "--rpc", m.node.WS, "--registry", m.registry.Address.Hex(),
			"--gateway", m.gateway.URL(), "--db", ix.database, "--listen", freeAddress(o.port),
		},
		Scratch: scratch,
		Signal:  "TERM",
		Ready: func(output []byte) bool {
			if match := serving.FindSubmatch(output); match != nil {
				ix.url = string(match[1])
			}
			return ix.url != ""
		},
	})
	return ix, err
}

// freeAddress has the preferred port if that is free, and else leaves the choice to the system.
func freeAddress(port int) string {
	address := fmt.Sprint("127.0.0.1:", port)
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return "127.0.0.1:0"
	}
	defer listener.Close()
	return address
}

// get decodes a reply of the API. It leaves into alone if the ledger has no such thing yet.
func (ix *indexer) get(ctx context.Context, path string, into any) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, ix.url+path, nil)
	if err != nil {
		return err
	}
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		return fmt.Errorf("the indexer does not answer: %w", err)
	}
	defer reply.Body.Close()
	switch reply.StatusCode {
	case http.StatusOK:
		return json.NewDecoder(reply.Body).Decode(into)
	case http.StatusNotFound:
		return nil
	}
	return fmt.Errorf("the indexer answered %s with %s", path, reply.Status)
}
