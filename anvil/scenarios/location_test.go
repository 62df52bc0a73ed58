package scenarios

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

func TestEverySpellingOfAPostgresDatabaseReachesIt(t *testing.T) {
	t.Parallel()
	w := world.NewArc(t, world.Postgres, genchain.Config{})
	address := world.Must(url.Parse(w.Config.Store.Location))(t)
	password, hasPassword := address.User.Password()
	if !hasPassword {
		password = "not-asked-for"
	}
	w.Env["PGPORT"], w.Env["PGUSER"], w.Env["PGPASSWORD"] = address.Port(), address.User.Username(), password
	short := fmt.Sprintf("host=%s dbname=%s", address.Hostname(), address.Path[1:])
	if address.Hostname() != "127.0.0.1" {
		short += " sslmode=" + address.Query().Get("sslmode")
	}
	keywords := fmt.Sprintf("password = '%s' %s", password, short)
	var said strings.Builder
	cli := func(code int, phrase string, args ...string) {
		t.Helper()
		result := w.CLI(args...).Want(code, phrase)
		said.WriteString(result.Stdout + result.Stderr)
	}

	id := w.SubmitAndPay("tides")
	cli(0, "1 final", "sync", "--db", short)
	w.WantStatus(id, lineage.StatusFinal)

	delete(w.Env, "ARCV_DB")
	delete(w.Env, "PGPASSWORD")
	folder := t.TempDir()
	config := filepath.Join(folder, "arcv.toml")
	_, afterScheme, _ := strings.Cut(address.String(), "://")
	for _, location := range []string{keywords, " " + keywords + "\n", "POSTGRES://" + afterScheme, " PostgreSQL://" + afterScheme + " "} {
		w.Do(os.WriteFile(config, fmt.Appendf(nil, "db = %q", location), 0o600))
		cli(0, "1 final", "status", "--config", config)
		cli(0, address.Path+" is up to date", "migrate", "--db", location)
		cli(2, "pg_dump", "backup", filepath.Join(folder, "copy.db"), "--db", location)
	}
	cli(0, "schema", "doctor", "--db", keywords)
	cli(1, "createdb", "status", "--db", keywords+" dbname=absent")
	work := w.Start("work", "--db", keywords)
	work.AwaitLog("taking downloads")
	said.WriteString(work.Stop().Want(0).Stderr)

	for _, slip := range []string{strings.ToUpper(short), strings.ReplaceAll(short, " ", ";"), `"` + keywords + `"`, address.Host} {
		w.Do(os.WriteFile(config, fmt.Appendf(nil, "db = %q", slip), 0o600))
		cli(2, "host=HOST", "migrate", "--config", config)
	}
	if files := world.Must(os.ReadDir(folder))(t); len(files) != 1 {
		t.Errorf("files were made beside the config file: %v", files)
	}
	if strings.Contains(said.String(), password) {
		t.Errorf("the password is in:\n%s", &said)
	}
}
