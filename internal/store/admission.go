package store

// Admits returns the error that Bind would give for this scope without --rescope, and changes nothing.
func (s *Snapshot) Admits(scope Scope) error {
	totals, err := s.Overall()
	// A wrong ABI that found no dataset has left nothing to protect.
	correctsABI := totals.Datasets() == 0 && s.Genesis == scope.Genesis && s.Selectors != scope.Selectors
	if err != nil || s.Scope == scope || correctsABI {
		return err
	}
	return scope.refuse(s.Scope)
}
