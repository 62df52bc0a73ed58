package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"

	"github.com/arcv-indexer/arcv-indexer/anvil/tools"
)

var ponderRows = rowSource{
	query:      `SELECT dataset_id, bounty_id, contributor, data_sha256, arweave_tx_id, amount, status FROM bench.datasets`,
	paidStatus: "paid",
}

// installPonder installs the pinned packages, and finds the Node.js to run them on.
func (b *bench) installPonder(ctx context.Context) error {
	node, err := b.findNode(ctx)
	if err != nil {
		return err
	}
	b.node = node
	npm := exec.CommandContext(ctx, "npm", "install", "--no-save", "--ignore-scripts", "--no-audit", "--no-fund")
	npm.Dir = b.ponderDir()
	return tools.RunQuietly(npm)
}

func (b *bench) ponderDir() string { return filepath.Join(b.root, "bench", "ponder") }

func (b *bench) findNode(ctx context.Context) (string, error) {
	version, err := exec.CommandContext(ctx, "node", "--version").Output()
	if err == nil && bytes.HasPrefix(version, []byte("v22.")) {
		return "node", nil
	}
	prefix := filepath.Join(b.root, ".tools", "node22")
	node := filepath.Join(prefix, "bin", "node")
	if _, err := os.Stat(node); err == nil {
		return node, nil
	}
	install := exec.CommandContext(ctx, "micromamba", "create", "-y", "-p", prefix, "--override-channels", "-c", "conda-forge", "nodejs=22")
	if err := tools.RunQuietly(install); err != nil {
		return "", fmt.Errorf("install Node.js 22 for Ponder (put it or micromamba on PATH, or pass -skip-ponder): %w", err)
	}
	return node, nil
}

func (b *bench) startPonder(s *stage) (*contender, error) {
	return b.startContender(b.freshPostgres, func(db *database, port string) (*process, error) {
		cmd := exec.Command(b.node, filepath.Join("node_modules", ".bin", "ponder"),
			"start", "--schema", "bench", "--hostname", "127.0.0.1", "--port", port)
		cmd.Dir = b.ponderDir()
		return b.start(cmd,
			"PONDER_TELEMETRY_DISABLED=1",
			"DATABASE_URL="+db.address,
			"RPC_URL="+s.url,
			"CHAIN_ID="+strconv.FormatUint(s.Chain.ChainID(), 10),
			"REGISTRY="+s.Chain.Registry().Hex())
	}, `SELECT count(*), count(amount), 0 FROM bench.datasets`, ponderRows)
}
