package escrow

import (
	"fmt"
	"slices"
	"strings"
)

// ParseKind reads the name of a kind of movement, in any case.
func ParseKind(name string) (Kind, error) {
	if kind := Kind(strings.ToLower(name)); slices.Contains(Kinds[:], kind) {
		return kind, nil
	}
	return "", fmt.Errorf("%.40q is not a kind of movement: use one of %v", name, Kinds)
}
