package database

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// ErrInUse means that another process has a SQLite file open, or has changed it.
var ErrInUse = errors.New("is in use")

// SQLite's processes lock these bytes of a file. In WAL mode each holds a lock there for as long as it has the file open.
const (
	lockBytesStart  = 0x40000000
	lockBytesLength = 512
)

// logSuffixes name the files beside a database that may hold commits, or the means to undo half of one.
var logSuffixes = []string{"-wal", "-journal"}

// Frozen is a SQLite file that other processes are kept out of. It is never written to, and no file of SQLite's beside it is.
//
// The lock is the process's, and ends when the process closes any descriptor of the file. So whatever else
// opens the file must stay open for as long as the lock is needed.
type Frozen struct {
	label, path string
	file        *os.File
	state       string
}

// Freeze returns ErrInUse if another process has the file open.
func Freeze(location string) (*Frozen, error) {
	path, err := filepath.EvalSymlinks(location)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s does not exist", location)
	}
	if err != nil {
		return nil, err
	}
	if path, err = filepath.Abs(path); err != nil {
		return nil, err
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a file", location)
	}
	if err := (&sqlite{label: location, path: path}).admitName(false); err != nil {
		return nil, err
	}
	f := &Frozen{label: location, path: path}
	if err := f.lock(); err != nil {
		return nil, err
	}
	f.state = f.describe()
	return f, nil
}

// lock can only look for other processes' locks where the file is read-only. Unchanged then tells of a later writer.
func (f *Frozen) lock() (err error) {
	command := syscall.F_SETLK
	if f.file, err = os.OpenFile(f.path, os.O_RDWR, 0); err != nil {
		command = syscall.F_GETLK
		if f.file, err = os.Open(f.path); err != nil {
			return err
		}
	}
	lock := syscall.Flock_t{Type: syscall.F_WRLCK, Start: lockBytesStart, Len: lockBytesLength}
	err = syscall.FcntlFlock(f.file.Fd(), command, &lock)
	refused := errors.Is(err, syscall.EAGAIN) || errors.Is(err, syscall.EACCES)
	if refused || (err == nil && command == syscall.F_GETLK && lock.Type != syscall.F_UNLCK) {
		err = fmt.Errorf("%s %w: another process has it open", f.label, ErrInUse)
	}
	if err != nil {
		f.Close()
	}
	return err
}

// Close lets other processes in again.
func (f *Frozen) Close() { _ = f.file.Close() }

func (f *Frozen) describe() (state string) {
	for _, suffix := range append([]string{""}, logSuffixes...) {
		if info, err := os.Stat(f.path + suffix); err == nil && info.Size() > 0 {
			state += fmt.Sprintln(suffix, info.Size(), info.ModTime().UnixNano())
		}
	}
	return state
}

// Unchanged returns ErrInUse if the file has been written to in spite of the lock.
func (f *Frozen) Unchanged() error {
	if f.describe() != f.state {
		return fmt.Errorf("%s %w: it has changed since it was opened", f.label, ErrInUse)
	}
	return nil
}

// HasLog reports whether the file is not whole without a log beside it, as after a crash.
func (f *Frozen) HasLog() bool {
	for _, suffix := range logSuffixes {
		if info, err := os.Stat(f.path + suffix); err == nil && info.Size() > 0 {
			return true
		}
	}
	return false
}

// Duplicate copies the file and its logs into a private folder, where SQLite may recover and change them.
//
// The folder is beside the file if it can be, since a temporary one may lie in memory. Its name is fixed,
// so that the next try removes what a killed one has left.
func (f *Frozen) Duplicate(ctx context.Context) (path string, remove func(), err error) {
	folder := f.path + ".copying"
	removeFolder := func() {
		files, _ := os.ReadDir(folder)
		for _, file := range files {
			if isOurs, _ := filepath.Match(duplicateName+"*", file.Name()); isOurs {
				_ = os.Remove(filepath.Join(folder, file.Name()))
			}
		}
		_ = os.Remove(folder)
	}
	removeFolder()
	if os.Mkdir(folder, 0o700) != nil {
		if folder, err = os.MkdirTemp("", "arcv-indexer-"); err != nil {
			return "", nil, err
		}
	}
	path = filepath.Join(folder, duplicateName)
	if err := f.copyTo(ctx, path); err != nil {
		removeFolder()
		return "", nil, fmt.Errorf("make a working copy of %s, which needs as much free space again: %w", f.label, err)
	}
	return path, removeFolder, nil
}

const duplicateName = "working-copy.db"

func (f *Frozen) copyTo(ctx context.Context, path string) error {
	if err := writeFile(ctx, path, f.file); err != nil {
		return err
	}
	for _, suffix := range logSuffixes {
		log, err := os.Open(f.path + suffix)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return err
		}
		if err := errors.Join(writeFile(ctx, path+suffix, log), log.Close()); err != nil {
			return err
		}
	}
	return nil
}

func writeFile(ctx context.Context, path string, content io.Reader) error {
	// bytesBetweenChecks lets an interrupt end the copy of a large file.
	const bytesBetweenChecks = 64 << 20
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	for err == nil {
		if err = ctx.Err(); err == nil {
			_, err = io.CopyN(file, content, bytesBetweenChecks)
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return errors.Join(err, file.Close())
}
