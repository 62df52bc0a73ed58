package tables

import (
	"crypto/sha256"
	"slices"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/ledger/internal/database"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/plan"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// searchTag is the index entry for a value that outsiders choose, and so could make share a prefix.
func (t Tables) searchTag(value []byte) int64 { return plan.Tag(sha256.Sum256(value)) ^ t.ID }

// SearchTagColumns are those of ledger_events that hold a searchTag.
var SearchTagColumns = []string{"digest_tag", "arweave_tag"}

// MoveSearchTag gives the tag that a value has once its deployment has another id.
func MoveSearchTag(tag, fromID, toID int64) int64 { return tag ^ fromID ^ toID }

func (t Tables) digestTag(submission *lineage.Event) int64 {
	return t.searchTag(submission.DataSHA256[:])
}

func (t Tables) arweaveTag(submission *lineage.Event) int64 {
	if submission.ArweaveTxIDHash != (common.Hash{}) {
		return t.searchTag(submission.ArweaveTxIDHash[:])
	}
	return t.searchTag([]byte(submission.ArweaveTxID))
}

func (t Tables) tagsOf(submissions []*lineage.Event) (digests, arweaveIDs []int64) {
	for _, submission := range submissions {
		digests = append(digests, t.digestTag(submission))
		arweaveIDs = append(arweaveIDs, t.arweaveTag(submission))
	}
	return digests, arweaveIDs
}

// The deployment is compared in a form that no index serves, which leaves the planner only those of the tags.
var selectTaggedSubmissions = database.Statement{
	Postgres: `
		SELECT ` + eventColumns + ` FROM ledger_events
		WHERE digest_tag = ANY($2::bigint[]) AND deployment_id + 0 = $1 AND standing = 'canonical'
		UNION
		SELECT ` + eventColumns + ` FROM ledger_events
		WHERE arweave_tag = ANY($3::bigint[]) AND deployment_id + 0 = $1 AND standing = 'canonical'`,
	SQLite: `
		SELECT ` + eventColumns + ` FROM ledger_events
		WHERE digest_tag IN (SELECT value FROM json_each($2)) AND deployment_id + 0 = $1 AND standing = 'canonical'
		UNION
		SELECT ` + eventColumns + ` FROM ledger_events
		WHERE arweave_tag IN (SELECT value FROM json_each($3)) AND deployment_id + 0 = $1 AND standing = 'canonical'`,
}

// submissionsTagged finds the canonical submissions that have one of these tags.
func (t Tables) submissionsTagged(digests, arweaveIDs []int64) ([]*lineage.HeldLog, error) {
	return t.events(t.SQL(selectTaggedSubmissions), t.ID, t.numbers(digests), t.numbers(arweaveIDs))
}

var selectSharedTags = database.Statement{
	Postgres: `
		SELECT digest_tag FROM ledger_events WHERE digest_tag = ANY($1::bigint[]) GROUP BY digest_tag HAVING count(*) > 1
		UNION ALL
		SELECT arweave_tag FROM ledger_events WHERE arweave_tag = ANY($2::bigint[]) GROUP BY arweave_tag HAVING count(*) > 1`,
	SQLite: `
		SELECT digest_tag FROM ledger_events WHERE digest_tag IN (SELECT value FROM json_each($1))
		GROUP BY digest_tag HAVING count(*) > 1
		UNION ALL
		SELECT arweave_tag FROM ledger_events WHERE arweave_tag IN (SELECT value FROM json_each($2))
		GROUP BY arweave_tag HAVING count(*) > 1`,
}

var selectStoredTags = database.Statement{
	Postgres: `
		SELECT digest_tag FROM ledger_events WHERE digest_tag = ANY($1::bigint[])
		UNION
		SELECT arweave_tag FROM ledger_events WHERE arweave_tag = ANY($2::bigint[])`,
	SQLite: `
		SELECT digest_tag FROM ledger_events WHERE digest_tag IN (SELECT value FROM json_each($1))
		UNION
		SELECT arweave_tag FROM ledger_events WHERE arweave_tag IN (SELECT value FROM json_each($2))`,
}

// WithoutTwins picks, among submissions that are not stored yet, those that share no tag with a stored one or with each other.
// Its look-ups find nothing, which takes a third of the time in which PossibleTwins finds each submission itself.
func (t Tables) WithoutTwins(submissions []*lineage.Event) (unique []*lineage.Event, err error) {
	if len(submissions) == 0 {
		return nil, nil
	}
	digests, arweaveIDs := t.tagsOf(submissions)
	var stored []int64
	if err := t.Select(&stored, t.SQL(selectStoredTags), t.numbers(digests), t.numbers(arweaveIDs)); err != nil {
		return nil, err
	}
	uses := make(map[int64]int, 2*len(submissions))
	for _, tag := range slices.Concat(digests, arweaveIDs, stored) {
		uses[tag]++
	}
	for i, submission := range submissions {
		if uses[digests[i]] == 1 && uses[arweaveIDs[i]] == 1 {
			unique = append(unique, submission)
		}
	}
	return unique, nil
}

// PossibleTwins lists the datasets that may share a digest or a storage id with one of these stored submissions.
func (t Tables) PossibleTwins(submissions []*lineage.Event) (ids []lineage.Uint256, err error) {
	if len(submissions) == 0 {
		return nil, nil
	}
	digests, arweaveIDs := t.tagsOf(submissions)
	var shared []int64
	err = t.Select(&shared, t.SQL(selectSharedTags), t.numbers(digests), t.numbers(arweaveIDs))
	if err != nil || len(shared) == 0 {
		return nil, err
	}
	twins, err := t.submissionsTagged(shared, shared)
	for _, twin := range twins {
		ids = append(ids, twin.DatasetID)
	}
	return ids, err
}

// attachTwins gives each dataset, which must have a submission, its first twin by digest and its first by storage id.
// Those are enough to decide by, and keep a thousand equal digests linear.
func (t Tables) attachTwins(datasets []*plan.Stored) error {
	if len(datasets) == 0 {
		return nil
	}
	submissions := make([]*lineage.Event, len(datasets))
	for i, dataset := range datasets {
		submissions[i] = &dataset.First(lineage.DatasetSubmitted).Event
	}
	digests, arweaveIDs := t.tagsOf(submissions)
	candidates, err := t.submissionsTagged(digests, arweaveIDs)
	if err != nil {
		return err
	}
	byTag := map[int64][]*lineage.Event{}
	for _, candidate := range candidates {
		for _, tag := range [...]int64{t.digestTag(&candidate.Event), t.arweaveTag(&candidate.Event)} {
			byTag[tag] = append(byTag[tag], &candidate.Event)
		}
	}
	for i, dataset := range datasets {
		for _, tag := range [...]int64{digests[i], arweaveIDs[i]} {
			if twin := slices.IndexFunc(byTag[tag], submissions[i].IsTwinOf); twin >= 0 {
				dataset.Twins = append(dataset.Twins, *byTag[tag][twin])
			}
		}
	}
	return nil
}
