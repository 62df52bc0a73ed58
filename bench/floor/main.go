// Floor does the least that an indexer must. It keeps no cursor, judges nothing and cannot follow a reorg.
//
// With -db it downloads the registry's logs, decodes them with go-ethereum's types, and copies the rows into PostgreSQL.
// With -gateway it is the verifying floor: it fetches what a payment's checks need, hashes it, and stores nothing.
package main

import (
	"flag"
	"log"

	"github.com/ethereum/go-ethereum/common"
)

func main() {
	rpc := flag.String("rpc", "", "JSON-RPC URL")
	registry := flag.String("registry", "", "the registry's address")
	database := flag.String("db", "", "URL of an empty PostgreSQL database")
	gateway := flag.String("gateway", "", "URL of a gateway")
	certificates := flag.Bool("certificates", false, "with -gateway, fetch each block's certificate too")
	flag.Parse()

	n := node{url: *rpc, registry: common.HexToAddress(*registry)}
	var err error
	if *gateway == "" {
		err = copyLogs(n, *database)
	} else {
		err = verify(n, *gateway, *certificates)
	}
	if err != nil {
		log.Fatal(err)
	}
}
