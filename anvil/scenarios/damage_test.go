package scenarios

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jmoiron/sqlx"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/ledger"
)

const pageSize = 4096

// soundFile is a ledger with every kind of page: tables, indexes, the overflow of long values, and a free list.
// kinds names each page that holds something, by its number.
func soundFile(t *testing.T) (content []byte, kinds map[int]string) {
	w := world.NewArc(t, world.SQLite, genchain.Config{})
	var payments []genchain.Tx
	for i := range 40 {
		payments = append(payments, genchain.Pay{Dataset: w.Submit(fmt.Sprint("file ", i))})
	}
	// Evidence holds an id as it is, so these zeros are no damage.
	zeros := w.Submission("named by zeros")
	zeros.ArweaveID = string(make([]byte, 3*pageSize)) + strings.Repeat("z", pageSize)
	zeros.AllowAnyID = true
	payments = append(payments, genchain.Pay{Dataset: w.Mine(zeros).DatasetCount()})
	// So many receipts make a proof that is longer than a page.
	w.Mine(payments...)
	w.CLI("sync").Want(3, "40 final")

	db := sqlx.MustOpen("sqlite", w.Config.Store.Location)
	db.MustExec(`INSERT INTO ledger_bookmarks SELECT id, 'long', json_quote(hex(zeroblob(4000))) FROM ledger_deployments`)
	db.MustExec(`CREATE TABLE dropped AS SELECT zeroblob(20000); DROP TABLE dropped`)
	var pages []struct {
		Number int
		Kind   string
	}
	w.Do(db.Select(&pages, `SELECT pageno AS number, name || ' ' || pagetype AS kind FROM dbstat`))
	w.Do(db.Close())

	content, kinds = world.Must(os.ReadFile(w.Config.Store.Location))(t), map[int]string{}
	for _, page := range pages {
		kinds[page.Number] = page.Kind
	}
	// The header names the page that lists the free ones.
	kinds[int(content[34])<<8|int(content[35])] = "free list"
	return content, kinds
}

func withPage(content []byte, number int, fill byte) []byte {
	damaged := slices.Clone(content)
	copy(damaged[(number-1)*pageSize:], bytes.Repeat([]byte{fill}, pageSize))
	return damaged
}

func TestCheckFindsAnyDamagedPage(t *testing.T) {
	t.Parallel()
	sound, kinds := soundFile(t)
	write := func(content []byte) string {
		path := filepath.Join(t.TempDir(), "restored.db")
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	check := func(content []byte, flags ...string) world.Result {
		return world.Start(t, nil, append([]string{"check", "--db", write(content)}, flags...)...).Wait()
	}
	check(sound).Want(0, "All 41 datasets")

	firstOfKind := map[string]int{}
	for number := len(sound) / pageSize; number > 0; number-- {
		kind, inUse := kinds[number]
		if !inUse {
			continue
		}
		firstOfKind[kind] = number
		config := ledger.Config{Location: write(withPage(sound, number, 0))}
		if damage, err := ledger.FindDamage(t.Context(), config); err != nil || len(damage) == 0 {
			t.Errorf("page %d (%s) is zeroed, and no damage is found: %v", number, kind, err)
		}
	}

	for _, kind := range []string{
		"ledger_scans leaf", "events_by_transaction leaf", "ledger_events internal", "free list",
		"ledger_read_blocks overflow", "ledger_evidence overflow", "ledger_bookmarks overflow",
		"sqlite_schema leaf", "sqlite_schema internal",
	} {
		if firstOfKind[kind] == 0 {
			t.Fatalf("the file has no page of the kind %q", kind)
		}
		for _, fill := range []byte{0, 0xff} {
			check(withPage(sound, firstOfKind[kind], fill)).Want(3, "the file is damaged", "Restore a backup")
		}
	}
	var result ledger.CheckResult
	check(sound[:len(sound)/2], "--json").Want(3).JSON(&result)
	if len(result.Differences) == 0 || !strings.Contains(result.Differences[0], "damaged") {
		t.Errorf("half a file gives %+v", result)
	}
	check(sound[:50]).Want(3, "the file is damaged")
	check(nil).Want(1, "no ledger")
}
