package deploy

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/arcv-indexer/arcv-indexer/anvil/world"
)

var (
	localLink   = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor = regexp.MustCompile(`[^\w -]`)
)

// anchorsOf spells a page's headings as GitHub does.
func anchorsOf(page string) (anchors []string) {
	for _, match := range heading.FindAllStringSubmatch(page, -1) {
		words := notInAnchor.ReplaceAllString(strings.ToLower(match[1]), "")
		anchors = append(anchors, strings.ReplaceAll(words, " ", "-"))
	}
	return anchors
}

func TestEveryLinkInTheManualLeadsSomewhere(t *testing.T) {
	pages := append(world.Must(filepath.Glob("../docs/*.md"))(t), "../README.md", "../CHANGELOG.md")
	for _, page := range pages {
		for _, link := range localLink.FindAllStringSubmatch(contentOf(t, page), -1) {
			target, anchor := page, link[2]
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s, which does not exist", page, link[1])
			} else if anchor != "" && !slices.Contains(anchorsOf(contentOf(t, target)), anchor) {
				t.Errorf("%s links to #%s, which %s lacks", page, anchor, target)
			}
		}
	}
}
