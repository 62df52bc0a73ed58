package main

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/arcv-indexer/arcv-indexer/internal/app"
	"github.com/arcv-indexer/arcv-indexer/ledger"
)

var fromSQLiteOption = &option[string]{optionSpec{
	name: "from-sqlite", placeholder: "FILE", flagOnly: true,
	usage: "copy all of the SQLite ledger in this FILE into the PostgreSQL database of --db",
}, parseName}

func init() {
	register(&command{
		name: "migrate", group: groupOperate, summary: "create or upgrade the database, or copy a SQLite ledger into PostgreSQL",
		about: "run and sync create and upgrade it too. Use migrate to do so under another role, or before starting serve and work.\n" +
			"Before --from-sqlite, stop every process that has the file open. The file is left as it was, " +
			"and the copy is checked and appears whole or not at all.",
		examples: []string{
			"migrate --db postgres://owner@db.internal/arcv",
			"migrate --from-sqlite arcv.db --db postgres://owner@db.internal/arcv",
		},
		options: options(databaseOptions, []anyOption{fromSQLiteOption}),
		run: func(inv *invocation) error {
			config, err := inv.config()
			if err != nil {
				return err
			}
			if path := fromSQLiteOption.given(inv); path != nil {
				return inv.copyFromSQLite(*path, &config)
			}
			name, err := app.Migrate(inv.ctx, config.Store)
			if err != nil {
				return err
			}
			return inv.say(map[string]any{"db": name}, "%s is up to date.", name)
		},
	})
}

func (inv *invocation) copyFromSQLite(path string, config *app.Config) error {
	if !ledger.IsPostgres(config.Store.Location) {
		return usagef("--from-sqlite copies into PostgreSQL: add --db postgres://USER@HOST/DATABASE")
	}
	copied, err := app.CopyFromSQLite(inv.ctx, path, config)
	if errors.Is(err, context.Canceled) {
		return errors.New("interrupted; the copy appears only whole, so run this again")
	}
	if err != nil {
		return err
	}
	return inv.print(copied, func(w io.Writer) {
		fmt.Fprintf(w, "Copied %d rows from %s to %s, and checked them:\n", copied.Rows, path, copied.DB)
		for _, d := range copied.Deployments {
			fmt.Fprintf(w, "  registry %s on chain %d\n", d.Registry, d.ChainID)
		}
		if copied.SharesOperators {
			fmt.Fprintln(w, "Every enrolled operator may now call on every deployment in this database: review them with `operator list`.")
		}
		fmt.Fprintf(w, "%s is unchanged. Start run with the new --db and the same --webhook URLs, and never again on that file.\n", path)
	})
}
