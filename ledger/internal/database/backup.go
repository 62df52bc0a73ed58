package database

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// ErrExists means that a backup's name is taken.
var ErrExists = errors.New("already exists, and a backup never overwrites: give another name")

// Backup copies a SQLite database as it was at one moment, while others go on writing to it.
// The file appears whole or not at all. It returns the file's size.
func (db *DB) Backup(ctx context.Context, path string) (size int64, err error) {
	// SQLite would apply a log that another database left under this name to the copy.
	for _, taken := range []string{path, path + "-wal", path + "-journal"} {
		if _, err := os.Lstat(taken); err == nil {
			return 0, alreadyThere(taken)
		}
	}
	partial, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".partial-*")
	if err != nil {
		return 0, fmt.Errorf("%w: give a file in a folder that exists, and that this user may write to", err)
	}
	defer os.Remove(partial.Name())
	defer partial.Close()
	// An absolute path cannot be taken for a file: URI.
	target, err := filepath.Abs(partial.Name())
	if err != nil {
		return 0, err
	}
	if _, err := db.reader.ExecContext(ctx, `VACUUM INTO $1`, target); err != nil {
		return 0, errors.Join(ctx.Err(), fmt.Errorf("copy to %s: %w", path, db.explain(err)))
	}
	info, err := partial.Stat()
	if err = errors.Join(err, partial.Sync()); err != nil {
		return 0, err
	}
	return info.Size(), publish(target, path)
}

func alreadyThere(path string) error {
	return fmt.Errorf("%s %w", path, ErrExists)
}

// publish links, since a rename would replace a file that has appeared in the meantime.
func publish(whole, path string) error {
	switch err := os.Link(whole, path); {
	case errors.Is(err, fs.ErrExist):
		return alreadyThere(path)
	case err != nil:
		return fmt.Errorf("%w: back up to a file system that has hard links, and copy the file from there", err)
	}
	if folder, err := os.Open(filepath.Dir(path)); err == nil {
		defer folder.Close()
		// Not every system can sync a folder.
		_ = folder.Sync()
	}
	return nil
}
