package database

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func describeSettings(t *testing.T, location string) string {
	t.Helper()
	settings, _, err := parsePostgres(location)
	if err != nil {
		t.Fatalf("%q: %v", location, err)
	}
	described := fmt.Sprintf("%s:%s@%s:%d", settings.User, settings.Password, settings.Host, settings.Port)
	for _, other := range settings.Multi {
		described += fmt.Sprintf(",%s:%d", other.Host, other.Port)
	}
	return fmt.Sprintf("%s/%s %s %v", described, settings.Database, settings.SSLMode, settings.Runtime)
}

func clearEnvironment(t *testing.T) {
	t.Cleanup(hideVariables("PG"))
}

func TestWhatPsqlTakesIsTaken(t *testing.T) {
	clearEnvironment(t)
	for location, want := range map[string]string{
		"postgres://me:p%40ss@h/arcv?keepalives=1&keepalives_idle=30&tcp_user_timeout=9":  "me:p@ss@h:5432/arcv  map[]",
		"postgres://me@h/arcv?channel_binding=prefer&gssencmode=disable&sslcompression=0": "me:@h:5432/arcv  map[]",
		"postgres://me@h/arcv?client_encoding=LATIN1&sslmode=require&work_mem=900":        "me:@h:5432/arcv require map[work_mem:900]",
		"postgres://me@a:1,[::1],c:3/arcv":                                                "me:@a:1,::1:5432,c:3/arcv  map[]",
		"postgres://me@%2Frun%2Fpostgresql/arcv":                                          "me:@/run/postgresql:5432/arcv disable map[]",
		"postgres://me@h/arcv?password=a+b#c&sslmode=verify-full":                         "me:a+b#c@h:5432/arcv verify-full map[]",
		"postgres://me@127.0.0.1:1,localhost:2/arcv":                                      "me:@127.0.0.1:1,localhost:2/arcv prefer map[]",
		"postgres://me@localhost:1,c:3/arcv":                                              "me:@localhost:1,c:3/arcv  map[]",
		"postgres://me@z/arcv?host=a&port=7":                                              "me:@a:7/arcv  map[]",
		"postgres://h/a%40b?user=me":                                                      "me:@h:5432/a@b  map[]",
		"postgres://me@h/a@b":                                                             "me:@h:5432/a@b  map[]",
		"postgresql:///my%20books?user=me&host=h":                                         "me:@h:5432/my books  map[]",
		`host=h user=me password='a \'b\' \\' keepalives=0 dbname=`:                       `me:a 'b' \@h:5432/  map[]`,
	} {
		if got := describeSettings(t, location); got != want {
			t.Errorf("%q gives %q, want %q", location, got, want)
		}
	}
}

func TestAPlusPartsOptions(t *testing.T) {
	clearEnvironment(t)
	settings, _, err := parsePostgres("postgres://h/arcv?options=-c+search_path%3Dbooks")
	if err != nil || settings.Options != "-c search_path=books" {
		t.Errorf("the options are %q: %v", settings.Options, err)
	}
}

func TestTheLocationOutranksItsServiceAndThatTheEnvironment(t *testing.T) {
	clearEnvironment(t)
	file := filepath.Join(t.TempDir(), "services")
	if err := os.WriteFile(file, []byte("[books]\r\nhost=b\r\nport=2\r\nsslmode=disable\r\nkeepalives=1\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for name, value := range map[string]string{
		"PGSERVICEFILE": file, "PGHOST": "c", "PGUSER": "me", "PGDATABASE": "arcv", "PGSSLMINPROTOCOLVERSION": "TLSv1.3",
		"PGCHANNELBINDING": "prefer", "PGGSSENCMODE": "disable", "PGCLIENTENCODING": "auto", "PGDATESTYLE": "German", "PGKRBSRVNAME": "pg",
	} {
		t.Setenv(name, value)
	}
	const location = "service=books sslmode=verify-full"
	if got, want := describeSettings(t, location), "me:@b:2/arcv verify-full map[]"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if settings, _, _ := parsePostgres(location); settings.SSLMinProtocolVersion != "TLSv1.3" {
		t.Errorf("the least version of TLS is %q", settings.SSLMinProtocolVersion)
	}
}

func TestASettingThatCannotBeHonouredIsRefusedByName(t *testing.T) {
	clearEnvironment(t)
	wantRefusal := func(location, name string) {
		t.Helper()
		_, _, err := parsePostgres(location)
		if !errors.Is(err, ErrBadLocation) || !strings.Contains(err.Error(), name) || strings.Contains(err.Error(), "c0ffee") {
			t.Errorf("%q gives %v, want a refusal of %s", location, err, name)
		}
	}
	for keyword, variable := range map[string]string{
		"channel_binding": "PGCHANNELBINDING", "gssencmode": "PGGSSENCMODE", "require_auth": "PGREQUIREAUTH", "sslcrl": "PGSSLCRL",
		"sslcrldir": "PGSSLCRLDIR", "sslcertmode": "PGSSLCERTMODE", "requirepeer": "PGREQUIREPEER",
		"sslmode": "PGSSLMODE", "port": "PGPORT",
	} {
		wantRefusal("postgres://h/arcv?"+keyword+"=c0ffee", keyword)
		wantRefusal("host=h "+keyword+"=c0ffee", keyword)
		t.Setenv(variable, "c0ffee")
		wantRefusal("postgres://h/arcv", variable)
		t.Setenv(variable, "")
	}
	wantRefusal("postgres://h/arcv?sslpassword=c0ffee", "sslpassword")
	wantRefusal("postgres://h/arcv?keepalives=1;sslmode=verify-full", "URL")
	wantRefusal("postgres://h/arcv#c0ffee?sslmode=verify-full", "URL")
	wantRefusal("service=c0ffee", "service file")
}
