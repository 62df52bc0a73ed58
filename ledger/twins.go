package ledger

import (
	"slices"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// submissionsTagged finds the canonical submissions that have one of these search tags, in chain order.
func (s *Snapshot) submissionsTagged(digests, arweaveIDs []int64) ([]*eventRow, error) {
	// The deployment is compared in a form that no index serves, which leaves the planner only the tag's.
	byDigest, err := s.events(`WHERE digest_tag = ANY($2::bigint[]) AND deployment_id + 0 = $1 AND standing = 'canonical'`, s.id, s.tags(digests))
	if err != nil {
		return nil, err
	}
	byID, err := s.events(`WHERE arweave_tag = ANY($2::bigint[]) AND deployment_id + 0 = $1 AND standing = 'canonical'`, s.id, s.tags(arweaveIDs))
	all := slices.Concat(byDigest, byID)
	sortEvents(all)
	return slices.CompactFunc(all, func(a, b *eventRow) bool { return a.Event == b.Event }), err
}

func (s *Snapshot) tagsOf(submissions []*lineage.Event) (digests, arweaveIDs []int64) {
	for _, submission := range submissions {
		digests, arweaveIDs = append(digests, s.searchTag(submission.DataSHA256[:])), append(arweaveIDs, s.arweaveTag(submission))
	}
	return digests, arweaveIDs
}

func (s *Snapshot) tags(tags []int64) any {
	return s.list(slices.Compact(slices.Sorted(slices.Values(tags))))
}

// touchTwins marks the datasets that may share a digest or a storage id with these submissions.
func (tx *Tx) touchTwins(submissions []*lineage.Event) error {
	if len(submissions) == 0 {
		return nil
	}
	digests, arweaveIDs := tx.tagsOf(submissions)
	// These lists have no cast, so each stays one scan of the only index that fits.
	var sharedDigests, sharedIDs []int64
	if err := tx.all(&sharedDigests, `SELECT digest_tag FROM ledger_events WHERE digest_tag = ANY($1) GROUP BY digest_tag HAVING count(*) > 1`, tx.tags(digests)); err != nil {
		return err
	}
	if err := tx.all(&sharedIDs, `SELECT arweave_tag FROM ledger_events WHERE arweave_tag = ANY($1) GROUP BY arweave_tag HAVING count(*) > 1`, tx.tags(arweaveIDs)); err != nil {
		return err
	}
	if len(sharedDigests)+len(sharedIDs) == 0 {
		return nil
	}
	twins, err := tx.submissionsTagged(sharedDigests, sharedIDs)
	for _, twin := range twins {
		tx.touch(twin.DatasetID).mayHaveTwin = true
	}
	return err
}

// attachTwins looks only where a twin was found before, is suspected now, or where another submission may
// have become the first. The contract forbids twins, so all that is rare.
func (s *Snapshot) attachTwins(files []*file, learnt map[lineage.Uint256]*news) error {
	var suspects []*file
	var submissions []*lineage.Event
	for _, f := range files {
		n, submission := learnt[f.DatasetID], f.First(lineage.DatasetSubmitted)
		if submission != nil && (f.row != nil && f.row.hasTwin || n != nil && (n.mayHaveTwin || n.restood)) {
			suspects, submissions = append(suspects, f), append(submissions, &submission.Event)
		}
	}
	if len(suspects) == 0 {
		return nil
	}
	digests, arweaveIDs := s.tagsOf(submissions)
	candidates, err := s.submissionsTagged(digests, arweaveIDs)
	byTag := map[int64][]*eventRow{}
	for _, candidate := range candidates {
		for _, tag := range [...]int64{s.searchTag(candidate.DataSHA256[:]), s.arweaveTag(&candidate.Event)} {
			byTag[tag] = append(byTag[tag], candidate)
		}
	}
	for i, f := range suspects {
		// One twin of each sort is enough to decide by, and keeps a thousand equal digests linear.
		for _, tag := range [...]int64{digests[i], arweaveIDs[i]} {
			if j := slices.IndexFunc(byTag[tag], func(e *eventRow) bool { return submissions[i].IsTwinOf(&e.Event) }); j >= 0 {
				f.Twins = append(f.Twins, byTag[tag][j].Event)
			}
		}
	}
	return err
}
