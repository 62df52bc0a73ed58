package web

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/arcv-indexer/arcv-indexer/ledger"
)

const monthLayout = "2006-01"

// monthsBack is what each shortcut of a form means.
var monthsBack = map[string]int{"this_month": 0, "last_month": 1}

// monthBefore names a month by the calendar of now's zone. It is that month's start in UTC.
func monthBefore(now time.Time, months int) time.Time {
	return time.Date(now.Year(), now.Month()-time.Month(months), 1, 0, 0, 0, 0, time.UTC)
}

// zone is the chosen time zone, or UTC if that is wrong.
func (v *visit) zone() *time.Location {
	if zone := required(v, "tz", ledger.ParseZone); zone != nil {
		return zone
	}
	return time.UTC
}

// shortcut is the address of the month that a form's button asks for, in the zone that was sent with it.
// It is "" if no button was used, or the zone is wrong.
func (v *visit) shortcut() string {
	months, zone := optional(v, "shortcut", parseShortcut), v.zone()
	if months == nil || v.err != nil {
		return ""
	}
	query := maps.Clone(v.query)
	query.Del("shortcut")
	query.Del("from")
	query.Del("to")
	query.Set("month", monthBefore(v.now.In(zone), *months).Format(monthLayout))
	return address(v.request.URL.Path, query)
}

func parseShortcut(name string) (int, error) {
	months, known := monthsBack[name]
	if !known {
		return 0, fmt.Errorf("%.40q is not a shortcut: use this_month or last_month", name)
	}
	return months, nil
}

// bounds reads a period, and refuses each part of it that is wrong, not only the first.
func (v *visit) bounds(period ledger.Period) (from, to time.Time) {
	period.Zone = v.zone().String()
	from, to, err := period.ClosedOrAllTime()
	_, _, ofEnd := ledger.Period{To: period.To}.Bounds()
	for _, err := range []error{err, ofEnd} {
		if wrong, ok := errors.AsType[*ledger.PeriodError](err); ok {
			v.refuse(wrong.Part, errors.New(wrong.Problem))
		}
	}
	return from, to
}

// offeredZones leaves out the old aliases, and Etc/GMT+5 and its like, whose sign is the opposite of what people expect.
func offeredZones() []string {
	areas := []string{"Africa", "America", "Antarctica", "Arctic", "Asia", "Atlantic", "Australia", "Europe", "Indian", "Pacific"}
	return append([]string{"UTC"}, slices.DeleteFunc(ledger.ZoneNames(), func(name string) bool {
		area, _, _ := strings.Cut(name, "/")
		return !slices.Contains(areas, area)
	})...)
}
