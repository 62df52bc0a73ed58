package world

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Upgrade replaces the code behind the proxy of anvil.Proxied. The indexer is not told. The next block comes an hour later.
func (w *World) Upgrade(to anvil.Variant) lineage.Upgrade {
	w.t.Helper()
	implementation := Must(w.Registry.Upgrade(to))(w.t)
	w.Do(w.Node.Call(nil, "evm_increaseTime", 3600))
	return lineage.Upgrade{Block: w.Head(), Implementation: implementation}
}

// AddABI gives the indexer a variant's ABI after those that it has, with its mappings and its enum. fromBlock may be 0.
func (w *World) AddABI(variant anvil.Variant, fromBlock uint64) {
	w.t.Helper()
	spec := &w.Config.Spec
	spec.Upgrades = append(spec.Upgrades, bindings.Version{ABI: variant.ABI(), FromBlock: fromBlock})
	spec.Fields = append(spec.Fields, variant.Fields...)
	if variant.StatusEnum != nil {
		spec.StatusEnum = variant.StatusEnum
	}

	value := filepath.Join(w.t.TempDir(), variant.Name+".json")
	w.Do(os.WriteFile(value, variant.ABI(), 0o600))
	if fromBlock > 0 {
		value += fmt.Sprint("@", fromBlock)
	}
	w.useSpec(strings.Join([]string{w.Env["ARCV_ABI"], value}, ","))
}
