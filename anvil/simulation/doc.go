// Package simulation drives the real engine through seeded stories of a misbehaving chain, contract,
// nodes and gateways, and holds its ledger against an independent model.
//
// After every step, nothing is final that the model would not call final, nothing honest is
// accused, and no statement is clean while money is missing. Once the faults stop, the ledger and its
// books equal both the model and a fresh index.
//
//	go test ./anvil/simulation -run TestSimulation -seeds 1000
//	go test ./anvil/simulation -run TestSimulation -seed 42 -v
package simulation
