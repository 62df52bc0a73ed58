package main

import (
	"fmt"
	"strings"
)

// manifestFormatOption is true if lists of files in other formats are to be taken for plain files.
var manifestFormatOption = &option[bool]{optionSpec{
	name: "manifest-format", placeholder: "FORMAT", shownDefault: "the stored one, else arcv-manifest",
	usage: "the FORMAT of manifests; with none, lists of files in other formats are plain files",
}, parseManifestFormat}

func parseManifestFormat(text string) (listsArePlain bool, err error) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "none":
		return true, nil
	case "arcv-manifest":
		return false, nil
	}
	return false, fmt.Errorf("%s is not a format that can be read: give none or arcv-manifest", quoted(text))
}
