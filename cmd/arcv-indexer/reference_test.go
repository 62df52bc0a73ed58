package main

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"
)

var writeReference = flag.Bool("write-reference", false, "write docs/flags.md, in place of comparing it")

const referencePath = "../../docs/flags.md"

const referenceHead = `# Commands and flags

<!-- Written by make generate, from cmd/arcv-indexer. -->

Each flag is described once. A command lists its own flags, and names the [groups](#shared-flags) and other flags that it shares.
[The command line](cli.md) explains variables, the config file and exit statuses.
`

func TestTheFlagReferenceIsFresh(t *testing.T) {
	want := flagReference()
	if *writeReference {
		if err := os.WriteFile(referencePath, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	got, err := os.ReadFile(referencePath)
	if err != nil {
		t.Fatal(err)
	}
	if string(got) != want {
		t.Error("docs/flags.md differs from the commands and flags in the code: run make generate")
	}
}

// flagGroup is a set of flags that the reference describes once, for all the commands that take every one of them.
type flagGroup struct {
	name    string
	options []anyOption
}

// flagGroups puts each group after those that it includes.
func flagGroups() []flagGroup {
	return []flagGroup{
		{"Database", databaseOptions},
		{"Deployment", []anyOption{registryOption, chainIDOption, networkOption}},
		{"Ledger", ledgerOptions},
		{"Endpoint", endpointOptions},
		{"Node", nodeOptions},
		{"Gateway", gatewayOptions},
		{"Manifest", manifestOptions},
		{"Settlement", initOptions()},
		{"Indexing", indexingOptions},
		{"Serving", servingOptions},
		{"Period", periodOptions},
		{"Filter", filterOptions},
		{"Call", []anyOption{keystoreOption, passwordFileOption, apiOption, apiTokenOption, callIDOption}},
	}
}

func flagReference() string {
	var page strings.Builder
	page.WriteString(referenceHead)
	groups := flagGroups()
	described := map[anyOption]bool{}
	for _, group := range groups {
		for _, option := range group.options {
			described[option] = true
		}
	}
	sorted := slices.SortedFunc(slices.Values(commands), func(a, b *command) int { return cmp.Compare(a.name, b.name) })
	for _, heading := range []string{groupIndex, groupRead, groupVerify, groupOperate} {
		fmt.Fprintf(&page, "\n## %s\n\n", heading)
		listed := slices.DeleteFunc(slices.Clone(sorted), func(c *command) bool { return c.group != heading })
		eachCommand("", listed, func(path string, c *command) {
			usage := strings.Join(append([]string{path}, c.arguments...), " ")
			shared, rest := cover(c.options, groups)
			var own []anyOption
			for _, option := range rest {
				if described[option] {
					shared = append(shared, "`--"+option.spec().name+"`")
				} else {
					own = append(own, option)
				}
				described[option] = true
			}
			fmt.Fprintf(&page, "- **`%s`**: %s%s\n", usage, sentence(c.summary), listAfter(" Takes ", shared))
			writeFlags(&page, "  ", own)
		})
	}

	page.WriteString("\n## Shared flags\n\nEvery command takes these two.\n\n")
	writeFlags(&page, "", []anyOption{jsonOption, configOption})
	for i, group := range groups {
		included, own := cover(group.options, groups[:i])
		fmt.Fprintf(&page, "\n### %s\n", group.name)
		if len(included) > 0 {
			fmt.Fprintf(&page, "\n%s\n", listAfter("Includes ", included))
		}
		if len(own) > 0 {
			page.WriteString("\n")
			writeFlags(&page, "", own)
		}
	}
	return page.String()
}

// cover links to the widest groups that lie within the options, and returns the options that none of them has.
func cover(all []anyOption, groups []flagGroup) (links []string, rest []anyOption) {
	rest = slices.Clone(all)
	for _, group := range slices.Backward(groups) {
		within := !slices.ContainsFunc(group.options, func(o anyOption) bool { return !slices.Contains(all, o) })
		inGroup := func(o anyOption) bool { return slices.Contains(group.options, o) }
		if within && slices.ContainsFunc(rest, inGroup) {
			links = slices.Insert(links, 0, fmt.Sprintf("[%[1]s](#%[1]s)", strings.ToLower(group.name)))
			rest = slices.DeleteFunc(rest, inGroup)
		}
	}
	return links, rest
}

func listAfter(lead string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	return lead + strings.Join(items, ", ") + "."
}

// placeholderWord is a placeholder that reads as an ordinary word, as FILE does and N and URL do not.
var placeholderWord = regexp.MustCompile(`^[A-Z]{4,}$`)

func writeFlags(page *strings.Builder, indent string, all []anyOption) {
	for _, option := range all {
		spec := option.spec()
		usage := spec.usage
		if placeholderWord.MatchString(spec.placeholder) {
			usage = strings.Replace(usage, spec.placeholder, strings.ToLower(spec.placeholder), 1)
		}
		fmt.Fprintf(page, "%s- `%s`: %s", indent, strings.TrimSpace("--"+spec.name+" "+spec.placeholder), sentence(usage))
		if spec.shownDefault != "" {
			fmt.Fprintf(page, " Default: %s.", spec.shownDefault)
		}
		if spec.repeatable {
			page.WriteString(" Repeatable.")
		}
		if spec.flagOnly {
			page.WriteString(" Only as a flag.")
		}
		page.WriteString("\n")
	}
}

func sentence(phrase string) string {
	letters := []rune(phrase)
	letters[0] = unicode.ToUpper(letters[0])
	if strings.HasSuffix(phrase, "?") {
		return string(letters)
	}
	return string(letters) + "."
}
