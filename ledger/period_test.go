package ledger_test

import (
	"errors"
	"testing"
	"time"

	"github.com/arcv-indexer/arcv-indexer/ledger"
)

func TestAPeriodIsCutInItsZone(t *testing.T) {
	for period, want := range map[ledger.Period]string{
		{Month: "2024-02"}:                           "2024-02-01T00:00:00Z 2024-03-01T00:00:00Z",
		{Month: "2026-12", Zone: "Asia/Kathmandu"}:   "2026-11-30T18:15:00Z 2026-12-31T18:15:00Z",
		{Month: "2026-03", Zone: "America/New_York"}: "2026-03-01T05:00:00Z 2026-04-01T04:00:00Z",
		// Paraguay's clocks skipped the first midnight of this month.
		{Month: "2023-10", Zone: "America/Asuncion"}:                                  "2023-10-01T04:00:00Z 2023-11-01T03:00:00Z",
		{From: "2026-01-05", To: "2026-01-06T00:00:00.2+01:00", Zone: "Europe/Paris"}: "2026-01-04T23:00:00Z 2026-01-05T23:00:01Z",
	} {
		from, to, err := period.Closed()
		if got := from.UTC().Format(time.RFC3339Nano) + " " + to.UTC().Format(time.RFC3339Nano); got != want || err != nil {
			t.Errorf("%+v gave %s, %v; want %s", period, got, err, want)
		}
	}
}

func TestABadPeriodNamesItsPart(t *testing.T) {
	for period, part := range map[ledger.Period]string{
		{}: "month", {Month: "2026-3"}: "month", {Month: "2026-03", To: "2026-03-05"}: "month",
		{From: "2026-03-01"}: "to", {To: "2026-03-01"}: "from",
		{Month: "2026-03", Zone: "Local"}: "tz", {Month: "2026-03", Zone: "../zone"}: "tz",
		{From: "2026-02-30", To: "2026-03-05"}: "from", {From: "2026-03-05", To: "2026-03-05"}: "to",
	} {
		_, _, err := period.Closed()
		if wrong, ok := errors.AsType[*ledger.PeriodError](err); !ok || wrong.Part != part {
			t.Errorf("%+v gave %v, want an error in %s", period, err, part)
		}
	}
}

func TestALedgerFarBehindTheHeadIsNotReady(t *testing.T) {
	now := time.Now()
	status := ledger.Status{HeadBlock: new(uint64(500)), IndexedBlock: new(uint64(100)), PolledAt: &now, ProgressedAt: &now}
	if reason := status.Progress().NotReady(now, time.Minute); reason != "indexing is 400 blocks behind the head" {
		t.Errorf("the reason is %q", reason)
	}
}

func FuzzFeedCursor(f *testing.F) {
	for _, seed := range []string{"0", "12-hg3k1x0a9c", "12", "0-1", "+1-1", "1--1", "99999999999999999999-1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var cursor ledger.FeedCursor
		if cursor.UnmarshalText([]byte(text)) == nil && (cursor.String() != text || int64(cursor.Position) < 0) {
			t.Errorf("%q was taken as %s", text, cursor)
		}
	})
}
