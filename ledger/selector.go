package ledger

import (
	"context"
	"strings"

	"github.com/ethereum/go-ethereum/common"
)

// Selector chooses among deployments. A nil field matches any.
type Selector struct {
	ChainID  *uint64
	Registry *common.Address
}

// Matches reports whether the selector fits a deployment.
func (sel Selector) Matches(d *Deployment) bool {
	return (sel.ChainID == nil || *sel.ChainID == d.ChainID) && (sel.Registry == nil || *sel.Registry == d.Registry)
}

// ChoiceError means that a selector fits no deployment, or several.
type ChoiceError struct {
	Ambiguous bool
	// Deployments are those that fit or, if none does, all that there are.
	Deployments []Deployment
}

func (e *ChoiceError) Error() string {
	names := make([]string, len(e.Deployments))
	for i := range e.Deployments {
		names[i] = e.Deployments[i].String()
	}
	switch {
	case e.Ambiguous:
		return "several deployments fit: " + strings.Join(names, "; ")
	case len(names) == 0:
		return "nothing has been indexed yet"
	}
	return "no such deployment; there is: " + strings.Join(names, "; ")
}

// Find returns the ledger of the one deployment that the selector fits, or a *ChoiceError.
func (s *Store) Find(ctx context.Context, selector Selector) (*Ledger, error) {
	fitting, err := s.FindAll(ctx, selector)
	if err != nil {
		return nil, err
	}
	if len(fitting) > 1 {
		return nil, &ChoiceError{Ambiguous: true, Deployments: fitting}
	}
	return s.Ledger(&fitting[0]), nil
}

// FindAll lists the deployments that the selector fits, by chain ID and registry. If there is none, it returns a *ChoiceError.
func (s *Store) FindAll(ctx context.Context, selector Selector) (fitting []Deployment, err error) {
	all, err := s.Deployments(ctx)
	if err != nil {
		return nil, err
	}
	for i := range all {
		if selector.Matches(&all[i]) {
			fitting = append(fitting, all[i])
		}
	}
	if len(fitting) == 0 {
		return nil, &ChoiceError{Deployments: all}
	}
	return fitting, nil
}
