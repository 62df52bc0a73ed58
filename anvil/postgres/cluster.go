// Package postgres gives tests and benchmarks a real PostgreSQL. A cluster that it starts listens
// on loopback only, and ends with the process that started it.
package postgres

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"github.com/arcv-indexer/arcv-indexer/anvil/tools"
)

// Options describe a cluster. The zero value has PostgreSQL's default durability.
type Options struct {
	// NoSync gives up safety against a power cut for speed. It suits tests, not benchmarks.
	NoSync bool
}

// Cluster is a running throwaway server.
type Cluster struct {
	// URL reaches the database postgres as the superuser.
	URL    string
	server *tools.Server
}

// portAttempts allows for another process taking the free port before the server does.
const portAttempts = 5

// Start creates a cluster in a temporary folder and starts it.
func Start(opts Options) (*Cluster, error) {
	bin, err := tools.Postgres()
	if err != nil {
		return nil, err
	}
	for attempt := 1; ; attempt++ {
		cluster, err := start(bin, opts)
		if err == nil {
			return cluster, nil
		}
		if attempt == portAttempts || !strings.Contains(err.Error(), "could not bind") {
			return nil, fmt.Errorf("start PostgreSQL: %w", err)
		}
	}
}

// Close stops the server and deletes its data.
func (c *Cluster) Close() { c.server.Stop() }

func start(bin string, opts Options) (_ *Cluster, err error) {
	owner, err := unprivileged()
	if err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "arcv-postgres-")
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			os.RemoveAll(scratch)
		}
	}()
	password := rand.Text()
	if err := initialize(bin, scratch, password, owner); err != nil {
		return nil, err
	}
	port, err := tools.FreePort()
	if err != nil {
		return nil, err
	}
	command := []string{
		filepath.Join(bin, "postgres"), "-D", "data", "-h", "127.0.0.1", "-p", port,
		"--unix_socket_directories=", "--max_connections=300",
	}
	if opts.NoSync {
		command = append(command, "--fsync=off", "--synchronous_commit=off", "--full_page_writes=off")
	}
	server, err := tools.StartServer(tools.ServerOptions{
		Command: command,
		Scratch: scratch,
		Signal:  "QUIT",
		User:    owner,
		Ready:   func(output []byte) bool { return bytes.Contains(output, []byte("ready to accept connections")) },
	})
	if err != nil {
		return nil, err
	}
	return &Cluster{URL: "postgres://postgres:" + password + "@127.0.0.1:" + port + "/postgres?sslmode=disable", server: server}, nil
}

func initialize(bin, scratch, password string, owner *syscall.Credential) error {
	passwordFile := filepath.Join(scratch, "password")
	if err := os.WriteFile(passwordFile, []byte(password), 0o600); err != nil {
		return err
	}
	if owner != nil {
		uid, gid := int(owner.Uid), int(owner.Gid)
		if err := errors.Join(os.Chown(scratch, uid, gid), os.Chown(passwordFile, uid, gid)); err != nil {
			return err
		}
	}
	// The password keeps the machine's other users out. SCRAM would slow every connection.
	initdb := exec.Command(filepath.Join(bin, "initdb"), "-D", "data", "--username=postgres", "--pwfile=password",
		"--auth=md5", "--encoding=UTF8", "--no-locale", "--no-sync")
	initdb.Dir, initdb.SysProcAttr = scratch, &syscall.SysProcAttr{Credential: owner}
	if output, err := initdb.CombinedOutput(); err != nil {
		return fmt.Errorf("initdb: %w\n%s", err, output)
	}
	return nil
}

// unprivileged is the user to run the server as, which refuses root. It is nil if we are not root.
func unprivileged() (*syscall.Credential, error) {
	if os.Geteuid() != 0 {
		return nil, nil
	}
	account, err := user.Lookup("postgres")
	if err != nil {
		if account, err = user.Lookup("nobody"); err != nil {
			return nil, err
		}
	}
	uid, uidErr := strconv.ParseUint(account.Uid, 10, 32)
	gid, gidErr := strconv.ParseUint(account.Gid, 10, 32)
	return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}, errors.Join(uidErr, gidErr)
}
