package ledger

import (
	"slices"

	"github.com/arcv-indexer/arcv-indexer/ledger/internal/plan"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// maxFirstReadings bounds the bookmark while no second endpoint serves. Blocks beyond it are read from two endpoints.
const maxFirstReadings = 64

// SecondReading is how far the final blocks' logs have been compared with another endpoint's.
type SecondReading struct {
	// From is the deployment's first block when the reading began, and Next the first block that is not compared yet.
	From uint64 `json:"from"`
	Next uint64 `json:"next"`
	// FirstReadings say who served the blocks from Next on, in order.
	FirstReadings []FirstReading `json:"first_readings,omitempty"`
	// Unsettled are the differences that no proof has settled yet.
	Unsettled []lineage.Difference `json:"unsettled,omitempty"`
}

// FirstReading is a run of blocks that one endpoint served to the indexer.
type FirstReading struct {
	Endpoint string `json:"endpoint"`
	First    uint64 `json:"first"`
	Last     uint64 `json:"last"`
}

// FirstReader is the endpoint that served all these blocks, or "" if that is not known of any one.
func (r *SecondReading) FirstReader(first, last uint64) string {
	for _, run := range r.FirstReadings {
		if run.First <= first && last <= run.Last {
			return run.Endpoint
		}
	}
	return ""
}

// forgetReadersFrom cuts the first readings off below a height.
func (r *SecondReading) forgetReadersFrom(height uint64) {
	r.FirstReadings = slices.DeleteFunc(r.FirstReadings, func(run FirstReading) bool { return run.First >= height })
	for i := range r.FirstReadings {
		r.FirstReadings[i].Last = min(r.FirstReadings[i].Last, height-1)
	}
}

// SecondReading starts over if --from-block has been lowered.
func (s *Snapshot) SecondReading() (r SecondReading, err error) {
	err = s.Bookmark(bookmarkSecondReading, &r)
	if r.From != s.FromBlock {
		r.From, r.Next = s.FromBlock, s.FromBlock
	}
	return r, err
}

func (tx *Tx) changeSecondReading(change func(*SecondReading)) error {
	r, err := tx.SecondReading()
	if err != nil {
		return err
	}
	unsettled := slices.Clone(r.Unsettled)
	change(&r)
	if err := tx.SetBookmark(bookmarkSecondReading, r); err != nil || slices.Equal(unsettled, r.Unsettled) {
		return err
	}
	var causes []lineage.Cause
	if len(r.Unsettled) > 0 {
		causes = append(causes, lineage.UnsettledLogs(r.Unsettled[0].Endpoint, r.Unsettled[0].Height, len(r.Unsettled)))
	}
	return tx.report(plan.SourceSecondReading, causes)
}

// NoteFirstReading records who has served the newest blocks, so that the second reading asks someone else.
func (tx *Tx) NoteFirstReading(run FirstReading) error {
	return tx.changeSecondReading(func(r *SecondReading) {
		r.forgetReadersFrom(run.First)
		last := len(r.FirstReadings) - 1
		switch {
		case last >= 0 && r.FirstReadings[last].Endpoint == run.Endpoint && r.FirstReadings[last].Last+1 == run.First:
			r.FirstReadings[last].Last = run.Last
		case len(r.FirstReadings) < maxFirstReadings:
			r.FirstReadings = append(r.FirstReadings, run)
		}
	})
}

// ReadAgain records that blocks below next are compared, in a reading that began from prior, and what is left unsettled.
func (tx *Tx) ReadAgain(epoch int64, prior SecondReading, next uint64, unsettled []lineage.Difference) error {
	if err := tx.epochStands(epoch); err != nil {
		return err
	}
	return tx.changeSecondReading(func(r *SecondReading) {
		if r.From != prior.From || r.Next != prior.Next {
			return
		}
		r.Next, r.Unsettled = next, unsettled
		r.FirstReadings = slices.DeleteFunc(r.FirstReadings, func(run FirstReading) bool { return run.Last < next })
	})
}

func (tx *Tx) forgetSecondReadingFrom(height uint64) error {
	return tx.changeSecondReading(func(r *SecondReading) {
		r.Next = max(r.From, min(r.Next, height))
		r.forgetReadersFrom(height)
		r.Unsettled = slices.DeleteFunc(r.Unsettled, func(d lineage.Difference) bool { return d.Height >= height })
	})
}
