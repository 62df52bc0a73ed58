package verifier_test

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/http/httptest"

	"github.com/arcv-indexer/arcv-indexer/anvil/gateway"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier"
	"github.com/arcv-indexer/arcv-indexer/verifier/arweave"
)

// This checks one upload against its own digest, and then against another.
func ExampleArtifacts_Check() {
	// A local gateway stands in for https://arweave.net.
	local, upload := gateway.New(), []byte("06:12,high,4.1\n")
	id := local.Put(upload)
	server := httptest.NewServer(local)
	defer server.Close()

	gateways, err := arweave.New(arweave.Config{Gateways: []string{server.URL}})
	if err != nil {
		fmt.Println(err)
		return
	}
	defer gateways.Close()
	artifacts := verifier.NewArtifacts(gateways)

	for _, committed := range [][]byte{upload, []byte("other bytes")} {
		artifact := lineage.Artifact{ArweaveTxID: id, DataSHA256: sha256.Sum256(committed)}
		// Whatever the gateways do is evidence, and no error.
		evidence, err := artifacts.Check(context.Background(), artifact, nil)
		if err != nil {
			fmt.Println(err)
			return
		}
		fmt.Printf("%s, fails: %t, archived: %t\n", evidence.Outcome, evidence.Outcome.Fails(), evidence.IsArchived())
	}
	// Output:
	// verified, fails: false, archived: true
	// mismatch_proven, fails: true, archived: false
}
