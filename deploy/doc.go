// Package deploy holds the files for running the indexer as a service, and the tests that keep them true.
package deploy
