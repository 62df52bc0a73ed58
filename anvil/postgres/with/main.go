// Command with runs a command with ARCV_TEST_POSTGRES set, so that all its test processes share
// one server. Unless the variable is set already, it starts a cluster and stops it afterwards.
//
//	go run ./anvil/postgres/with go test ./...
package main

import (
	"errors"
	"log"
	"os"
	"os/exec"

	"github.com/arcv-indexer/arcv-indexer/anvil/postgres"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) < 2 {
		log.Fatal("usage: with COMMAND [ARGUMENT...]")
	}
	err := run(exec.Command(os.Args[1], os.Args[2:]...))
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		os.Exit(max(1, exit.ExitCode()))
	}
	if err != nil {
		log.Fatal(err)
	}
}

func run(cmd *exec.Cmd) error {
	if os.Getenv(postgres.ServerVariable) == "" {
		cluster, err := postgres.Start(postgres.Options{NoSync: true})
		if err != nil {
			return err
		}
		defer cluster.Close()
		cmd.Env = append(os.Environ(), postgres.ServerVariable+"="+cluster.URL)
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	return cmd.Run()
}
