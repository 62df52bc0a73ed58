package ledger

import (
	"cmp"
	"fmt"
	"reflect"

	"github.com/arcv-indexer/arcv-indexer/ledger/internal/plan"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/tables"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/validators"
)

// bookmarkValidators holds a validators.Progress.
const bookmarkValidators Bookmark = "validators"

// Validators is the history of the validator set, without the changes' proofs. It is not Pinned on a chain that has none.
func (s *Snapshot) Validators() (history validators.History, err error) {
	if err := s.Bookmark(bookmarkValidators, &history.Progress); err != nil || !history.Pinned() {
		return history, err
	}
	history.Changes, err = s.db.ValidatorChanges()
	return history, err
}

// ValidatorChangeProof is what was kept of the block in which the set changed.
func (s *Snapshot) ValidatorChangeProof(height uint64) ([]byte, error) {
	return s.db.ValidatorChangeProof(height)
}

// FollowValidators stores a history that was made from the stored one, or returns ErrStale if that has changed since.
// Certificates that it no longer bears out are dropped.
func (tx *Tx) FollowValidators(next validators.History) error {
	prior, err := tx.Validators()
	if err != nil {
		return err
	}
	if prior.Revision != next.Revision {
		return fmt.Errorf("%w: the validator set was followed meanwhile", ErrStale)
	}
	if err := tx.storeValidatorChanges(&prior, &next); err != nil {
		return err
	}
	first, differs := next.FirstDifference(&prior)
	if differs {
		if err := tx.verifyCertificatesFrom(first, &next); err != nil {
			return err
		}
	}
	if differs || !reflect.DeepEqual(prior.Progress, next.Progress) {
		next.Revision++
		if err := tx.SetBookmark(bookmarkValidators, next.Progress); err != nil {
			return err
		}
	}
	return tx.report(plan.SourceValidators, lineage.ValidatorCauses(&next, tx.Rules))
}

func (tx *Tx) storeValidatorChanges(prior, next *validators.History) error {
	for _, change := range prior.Changes {
		if height := change.Certificate.Height; !next.HasChange(height) {
			if err := tx.db.DeleteValidatorChange(height); err != nil {
				return err
			}
		}
	}
	for _, change := range next.Changes {
		if !prior.HasChange(change.Certificate.Height) {
			if err := tx.db.InsertValidatorChange(&change); err != nil {
				return err
			}
		}
	}
	return nil
}

// pinValidators trusts the given set. Without one, the stored set stays, and a new ledger gets its chain's genesis set, if we know it.
func (tx *Tx) pinValidators(given *validators.Set) error {
	history, err := tx.Validators()
	if err != nil {
		return err
	}
	if !history.Pinned() {
		given = cmp.Or(given, validators.Genesis(tx.ChainID))
	}
	if given != nil {
		history.Pin(*given)
	}
	return tx.FollowValidators(history)
}

// forgetValidatorsFrom is for an operator who has accepted another chain from a height on.
func (tx *Tx) forgetValidatorsFrom(first uint64) error {
	history, err := tx.Validators()
	if err != nil {
		return err
	}
	history.ForgetFrom(first)
	if err := tx.FollowValidators(history); err != nil {
		return err
	}
	return tx.eachCertificateFrom(first, func(stored *tables.StoredCertificate) error { return tx.dropCertificate(stored.Block.Number) })
}
