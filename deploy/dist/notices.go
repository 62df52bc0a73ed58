package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const goEthereum = "github.com/ethereum/go-ethereum"

const preamble = `Third-party notices for ` + program + `

The binary is statically linked. It contains code from each component below,
whose licence files follow in full. To get a module's source, as some of these
licences entitle you to, run: go mod download -json MODULE@VERSION
`

const lgplNotice = `
go-ethereum and the LGPL

The binary contains go-ethereum's library packages, unmodified. They are under
the GNU Lesser General Public License, version 3 or later (COPYING.LESSER, which
adds permissions to COPYING; both are below). Its commands, which are under the
GPL alone, are not linked.

Running the binary puts no duty on you. But a static binary is a Combined Work
under section 4 of that licence, so whoever passes it on, in a container image
too, must let the recipient link it again with a changed go-ethereum. To do so,
pass on this file, with the source of this version of ` + program + ` and of the
go-ethereum version named below, or equal access to both. Do not forbid changing
the library, or reverse engineering to debug such changes. To link again, in the
source folder:

    go mod edit -replace ` + goEthereum + `=../your-go-ethereum
    CGO_ENABLED=0 go build ` + mainPackage + `
`

// licenceName matches LICENSE, COPYING.LESSER, LICENSE-3RD-PARTY.md and the like.
var licenceName = regexp.MustCompile(`(?i)(^|[._-])(licen[cs]es?|unlicense|copying|copyright|notice|patents)($|[._-])`)

// A component is a module, or the standard library, and the licence files that cover its linked packages.
type component struct {
	dir      string
	licences map[string]bool // paths
}

type listedPackage struct {
	ImportPath, Dir string
	Standard        bool
	Module          *struct {
		Path, Version, Dir string
		Main               bool
	}
}

func (b build) notices() ([]byte, error) {
	components, err := b.linkedComponents()
	if err != nil {
		return nil, err
	}

	names := slices.Sorted(maps.Keys(components))
	text := bytes.NewBufferString(preamble)
	if slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(name, goEthereum+" ") }) {
		text.WriteString(lgplNotice)
	}
	for _, name := range names {
		c := components[name]
		if len(c.licences) == 0 {
			return nil, fmt.Errorf("%s is linked, but has no licence file in %s", name, c.dir)
		}
		fmt.Fprintf(text, "\n%s\n%s\n", strings.Repeat("=", 80), name)
		for _, path := range slices.Sorted(maps.Keys(c.licences)) {
			content, err := os.ReadFile(path)
			if err != nil {
				return nil, err
			}
			fmt.Fprintf(text, "\n--- %s ---\n\n%s\n", strings.TrimPrefix(path, c.dir+"/"), bytes.TrimRight(content, "\r\n"))
		}
	}
	return text.Bytes(), nil
}

// linkedComponents goes by the packages that this platform's binary imports. go.mod
// also names modules that only tests, tools or other platforms use.
func (b build) linkedComponents() (map[string]component, error) {
	env, err := b.goTool("env", "GOROOT", "GOVERSION")
	if err != nil {
		return nil, err
	}
	goRoot, goVersion, _ := strings.Cut(strings.TrimSpace(string(env)), "\n")
	listing, err := b.goTool("list", "-deps", "-json=ImportPath,Dir,Standard,Module", mainPackage)
	if err != nil {
		return nil, err
	}

	components := map[string]component{}
	for packages := json.NewDecoder(bytes.NewReader(listing)); packages.More(); {
		var p listedPackage
		if err := packages.Decode(&p); err != nil {
			return nil, err
		}
		name, dir := "Go standard library "+goVersion, goRoot
		switch {
		case p.Standard:
		case p.Module.Main:
			continue
		case strings.HasPrefix(p.ImportPath, goEthereum+"/cmd/"):
			return nil, fmt.Errorf("%s is under the GPL and must not be linked; `go mod why` shows what imports it", p.ImportPath)
		default:
			name, dir = p.Module.Path+" "+p.Module.Version, p.Module.Dir
		}
		if _, seen := components[name]; !seen {
			components[name] = component{dir: dir, licences: map[string]bool{}}
		}
		if err := components[name].cover(p.Dir); err != nil {
			return nil, err
		}
	}
	return components, nil
}

// cover adds the licence files from a package's folder up to the component's:
// borrowed code keeps its own licence beside it.
func (c component) cover(dir string) error {
	for ; strings.HasPrefix(dir, c.dir); dir = filepath.Dir(dir) {
		entries, err := os.ReadDir(dir)
		if err != nil {
			return err
		}
		for _, entry := range entries {
			if isLicence(entry) {
				c.licences[filepath.Join(dir, entry.Name())] = true
			}
		}
	}
	return nil
}

func isLicence(entry fs.DirEntry) bool {
	return !entry.IsDir() && filepath.Ext(entry.Name()) != ".go" && licenceName.MatchString(entry.Name())
}
