// Package scenarios holds the tests that tell a whole story: a chain, a gateway, faults, and what the ledger must say.
package scenarios
