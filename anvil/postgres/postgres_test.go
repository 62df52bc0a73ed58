package postgres

import (
	"database/sql"
	"testing"
)

func show(t *testing.T, address, query string) (string, error) {
	t.Helper()
	db, err := sql.Open("postgres", address)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	var value string
	err = db.QueryRow(query).Scan(&value)
	return value, err
}

func TestEachDatabaseIsEmptyAndDroppedWhileInUse(t *testing.T) {
	const tables = "SELECT count(*) FROM pg_tables WHERE schemaname = 'public'"
	var first string
	t.Run("use", func(inner *testing.T) {
		first = NewDatabase(inner)
		db, err := sql.Open("postgres", first)
		if err != nil {
			inner.Fatal(err)
		}
		t.Cleanup(func() { db.Close() })
		if _, err := db.Exec("CREATE TABLE kept (id int)"); err != nil {
			inner.Fatal(err)
		}
		if got, err := show(inner, NewDatabase(inner), tables); got != "0" {
			inner.Errorf("a second database has %q tables (%v)", got, err)
		}
	})
	if _, err := show(t, first, tables); err == nil {
		t.Error("the database outlived its test")
	}
}

func TestClusterIsDurableByDefaultAndStops(t *testing.T) {
	cluster, err := Start(Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer cluster.Close()
	for _, setting := range []string{"fsync", "synchronous_commit"} {
		if got, err := show(t, cluster.URL, "SHOW "+setting); got != "on" {
			t.Errorf("%s is %q (%v), want on", setting, got, err)
		}
	}
	cluster.Close()
	if _, err := show(t, cluster.URL, "SELECT 1"); err == nil {
		t.Error("the server still answers")
	}
}
