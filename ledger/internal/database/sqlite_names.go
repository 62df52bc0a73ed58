package database

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"
)

// lockFile lies beside the file that a symbolic link leads to, as SQLite's own files do.
func lockFile(database string, id int64) (string, error) {
	target, err := filepath.EvalSymlinks(database)
	return fmt.Sprintf("%s-lock%d", target, id), err
}

// admitName refuses a hard link to a ledger. SQLite keeps its latest commits beside the name that it was given,
// so under a second name a reader would miss them, and a writer would corrupt the file.
//
// Nothing in a file tells its names apart. So a writer notes the name in the schema's lock file while
// there is only one, and that name goes on working after a link is made.
func (s *sqlite) admitName(mayWrite bool) error {
	info, err := os.Stat(s.path)
	if err != nil || !info.Mode().IsRegular() {
		// SQLite creates the file, or says what is wrong with it.
		return nil //nolint:nilerr
	}
	note, err := lockFile(s.path, schemaLock)
	if err != nil {
		return s.classify(err)
	}
	file := info.Sys().(*syscall.Stat_t)
	identity := fmt.Sprintln(file.Ino, note)
	noted, err := os.ReadFile(note)
	// The lock file is empty while only the process that created the ledger has used it.
	isFirstName := err == nil && (len(noted) == 0 || string(noted) == identity)
	if file.Nlink > 1 && !isFirstName {
		return fmt.Errorf("%w: %s has %d hard links, and SQLite is safe under one name only", ErrHardLink, s.label, file.Nlink)
	}
	if mayWrite && file.Nlink == 1 && string(noted) != identity {
		// Without the note, a later link only makes this name be refused as well.
		_ = os.WriteFile(note, []byte(identity), 0o666)
	}
	return nil
}
