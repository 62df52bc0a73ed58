package postgres

import (
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"
	"sync"
	"testing"

	_ "github.com/lib/pq" // The driver.
)

// ServerVariable names the environment variable with the URL of a server that tests may create databases on.
const ServerVariable = "ARCV_TEST_POSTGRES"

// testServer stays up until the process ends, since any later test may want it.
var testServer = sync.OnceValues(func() (*Cluster, error) {
	if address := os.Getenv(ServerVariable); address != "" {
		return &Cluster{URL: address}, nil
	}
	return Start(Options{NoSync: true})
})

// NewDatabase returns the URL of an empty database that is dropped when the test ends. It lies on
// the server of ARCV_TEST_POSTGRES or, if that is unset, on one started for this process.
func NewDatabase(t testing.TB) string {
	t.Helper()
	cluster, err := testServer()
	if err != nil {
		t.Fatal(err)
	}
	address, drop, err := cluster.CreateDatabase()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := drop(); err != nil {
			t.Error(err)
		}
	})
	return address
}

// CreateDatabase returns the URL of a new, empty database, and a function that drops it.
func (c *Cluster) CreateDatabase() (address string, drop func() error, err error) {
	server, err := c.address()
	if err != nil {
		return "", nil, err
	}
	name := "arcv_test_" + strings.ToLower(rand.Text())
	if err := execute(server, "CREATE DATABASE "+name+" TEMPLATE template0"); err != nil {
		return "", nil, err
	}
	database := *server
	database.Path = "/" + name
	return database.String(), func() error { return execute(server, "DROP DATABASE IF EXISTS "+name+" WITH (FORCE)") }, nil
}

func (c *Cluster) address() (*url.URL, error) {
	server, err := url.Parse(c.URL)
	if err != nil || !strings.HasPrefix(server.Scheme, "postgres") {
		return nil, errors.New(ServerVariable + " must look like postgres://user:password@127.0.0.1:5432/postgres")
	}
	if query := server.Query(); !query.Has("sslmode") {
		query.Set("sslmode", "disable")
		server.RawQuery = query.Encode()
	}
	return server, nil
}

func execute(server *url.URL, statements ...string) error {
	db, err := sql.Open("postgres", server.String())
	if err != nil {
		return err
	}
	defer db.Close()
	for _, statement := range statements {
		if _, err := db.Exec(statement); err != nil {
			return fmt.Errorf("%s: %w", statement, err)
		}
	}
	return nil
}
