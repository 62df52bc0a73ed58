package ledger

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // A container or a Windows machine has no zone files.
)

// zoneList has the names in Go's lib/time/zoneinfo.zip, which package time cannot list.
//
//go:embed zones.txt
var zoneList string

var zoneNames = strings.Fields(zoneList)

// ZoneNames lists the IANA time zones, in order.
func ZoneNames() []string { return slices.Clone(zoneNames) }

// ParseZone reads an IANA name in any letter case, with spaces or underscores. Empty is UTC.
func ParseZone(typed string) (*time.Location, error) {
	name := strings.Join(strings.Fields(typed), "_")
	if name == "" {
		return time.UTC, nil
	}
	if at := slices.IndexFunc(zoneNames, func(known string) bool { return strings.EqualFold(known, name) }); at >= 0 {
		return time.LoadLocation(zoneNames[at])
	}
	// A zone may be newer than the list. Local and localtime have no area, and would mean different periods on different machines.
	if zone, err := time.LoadLocation(name); err == nil && strings.Contains(strings.TrimLeft(name, "./"), "/") {
		return zone, nil
	}
	if at := slices.IndexFunc(zoneNames, func(known string) bool { return strings.EqualFold(cityOf(known), cityOf(name)) }); at >= 0 {
		return nil, fmt.Errorf("%.60q is not a time zone: did you mean %s?", typed, zoneNames[at])
	}
	return nil, fmt.Errorf("%.60q is not a time zone: give an IANA name, such as UTC or America/New_York", typed)
}

func cityOf(zone string) string { return zone[strings.LastIndex(zone, "/")+1:] }
