package tools

import (
	"os"
	"os/exec"
	"path/filepath"
	"sync"
)

// Binary installs the checkout's arcv-indexer as a user would, without cgo, and returns its path.
var Binary = sync.OnceValues(func() (string, error) {
	root, err := Root()
	if err != nil {
		return "", err
	}
	bin := filepath.Join(root, ".tools", "bin")
	return filepath.Join(bin, "arcv-indexer"), exclusively(bin+".lock", func() error {
		install := exec.Command("go", "install", "-trimpath", "./cmd/arcv-indexer")
		install.Dir, install.Env = root, append(os.Environ(), "CGO_ENABLED=0", "GOBIN="+bin)
		return RunQuietly(install)
	})
})
