package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/arcv-indexer/arcv-indexer/bindings"
)

var abiOption = &option[abiFile]{optionSpec{
	name: "abi", placeholder: "FILE", repeatable: true, isPath: true, split: splitABIFiles,
	usage:        "the contract's ABI FILE, or FILE@BLOCK; after upgrades one for each version, oldest first",
	shownDefault: "the stored ones, else the reference",
}, parseABIFile}

// abiFile is one value of --abi.
type abiFile struct {
	Path string
	bindings.Version
}

func parseABIFile(value string) (file abiFile, err error) {
	path, block, hasBlock := cutBlock(value)
	if hasBlock {
		if file.FromBlock, err = parseNumber(block); err != nil {
			return file, fmt.Errorf("the block in FILE@BLOCK: %w", err)
		}
	}
	content, err := readSmallFile(path, bindings.MaxABIFile)
	if err != nil {
		return file, err
	}
	file.Path = path
	if file.ABI, err = bindings.ReadABI(content); err != nil {
		return file, fmt.Errorf("%s: %w", path, err)
	}
	return file, nil
}

// cutBlock parts FILE@BLOCK. An @ may also belong to the path, so the files that exist decide.
func cutBlock(value string) (path, block string, found bool) {
	at := strings.LastIndexByte(value, '@')
	if at < 0 || isFile(value) {
		return value, "", false
	}
	path, block = strings.TrimSpace(value[:at]), strings.TrimSpace(value[at+1:])
	if _, err := parseNumber(block); err != nil && !isFile(path) {
		return value, "", false
	}
	return path, block, true
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

func namesABIFile(value string) bool {
	path, block, hasBlock := cutBlock(strings.TrimSpace(value))
	_, err := parseNumber(block)
	return isFile(path) && (!hasBlock || err == nil)
}

// splitABIFiles parts a list at commas, or at what else parts it into files that exist. A path may hold any of these.
func splitABIFiles(value string) []string {
	if namesABIFile(value) {
		return []string{value}
	}
	isMissing := func(item string) bool { return !namesABIFile(item) }
	for _, separator := range []string{",", string(os.PathListSeparator), "\n", " "} {
		if items := splitIntoFiles(value, separator); len(items) > 0 && !slices.ContainsFunc(items, isMissing) {
			return items
		}
	}
	// The error should name the file that is missing.
	if items := splitIntoFiles(value, ","); slices.ContainsFunc(items, namesABIFile) {
		return items
	}
	return []string{value}
}

// splitIntoFiles leaves the separator within an item that names no file without it.
func splitIntoFiles(value, separator string) (items []string) {
	rest := ""
	for piece := range strings.SplitSeq(value, separator) {
		if rest += piece; namesABIFile(rest) {
			items, rest = append(items, rest), ""
		} else if strings.TrimSpace(rest) != "" {
			rest += separator
		}
	}
	if strings.TrimSpace(rest) != "" {
		items = append(items, strings.TrimSuffix(rest, separator))
	}
	return items
}

// spec gathers --abi, --abi-field and --status-enum, and lists the ABIs' paths.
func (inv *invocation) spec() (spec bindings.Spec, paths []string) {
	var versions []bindings.Version
	for _, file := range abiOption.all(inv) {
		versions, paths = append(versions, file.Version), append(paths, file.Path)
	}
	spec = bindings.Spec{Fields: abiFieldOption.all(inv), StatusEnum: statusEnumOption.all(inv)}
	return spec.WithVersions(versions), paths
}
