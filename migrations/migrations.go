// Package migrations holds the ledger's schema as numbered SQL, a folder for each database.
// A released file never changes: a later schema is a later file.
package migrations

import "embed"

// Files holds postgres/*.sql and sqlite/*.sql, in goose's format.
//
//go:embed postgres/*.sql sqlite/*.sql
var Files embed.FS
