package lineage

const (
	// surveyPoints is how many ids of a run are read, its ends included. Ids are given out in runs,
	// so those between two unused ones are taken to be unused too.
	surveyPoints = 16
	// maxSurveyedRuns bounds one audit's reading. Any further run counts as missing.
	maxSurveyedRuns = 256
)

// IDRun is consecutive dataset ids, with both ends.
type IDRun struct {
	First uint64 `json:"first"`
	Last  uint64 `json:"last"`
}

// IDSurvey finds out which of the ids that the ledger lacks the contract never gave out, as when its ids begin at 501.
// Its user reads the records of Next and hands them to Take, until Next is empty.
type IDSurvey struct {
	runs []IDRun
	used map[uint64]bool
}

// NewIDSurvey looks into the gaps of a SubmissionSearch, but for those that the state already shows to be in use.
func NewIDSurvey(gaps []*Gap, state *ContractState) *IDSurvey {
	survey := &IDSurvey{used: map[uint64]bool{}}
	isUsed := func(id uint64) bool {
		status, read := state.Statuses[NewUint256(id)]
		return read && status != RecordNone
	}
	for _, gap := range gaps[:min(len(gaps), maxSurveyedRuns)] {
		first, _ := gap.ID.Uint64()
		if last := first + gap.More; !isUsed(first) || !isUsed(last) {
			survey.runs = append(survey.runs, IDRun{first, last})
		}
	}
	return survey
}

// Next lists the ids to read now.
func (s *IDSurvey) Next() (ids []Uint256) {
	for _, run := range s.runs {
		s.walk(run, func(id uint64) { ids = append(ids, NewUint256(id)) }, func(IDRun) {})
	}
	return ids
}

// Take notes what state says of some ids.
func (s *IDSurvey) Take(records map[Uint256]Record) {
	for id, record := range records {
		n, _ := id.Uint64()
		s.used[n] = record.Status != RecordNone
	}
}

// Unused lists the runs that were never given out, in order.
func (s *IDSurvey) Unused() (unused []IDRun) {
	add := func(run IDRun) {
		if n := len(unused); n > 0 && run.First <= unused[n-1].Last+1 {
			unused[n-1].Last = run.Last
		} else {
			unused = append(unused, run)
		}
	}
	for _, run := range s.runs {
		s.walk(run, func(uint64) {}, add)
	}
	return unused
}

// walk goes through a run's points in order, and looks closer between a used one and an unused one.
func (s *IDSurvey) walk(run IDRun, unread func(id uint64), unused func(IDRun)) {
	points, allRead := run.points(), true
	for _, id := range points {
		if _, read := s.used[id]; !read {
			allRead = false
			unread(id)
		}
	}
	if !allRead {
		return
	}
	for i, id := range points {
		previous := points[max(i-1, 0)]
		switch {
		case !s.used[previous] && !s.used[id]:
			unused(IDRun{previous, id})
		case s.used[previous] != s.used[id] && id-previous > 1:
			s.walk(IDRun{previous, id}, unread, unused)
		case !s.used[id]:
			unused(IDRun{id, id})
		}
	}
}

func (r IDRun) points() (ids []uint64) {
	step := (r.Last-r.First)/(surveyPoints-1) + 1
	for id := r.First; ; id += step {
		if id < r.Last {
			ids = append(ids, id)
		}
		if r.Last-id <= step {
			return append(ids, r.Last)
		}
	}
}

// without is what is left of the run when others, which are in order, are taken out.
func (r IDRun) without(others []IDRun) (left []IDRun) {
	for _, other := range others {
		if other.Last < r.First || other.First > r.Last {
			continue
		}
		if other.First > r.First {
			left = append(left, IDRun{r.First, other.First - 1})
		}
		if other.Last >= r.Last {
			return left
		}
		r.First = other.Last + 1
	}
	return append(left, r)
}
