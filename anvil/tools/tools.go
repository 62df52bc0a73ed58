// Package tools finds the programs that tests, the demo and code generation need, and installs
// those that are missing. Any number of processes may ask at once: one installs, the others wait.
package tools

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/gofrs/flock"
)

// Root is the checkout's top folder: the nearest with a go.mod above this source file or, in a
// build without source paths, above the working directory.
func Root() (string, error) {
	_, source, _, _ := runtime.Caller(0)
	dir := filepath.Dir(source)
	if !filepath.IsAbs(dir) {
		var err error
		if dir, err = os.Getwd(); err != nil {
			return "", err
		}
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir, nil
		}
	}
	return "", errors.New("no go.mod found: run this inside a checkout of arcv-indexer")
}

// exclusively runs install while no other process holds the lock file at path.
func exclusively(path string, install func() error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	lock := flock.New(path)
	if err := lock.Lock(); err != nil {
		return fmt.Errorf("lock %s: %w", path, err)
	}
	defer lock.Close()
	return install()
}

// RunQuietly shows a command's output only when it fails.
func RunQuietly(cmd *exec.Cmd) error {
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", cmd, err, output)
	}
	return nil
}
