package tools

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// program is something that the system's package manager can install.
type program struct {
	name string
	// places are names on PATH or glob patterns, best first.
	places []string
	// packages holds the arguments that install it, by package manager.
	packages map[string][]string
	// unpackDir, if set, receives the files of the first Debian package that exists. Installing
	// it would start a server that listens on every interface.
	unpackDir string
	// needsLibraries installs what an unpacked package depends on.
	needsLibraries bool
}

// Chromium is the path of a browser that can run headless.
func Chromium() (string, error) {
	return program{
		name: "Chromium",
		places: []string{
			"chromium", "chromium-browser", "google-chrome",
			"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
			"/Applications/Chromium.app/Contents/MacOS/Chromium",
		},
		packages: map[string][]string{"apt-get": {"chromium"}, "dnf": {"chromium"}, "brew": {"--cask", "google-chrome"}},
	}.path()
}

// Promtool is the path of Prometheus's checker for rules and metrics.
func Promtool() (string, error) {
	root, err := Root()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(root, ".tools", "prometheus")
	return program{
		name:      "promtool",
		places:    []string{"promtool", filepath.Join(dir, "usr", "bin", "promtool")},
		packages:  map[string][]string{"apt-get": {"promtool", "prometheus"}, "dnf": {"golang-github-prometheus"}, "brew": {"prometheus"}},
		unpackDir: dir,
	}.path()
}

// Hledger is the path of the accounting tool that journals are written for.
func Hledger() (string, error) {
	return program{
		name:     "hledger",
		places:   []string{"hledger"},
		packages: map[string][]string{"apt-get": {"hledger"}, "dnf": {"hledger"}, "brew": {"hledger"}},
	}.path()
}

// PgBouncer is the path of PostgreSQL's usual connection pooler.
func PgBouncer() (string, error) {
	root, err := Root()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(root, ".tools", "pgbouncer")
	return program{
		name:           "PgBouncer",
		places:         []string{"pgbouncer", "/usr/sbin/pgbouncer", filepath.Join(dir, "usr", "sbin", "pgbouncer")},
		packages:       map[string][]string{"apt-get": {"pgbouncer"}, "dnf": {"pgbouncer"}, "brew": {"pgbouncer"}},
		unpackDir:      dir,
		needsLibraries: true,
	}.path()
}

// Postgres is the folder that holds PostgreSQL's server programs.
func Postgres() (string, error) {
	initdb, err := program{
		name: "PostgreSQL",
		places: []string{
			"/usr/lib/postgresql/*/bin/initdb", "initdb",
			"/opt/homebrew/opt/postgresql*/bin/initdb", "/usr/local/opt/postgresql*/bin/initdb",
		},
		packages: map[string][]string{"apt-get": {"postgresql"}, "dnf": {"postgresql-server"}, "brew": {"postgresql@17"}},
	}.path()
	if err != nil {
		return "", err
	}
	initdb, err = filepath.EvalSymlinks(initdb)
	return filepath.Dir(initdb), err
}

func (p program) path() (string, error) {
	if path, ok := p.find(); ok {
		return path, nil
	}
	root, err := Root()
	if err != nil {
		return "", err
	}
	err = exclusively(filepath.Join(root, ".tools", "system.lock"), func() error {
		if _, ok := p.find(); ok {
			return nil
		}
		return p.install()
	})
	if err != nil {
		return "", fmt.Errorf("%s is missing and could not be installed; install it and put it on PATH: %w", p.name, err)
	}
	if path, ok := p.find(); ok {
		return path, nil
	}
	return "", fmt.Errorf("%s was installed but is not among %q: put it on PATH", p.name, p.places)
}

func (p program) find() (string, bool) {
	for _, place := range p.places {
		paths := []string{place}
		if filepath.IsAbs(place) {
			paths, _ = filepath.Glob(place)
		}
		for _, path := range slices.Backward(paths) {
			if found, err := exec.LookPath(path); err == nil {
				return found, true
			}
		}
	}
	return "", false
}

func (p program) install() error {
	for _, manager := range []string{"apt-get", "dnf", "brew"} {
		if _, err := exec.LookPath(manager); err != nil {
			continue
		}
		fmt.Fprintf(os.Stderr, "installing %s with %s\n", p.name, manager)
		packages := p.packages[manager]
		switch manager {
		case "apt-get":
			if p.unpackDir != "" && p.unpack(packages) == nil {
				return nil
			}
			if err := RunQuietly(asRoot("apt-get", "update")); err != nil {
				return err
			}
			if p.unpackDir != "" {
				return p.unpack(packages)
			}
			return RunQuietly(aptGet("install", packages...))
		case "dnf":
			return RunQuietly(asRoot(append([]string{"dnf", "install", "-y"}, packages...)...))
		default:
			return RunQuietly(exec.Command("brew", append([]string{"install"}, packages...)...))
		}
	}
	return errors.New("none of apt-get, dnf and brew is on PATH")
}

// unpack needs root only for libraries. It renames last, so that other processes never find half a program.
func (p program) unpack(alternatives []string) error {
	scratch, err := os.MkdirTemp(filepath.Dir(p.unpackDir), "unpack-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	for _, name := range alternatives {
		const script = `apt-get download "$1" && dpkg-deb -x ./*.deb files && dpkg-deb -f ./*.deb Depends > depends`
		cmd := exec.Command("sh", "-c", script, "unpack", name)
		cmd.Dir = scratch
		if err = RunQuietly(cmd); err == nil {
			break
		}
	}
	if err == nil && p.needsLibraries {
		err = installLibraries(filepath.Join(scratch, "depends"))
	}
	if err != nil {
		return err
	}
	return os.Rename(filepath.Join(scratch, "files"), p.unpackDir)
}

// installLibraries takes their names from a package's Depends field, since they differ between releases of Debian.
func installLibraries(dependsFile string) error {
	depends, err := os.ReadFile(dependsFile)
	if err != nil {
		return err
	}
	var libraries []string
	for dependency := range strings.SplitSeq(string(depends), ",") {
		if dependency = strings.TrimSpace(dependency); strings.HasPrefix(dependency, "lib") {
			libraries = append(libraries, dependency)
		}
	}
	return RunQuietly(aptGet("satisfy", libraries...))
}

func aptGet(command string, args ...string) *exec.Cmd {
	start := []string{"apt-get", "-o", "DPkg::Lock::Timeout=600", command, "-y", "--no-install-recommends"}
	return asRoot(append(start, args...)...)
}

// asRoot never asks for a password, since a test has no terminal to ask on.
func asRoot(args ...string) *exec.Cmd {
	args = append([]string{"DEBIAN_FRONTEND=noninteractive"}, args...)
	if os.Geteuid() == 0 {
		return exec.Command("env", args...)
	}
	return exec.Command("sudo", append([]string{"-n", "env"}, args...)...)
}
