package database

import (
	"context"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/pressly/goose/v3"
)

var (
	sqlComment = regexp.MustCompile(`--.*`)
	// namingClause fits each clause that gives a name to a table, view or index, or frees one.
	namingClause = regexp.MustCompile(`(?i)\b(?:` +
		`CREATE\s+(?:OR\s+REPLACE\s+|UNIQUE\s+|MATERIALIZED\s+)?(?:TABLE|VIEW|INDEX|SEQUENCE|TYPE)\s+` +
		`(?:IF\s+NOT\s+EXISTS\s+)?(?P<made>\w+)|` +
		`DROP\s+(?:MATERIALIZED\s+)?(?:TABLE|VIEW|INDEX|SEQUENCE|TYPE)\s+(?:IF\s+EXISTS\s+)?(?P<freed>\w+)|` +
		`ALTER\s+(?:TABLE|VIEW|INDEX)\s+(?P<freed>\w+)\s+RENAME\s+TO\s+(?P<made>\w+))`)
)

// selectNames lists the names that a new table, view or index cannot have. PostgreSQL makes a type for each table and view.
var selectNames = Statement{
	Postgres: `
		SELECT relname FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace WHERE nspname = current_schema()
		UNION
		SELECT typname FROM pg_type JOIN pg_namespace n ON n.oid = typnamespace WHERE nspname = current_schema()`,
	SQLite: `SELECT lower(name) FROM sqlite_master WHERE type <> 'trigger'`,
}

// checkNamesAreFree refuses a database in which something else has a name that a pending migration needs.
// The database's own error would name only the first, and on an empty one come after other migrations had committed.
func (db *DB) checkNamesAreFree(ctx context.Context, files fs.FS, sources []*goose.Source, version int64) error {
	needed, err := newNames(files, sources, version)
	if err != nil {
		return err
	}
	var taken []string
	err = db.transact(ctx, db.writer, true, func(tx *Tx) error { return tx.Select(&taken, tx.SQL(selectNames)) })
	if err != nil {
		return err
	}
	clashes := slices.DeleteFunc(needed, func(name string) bool { return !slices.Contains(taken, name) })
	if len(clashes) > 0 {
		return fmt.Errorf("%w: %s already has %s, so nothing was changed", ErrNameTaken, db.Name(), strings.Join(clashes, ", "))
	}
	return nil
}

// newNames lists the names that the migrations after a version give, and that the schema of that version does not have.
func newNames(files fs.FS, sources []*goose.Source, version int64) (names []string, err error) {
	ours := map[string]bool{}
	for _, source := range sources {
		script, err := fs.ReadFile(files, source.Path)
		if err != nil {
			return nil, err
		}
		applied := source.Version <= version
		for _, use := range nameUses(string(script)) {
			switch {
			case applied:
				ours[use.name] = use.made
			case use.made && !ours[use.name]:
				names = append(names, use.name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

// nameUse is a name that a migration gives, or else frees.
type nameUse struct {
	name string
	made bool
}

func nameUses(script string) (uses []nameUse) {
	groups := namingClause.SubexpNames()
	for _, clause := range namingClause.FindAllStringSubmatch(sqlComment.ReplaceAllString(script, ""), -1) {
		for i, name := range clause {
			if groups[i] != "" && name != "" {
				uses = append(uses, nameUse{name: strings.ToLower(name), made: groups[i] == "made"})
			}
		}
	}
	return uses
}
