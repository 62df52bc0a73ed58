package tools

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// Anvil is the path of Foundry's local node.
func Anvil() (string, error) { return foundry("anvil") }

// Cast is the path of Foundry's command-line client.
func Cast() (string, error) { return foundry("cast") }

// Solc returns a command that runs the pinned Solidity compiler. A solc on PATH is never used,
// because generated files must come out the same on every machine.
func Solc(args ...string) (*exec.Cmd, error) {
	modules, err := NodeModules()
	if err != nil {
		return nil, err
	}
	script := filepath.Join(modules, "solc", "solc.js")
	return exec.Command("node", append([]string{script, "--base-path", ".", "--include-path", modules}, args...)...), nil
}

// foundry gives the native binary. npm's launcher would stand between us and the process to stop.
func foundry(name string) (string, error) {
	if path, err := exec.LookPath(name); err == nil && !isScript(path) {
		return path, nil
	}
	modules, err := NodeModules()
	if err != nil {
		return "", err
	}
	platform := runtime.GOOS + "-" + runtime.GOARCH
	path := filepath.Join(modules, "@foundry-rs", name+"-"+platform, "bin", name)
	if err := os.Chmod(path, 0o755); err != nil {
		return "", fmt.Errorf("no %s for %s among Foundry's npm packages; install Foundry and put it on PATH: %w", name, platform, err)
	}
	return path, nil
}

func isScript(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start := make([]byte, 2)
	_, err = file.Read(start)
	return err == nil && string(start) == "#!"
}

// NodeModules is the folder that holds the packages of package-lock.json.
func NodeModules() (string, error) {
	root, err := Root()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(root, ".tools", "npm")
	err = exclusively(dir+".lock", func() error { return installPackages(root, dir) })
	if err != nil {
		return "", fmt.Errorf("install the tools of package.json, which takes Node.js and npm: %w", err)
	}
	return filepath.Join(dir, "node_modules"), nil
}

func installPackages(root, dir string) error {
	wanted, err := os.ReadFile(filepath.Join(root, "package-lock.json"))
	if err != nil {
		return err
	}
	// The stamp is written last, so an interrupted install starts again.
	stamp := filepath.Join(dir, "installed.json")
	if installed, err := os.ReadFile(stamp); err == nil && bytes.Equal(installed, wanted) {
		return nil
	}
	manifest, err := os.ReadFile(filepath.Join(root, "package.json"))
	if err != nil {
		return err
	}
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	for name, content := range map[string][]byte{"package.json": manifest, "package-lock.json": wanted} {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o644); err != nil {
			return err
		}
	}
	fmt.Fprintln(os.Stderr, "installing the tools of package.json into", dir)
	npm := exec.Command("npm", "ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund")
	npm.Dir = dir
	if err := RunQuietly(npm); err != nil {
		return err
	}
	return os.WriteFile(stamp, wanted, 0o644)
}
