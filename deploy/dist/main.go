// Dist builds the release archives into dist/, with their checksums. Each holds
// a binary that needs no C library, the manual, the deployment files and the
// licence of everything linked. The version is $VERSION, or else git's.
package main

import (
	"bytes"
	"crypto/sha256"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/arcv-indexer/arcv-indexer/anvil/tools"
)

const (
	program     = "arcv-indexer"
	mainPackage = "./cmd/" + program
	allTargets  = "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64"
)

func main() {
	log.SetFlags(0)
	targets := flag.String("targets", allTargets, "platforms to build")
	flag.Parse()
	if flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	root, err := tools.Root()
	if err == nil {
		err = release(root, os.Getenv("VERSION"), strings.Split(*targets, ","))
	}
	if err != nil {
		log.Fatal(err)
	}
}

// versionShape keeps a version safe in a file name and in the linker's flags.
var versionShape = regexp.MustCompile(`^[0-9A-Za-z][0-9A-Za-z.+_-]*$`)

// release replaces the archives in root/dist, once every new one is built.
func release(root, version string, targets []string) error {
	for _, target := range targets {
		if !slices.Contains(strings.Split(allTargets, ","), target) {
			return fmt.Errorf("no target %q; choose from %s", target, allTargets)
		}
	}
	if version == "" {
		described, err := output(exec.Command("git", "-C", root, "describe", "--tags", "--always", "--dirty"))
		if err != nil {
			return fmt.Errorf("set VERSION, since git cannot name this checkout: %w", err)
		}
		version = string(bytes.TrimSpace(described))
	}
	if !versionShape.MatchString(version) {
		return fmt.Errorf("version %q: set VERSION to letters, digits and . + _ - only", version)
	}

	archives := map[string][]byte{}
	var sums bytes.Buffer
	for _, target := range targets {
		goos, goarch, _ := strings.Cut(target, "/")
		b := build{root: root, version: version, goos: goos, goarch: goarch}
		name := b.name() + ".tar.gz"
		log.Print("building dist/", name)
		archive, err := b.archive()
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		archives[name] = archive
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive), name)
	}
	archives["SHA256SUMS"] = sums.Bytes()

	dir := filepath.Join(root, "dist")
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}
	for name, content := range archives {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o644); err != nil {
			return err
		}
	}
	return nil
}

// A build is one version for one platform.
type build struct {
	root, version, goos, goarch string
}

func (b build) name() string {
	return strings.Join([]string{program, b.version, b.goos, b.goarch}, "_")
}

func (b build) goTool(args ...string) ([]byte, error) {
	cmd := exec.Command("go", args...)
	cmd.Dir = b.root
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+b.goos, "GOARCH="+b.goarch)
	return output(cmd)
}

func (b build) compile() ([]byte, error) {
	scratch, err := os.MkdirTemp("", "arcv-dist-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	path := filepath.Join(scratch, program)
	if _, err := b.goTool("build", "-trimpath", "-ldflags=-s -w -X main.version="+b.version, "-o", path, mainPackage); err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

func output(cmd *exec.Cmd) ([]byte, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", cmd, err, &stderr)
	}
	return stdout, nil
}
