package postgres

import (
	"bytes"
	"cmp"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/arcv-indexer/arcv-indexer/anvil/tools"
)

// Pooler starts PgBouncer in front of a database until the test ends, and returns the database's URL through it.
// Each setting is a line of its configuration, such as "pool_mode = transaction".
func Pooler(t testing.TB, database string, settings ...string) string {
	t.Helper()
	address, err := url.Parse(database)
	if err != nil {
		t.Fatal(err)
	}
	for attempt := 1; ; attempt++ {
		server, port, err := startPooler(address, settings)
		if err == nil {
			t.Cleanup(server.Stop)
			address.Host, address.RawQuery = "127.0.0.1:"+port, "sslmode=disable"
			return address.String()
		}
		if attempt == portAttempts || !strings.Contains(err.Error(), "already in use") {
			t.Fatalf("start PgBouncer: %v", err)
		}
	}
}

func startPooler(database *url.URL, settings []string) (server *tools.Server, port string, err error) {
	program, err := tools.PgBouncer()
	if err != nil {
		return nil, "", err
	}
	owner, err := unprivileged()
	if err != nil {
		return nil, "", err
	}
	if port, err = tools.FreePort(); err != nil {
		return nil, "", err
	}
	// The unprivileged user may not be able to reach the checkout, so it gets a copy of the program.
	binary, err := os.ReadFile(program)
	if err != nil {
		return nil, "", err
	}
	password, hasPassword := database.User.Password()
	login := "trust"
	if hasPassword {
		login = "md5"
	}
	configuration := append([]string{
		"[databases]", fmt.Sprintf("* = host=%s port=%s", database.Hostname(), cmp.Or(database.Port(), "5432")),
		"[pgbouncer]", "listen_addr = 127.0.0.1", "listen_port = " + port, "unix_socket_dir =",
		"auth_type = " + login, "auth_file = users", "default_pool_size = 50",
	}, settings...)

	scratch, err := os.MkdirTemp("", "arcv-pgbouncer-")
	if err != nil {
		return nil, "", err
	}
	for name, content := range map[string][]byte{
		"pgbouncer":     binary,
		"pgbouncer.ini": []byte(strings.Join(configuration, "\n") + "\n"),
		"users":         fmt.Appendf(nil, "%q %q\n", database.User.Username(), password),
	} {
		// The folder keeps other users out.
		err = cmp.Or(err, os.WriteFile(filepath.Join(scratch, name), content, 0o755))
	}
	if err == nil && owner != nil {
		err = os.Chown(scratch, int(owner.Uid), int(owner.Gid))
	}
	if err != nil {
		os.RemoveAll(scratch)
		return nil, "", err
	}
	server, err = tools.StartServer(tools.ServerOptions{
		Command: []string{"./pgbouncer", "pgbouncer.ini"},
		Scratch: scratch,
		Signal:  "KILL",
		User:    owner,
		Ready:   func(output []byte) bool { return bytes.Contains(output, []byte("process up")) },
	})
	return server, port, err
}
