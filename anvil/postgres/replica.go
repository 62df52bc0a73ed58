package postgres

import (
	"net/url"
	"testing"
)

// Replica copies a database as it is now, which ends its connections. failOver ends them again, and puts the copy
// in the database's place. To a client that is a failover to a replica which had fallen behind.
func Replica(t testing.TB, database string) (failOver func() error) {
	t.Helper()
	cluster, err := testServer()
	if err != nil {
		t.Fatal(err)
	}
	server, err := cluster.address()
	if err != nil {
		t.Fatal(err)
	}
	address, err := url.Parse(database)
	if err != nil {
		t.Fatal(err)
	}
	name := address.Path[1:]
	replica := name + "_replica"
	t.Cleanup(func() {
		if err := execute(server, "DROP DATABASE IF EXISTS "+replica); err != nil {
			t.Error(err)
		}
	})
	err = execute(server,
		"ALTER DATABASE "+name+" ALLOW_CONNECTIONS false",
		"SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE datname = '"+name+"'",
		"CREATE DATABASE "+replica+" TEMPLATE "+name,
		"ALTER DATABASE "+name+" ALLOW_CONNECTIONS true")
	if err != nil {
		t.Fatal(err)
	}
	return func() error {
		return execute(server, "DROP DATABASE "+name+" WITH (FORCE)", "ALTER DATABASE "+replica+" RENAME TO "+name)
	}
}
