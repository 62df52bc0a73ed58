package ledger

import (
	"fmt"
	"time"
)

// Period is a span of payment times as people write it: a month, or either bound, in a time zone.
type Period struct {
	// Month is YYYY-MM.
	Month string
	// From is included and To is not. Each is a date, which means its start in Zone, or an RFC 3339 time.
	From, To string
	// Zone is an IANA name in any letter case. Empty is UTC.
	Zone string
}

// PeriodError names the part of a period that is wrong: month, from, to or tz.
type PeriodError struct{ Part, Problem string }

func (e *PeriodError) Error() string { return e.Part + ": " + e.Problem }

// Closed is Bounds for a period that must have both.
func (p Period) Closed() (from, to time.Time, err error) {
	from, to, err = p.Bounds()
	switch {
	case err != nil:
	case from.IsZero() && to.IsZero():
		err = &PeriodError{"month", "give a month, such as 2026-03, or both ends of the period"}
	case from.IsZero():
		err = &PeriodError{"from", "the period needs a start too"}
	case to.IsZero():
		err = &PeriodError{"to", "the period needs an end too"}
	}
	return from, to, err
}

// ClosedOrAllTime is Closed, or two zero times if no period is given.
func (p Period) ClosedOrAllTime() (from, to time.Time, err error) {
	if p.Month == "" && p.From == "" && p.To == "" {
		return p.Bounds()
	}
	return p.Closed()
}

// Bounds reads the period, or returns a *PeriodError. A bound that is not given is the zero time.
func (p Period) Bounds() (from, to time.Time, err error) {
	zone, err := ParseZone(p.Zone)
	if err != nil {
		return from, to, &PeriodError{"tz", err.Error()}
	}
	if p.Month != "" {
		first, err := time.Parse("2006-01", p.Month)
		switch {
		case err != nil:
			return from, to, &PeriodError{"month", fmt.Sprintf("%.40q is not a month: write YYYY-MM, such as 2026-03", p.Month)}
		case p.From != "" || p.To != "":
			return from, to, &PeriodError{"month", "give a month or the ends of a period, not both"}
		}
		return startOfDay(first, zone), startOfDay(first.AddDate(0, 1, 0), zone), nil
	}
	if from, err = parseBound("from", p.From, zone); err != nil {
		return from, to, err
	}
	to, err = parseBound("to", p.To, zone)
	if err == nil && p.To != "" && !from.Before(to) {
		err = &PeriodError{"to", "it must be after the period's start, since it is the first moment that is left out"}
	}
	return from, to, err
}

func parseBound(part, text string, zone *time.Location) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	if day, err := time.Parse(time.DateOnly, text); err == nil {
		return startOfDay(day, zone), nil
	}
	at, err := time.Parse(time.RFC3339, text)
	if err != nil {
		problem := fmt.Sprintf("%.40q is neither a date, such as 2026-03-01, nor a time, such as 2026-03-01T09:00:00Z", text)
		return at, &PeriodError{part, problem}
	}
	// Blocks have whole seconds, so rounding up keeps the same payments on each side.
	return at.Add(time.Second - 1).Truncate(time.Second), nil
}

func startOfDay(day time.Time, zone *time.Location) time.Time {
	start := time.Date(day.Year(), day.Month(), day.Day(), 0, 0, 0, 0, zone)
	if start.Day() != day.Day() {
		// The clocks jumped over this midnight, and the day began with the jump.
		_, start = start.ZoneBounds()
	}
	return start
}
