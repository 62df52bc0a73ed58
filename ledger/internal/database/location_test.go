package database

import (
	"errors"
	"os"
	"strings"
	"testing"
)

const (
	asPath     = "a path"
	asPostgres = "PostgreSQL"
	asNeither  = "neither"
)

var locations = map[string]string{
	"arcv.db":                asPath,
	"/var/lib/arcv/arcv.db":  asPath,
	"my ledger.db":           asPath,
	"postgres.db":            asPath,
	"postgres/arcv.db":       asPath,
	"arcv-2026-03-31T12:00":  asPath,
	"year=2026/arcv.db":      asPath,
	"/data/host=a/arcv.db":   asPath,
	"./host=a dbname=arcv":   asPath,
	"./postgres:arcv":        asPath,
	"postgres://h/arcv":      asPostgres,
	"postgresql://h/arcv":    asPostgres,
	"POSTGRES://h/arcv":      asPostgres,
	" PostgreSQL://h/arcv\n": asPostgres,

	"host=127.0.0.1 dbname=arcv":       asPostgres,
	"\thost = h\ndbname = 'my books' ": asPostgres,
	"dbname=arcv":                      asPostgres,
	"service=books":                    asPostgres,
	"host=/var/run/postgresql":         asPostgres,
	"password='a b' hostaddr=::1":      asPostgres,
	"application_name=x dbname=arcv":   asPostgres,
	"":                                 asNeither,
	":memory:":                         asNeither,
	"user=arcv password=x":             asNeither,
	"port=5432":                        asNeither,
	"HOST=h DBNAME=arcv":               asNeither,
	"Server=h;Database=arcv":           asNeither,
	`"host=h dbname=arcv"`:             asNeither,
	`'postgres://h/arcv'`:              asNeither,
	"DATABASE_URL=postgres://h/arcv":   asNeither,
	"postgres:/h/arcv":                 asNeither,
	"postgres:arcv":                    asNeither,
	"postgresql+psycopg://h/arcv":      asNeither,
	"jdbc:postgresql://h/arcv":         asNeither,
	"pgsql:host=h;dbname=arcv":         asNeither,
	"localhost:5432":                   asNeither,
	"arcv@db.internal:5432/arcv":       asNeither,
	"sqlite:arcv.db":                   asNeither,
	"file:arcv.db?mode=ro":             asNeither,
}

func TestALocationIsAPathOrPostgresOrNeither(t *testing.T) {
	for location, want := range locations {
		got := asNeither
		if IsPostgres(location) {
			got = asPostgres
		} else if IsPath(location) {
			got = asPath
		}
		if got != want {
			t.Errorf("%q is %s, want %s", location, got, want)
		}
	}
}

func TestAPasswordThatRunsIntoAnotherSettingIsRefusedAndNotRepeated(t *testing.T) {
	for _, location := range []string{
		"host=h;dbname=arcv;password=c0ffee", "host=h,password=c0ffee", "host= password=c0ffee", "host=h dbname=a,password=c0ffee",
		"host=h password=my c0ffee", "host=h password=my c0ffee=1", "host=h password='c0ffee", "host=h port=c0ffee",
		"dbname=postgres://arcv:c0ffee@h/arcv",
		"postgres://arcv:12/c0ffee@h/arcv", "postgres://arcv:12#c0ffee@h/arcv", "postgres://arcv:12?c0ffee@h/arcv",
		"postgres://arcv:a@b/c0ffee@h/arcv", "postgres://arcv:a@b/c0ffee@h:5432", "postgres://arcv:a@b?c0ffee@h/arcv",
	} {
		if _, label, err := parsePostgres(location); !errors.Is(err, ErrBadLocation) || strings.Contains(err.Error(), "c0ffee") {
			t.Errorf("%q gives %q and %v", location, label, err)
		}
	}
}

func TestOnlyThisMachineIsReachedWithoutTLSUnasked(t *testing.T) {
	t.Setenv("PGSSLMODE", "")
	if err := os.Unsetenv("PGSSLMODE"); err != nil {
		t.Fatal(err)
	}
	for location, want := range map[string]string{
		"host=127.0.0.1":                        "prefer",
		"host=localhost sslmode=verify-full":    "verify-full",
		"host=db.internal":                      "",
		"host=localhost,db.internal":            "",
		"host=localhost hostaddr=192.0.2.1":     "",
		"postgres://127.0.0.1/arcv?user=me@you": "prefer",
		"postgres://db.internal/arcv":           "",
		"postgres://localhost/arcv?ssl=true":    "require",
		"host=localhost requiressl=1":           "require",
		"host=localhost sslrootcert=ca.pem":     "",
	} {
		if settings, _, err := parsePostgres(location); err != nil || string(settings.SSLMode) != want {
			t.Errorf("%q has sslmode %q, want %q: %v", location, settings.SSLMode, want, err)
		}
	}
}

func FuzzLocation(f *testing.F) {
	for location := range locations {
		f.Add(location)
	}
	f.Fuzz(func(t *testing.T, location string) {
		if IsPath(location) && (IsPostgres(location) || strings.Contains(location, "password=")) {
			t.Errorf("%q would name a file", location)
		}
		if !IsPostgres(location) {
			return
		}
		if _, _, err := parsePostgres(location); err != nil && !errors.Is(err, ErrBadLocation) {
			t.Errorf("%q gives a parser's own error: %v", location, err)
		}
	})
}
