package database

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/pressly/goose/v3"
)

func TestTheNamesThatPendingMigrationsNeed(t *testing.T) {
	files := fstest.MapFS{
		"1.sql": {Data: []byte("CREATE TABLE kept (a int); CREATE VIEW shown AS SELECT 1; CREATE TABLE gone (a int); DROP TABLE gone;")},
		"2.sql": {Data: []byte(`-- CREATE TABLE comment
			DROP VIEW shown; CREATE VIEW shown AS SELECT 2; create or replace view Movements AS SELECT 3;
			ALTER TABLE kept RENAME TO spare; CREATE TABLE kept (b int); DROP TABLE spare;
			CREATE TABLE IF NOT EXISTS gone (a int); CREATE UNIQUE INDEX by_b ON kept (b);`)},
	}
	sources := []*goose.Source{{Path: "1.sql", Version: 1}, {Path: "2.sql", Version: 2}}
	for version, want := range []string{"by_b gone kept movements shown spare", "by_b gone movements spare", ""} {
		names, err := newNames(files, sources, int64(version))
		if got := strings.Join(names, " "); got != want || err != nil {
			t.Errorf("after version %d: got %q, %v; want %q", version, got, err, want)
		}
	}
}
