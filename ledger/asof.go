package ledger

import (
	"fmt"
	"strings"
	"time"

	"github.com/arcv-indexer/arcv-indexer/text"
)

// ErrReportGone means that a report was made at a change that is not in this ledger. It is an ErrRefused.
var ErrReportGone = fmt.Errorf("%w: this ledger does not hold the change at which that report was made", ErrRefused)

// AsOf is the parts of a ReportQuery that name an earlier report. The zero value is the present.
type AsOf struct {
	Position *uint64
	// Time is nil for a bare position, which any ledger of that length accepts.
	Time *time.Time
}

// ParseAsOf reads a report's cursor, or a bare position.
func ParseAsOf(value string) (AsOf, error) {
	if position, err := text.ParseNumber(value); err == nil {
		return AsOf{Position: &position}, nil
	}
	var cursor FeedCursor
	if err := cursor.UnmarshalText([]byte(strings.ToLower(value))); err != nil {
		return AsOf{}, fmt.Errorf("%.40q does not name a report: copy its whole cursor, such as 18231-hgx2k9a1b4", value)
	}
	return AsOf{Position: &cursor.Position, Time: new(time.UnixMicro(cursor.changedAt))}, nil
}

// reportedChange is the last change that a report counts.
func (s *Snapshot) reportedChange(q ReportQuery) (FeedCursor, error) {
	if q.AsOf == nil {
		return s.FeedEnd()
	}
	cursor, err := s.feedCursor(min(*q.AsOf, s.FeedPosition))
	if err != nil {
		return FeedCursor{}, err
	}
	reached := cursor.Position == *q.AsOf
	if q.AsOfTime != nil && (!reached || cursor.changedAt != q.AsOfTime.UnixMicro()) {
		return FeedCursor{}, fmt.Errorf("%w, so its figures cannot be repeated here: it is another deployment's, "+
			"or this one was indexed again or restored since; use a backup that holds it, or make a new report", ErrReportGone)
	}
	if !reached {
		return FeedCursor{}, fmt.Errorf("%w: the change feed ends at position %d, before %d: "+
			"give the position from a report of this ledger", ErrRefused, s.FeedPosition, *q.AsOf)
	}
	return cursor, nil
}
