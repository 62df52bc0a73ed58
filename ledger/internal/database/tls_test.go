package database

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"io"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"testing"
	"time"

	servers "github.com/arcv-indexer/arcv-indexer/anvil/postgres"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// selfSigned makes a certificate for db.test, and a file that holds it.
func selfSigned(t *testing.T) (certificate tls.Certificate, path string) {
	key := ed25519.NewKeyFromSeed([]byte(rand.Text() + rand.Text())[:ed25519.SeedSize])
	template := &x509.Certificate{
		DNSNames: []string{"db.test"}, NotAfter: time.Now().Add(time.Hour), IsCA: true, BasicConstraintsValid: true,
	}
	der := must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))
	path = filepath.Join(t.TempDir(), "root.pem")
	if err := os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}), 0o600); err != nil {
		t.Fatal(err)
	}
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key}, path
}

// behindTLS puts TLS in front of a server, as a host's proxy does, and returns its port.
func behindTLS(t *testing.T, server string, certificate tls.Certificate) string {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	t.Cleanup(func() { _ = listener.Close() })
	forward := func(client net.Conn) {
		defer client.Close()
		const sslRequestSize = 8
		_, _ = io.CopyN(io.Discard, client, sslRequestSize)
		_, _ = io.WriteString(client, "S")
		secure := tls.Server(client, &tls.Config{Certificates: []tls.Certificate{certificate}})
		plain := must(net.Dial("tcp", server))
		defer plain.Close()
		go func() { _, _ = io.Copy(secure, plain) }()
		_, _ = io.Copy(plain, secure)
	}
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go forward(client)
		}
	}()
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	return port
}

func TestWhatEachSSLModeChecks(t *testing.T) {
	clearEnvironment(t)
	t.Setenv("HOME", t.TempDir())
	address := must(url.Parse(servers.NewDatabase(t)))
	certificate, right := selfSigned(t)
	_, wrong := selfSigned(t)
	port := behindTLS(t, address.Host, certificate)

	for _, test := range []struct {
		host, mode, root string
		trusted          bool
	}{
		{"other.test", "", "", true},
		{"other.test", "require", "", true},
		{"db.test", "require", wrong, false},
		{"db.test", "verify-ca", wrong, false},
		{"other.test", "verify-ca", right, true},
		{"other.test", "verify-full", right, false},
		{"db.test", "verify-full", "", false},
		{"db.test", "verify-full", right, true},
	} {
		address.Host = test.host + ":" + port
		address.RawQuery = url.Values{"hostaddr": {"127.0.0.1"}, "sslmode": {test.mode}, "sslrootcert": {test.root}}.Encode()
		// An empty database is as far as a reader comes.
		want := ErrCertificate
		if test.trusted {
			want = ErrNoTables
		}
		if _, err := Open(t.Context(), Config{Location: address.String(), Timeout: time.Minute, Connections: 1}); !errors.Is(err, want) {
			t.Errorf("%+v: %v", test, err)
		}
	}
}
