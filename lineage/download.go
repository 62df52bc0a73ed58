package lineage

import (
	"fmt"
	"time"

	"github.com/dustin/go-humanize"
)

const (
	// A download crawls if it brings less than crawlingPace bytes a second, and would need more than crawlingWait to end.
	// A rate-limited ar.io gateway gives 20 KiB a second.
	crawlingPace = 32 << 10
	crawlingWait = 5 * time.Minute
	// leastBudgetWait keeps downloads from waking for every few bytes that the budget regains.
	leastBudgetWait = time.Minute
	budgetPeriod    = 24 * time.Hour
)

// DownloadProgress is how far a download that takes several slices has come. It is no evidence.
type DownloadProgress struct {
	// Bytes have been hashed, a manifest's shards included. TotalBytes is nil while it is not known.
	Bytes      int64  `json:"bytes"`
	TotalBytes *int64 `json:"total_bytes"`
	// Shards have passed. Both counts are 0 unless the artifact is known to be a manifest.
	Shards      int       `json:"shards"`
	TotalShards int       `json:"total_shards"`
	UpdatedAt   time.Time `json:"updated_at"`
}

// String is the progress in a few words.
func (p DownloadProgress) String() string {
	words := humanize.IBytes(uint64(p.Bytes))
	if total := p.TotalBytes; total != nil && *total > 0 {
		words += fmt.Sprintf(" of %s (%d%%)", humanize.IBytes(uint64(*total)), int(100*float64(p.Bytes)/float64(*total)))
	}
	if p.TotalShards > 0 {
		words += fmt.Sprintf(", %d of %d shards", p.Shards, p.TotalShards)
	}
	return words
}

// Crawls reports whether a download that fetched so many bytes in so long, and still lacks so many, is not worth a wait.
func Crawls(fetched int64, took time.Duration, lacking float64) bool {
	if fetched == 0 || took <= 0 {
		return false
	}
	pace := float64(fetched) / took.Seconds()
	return pace < crawlingPace && lacking/pace > crawlingWait.Seconds()
}

// UnpaidUse is what unpaid datasets have lately downloaded, of a budget of so many bytes a day. Up to a day's may be used at once.
type UnpaidUse struct {
	// Bytes is what the budget had not made up for at the time Updated.
	Bytes   float64   `json:"bytes"`
	Updated time.Time `json:"updated"`
}

// Add counts bytes that have just been fetched.
func (u UnpaidUse) Add(bytes, budget int64, now time.Time) UnpaidUse {
	regained := float64(budget) * max(0, now.Sub(u.Updated).Seconds()) / budgetPeriod.Seconds()
	return UnpaidUse{Bytes: max(0, u.Bytes-regained) + float64(bytes), Updated: now}
}

// Room is how many bytes the budget has left. It is negative if that is overdrawn.
func (u UnpaidUse) Room(budget int64, now time.Time) int64 {
	return budget - int64(u.Add(0, budget, now).Bytes)
}

// Wait is how long unpaid downloads must rest, or 0 if the budget has room. Like any wait for a download, it has a cap.
func (u UnpaidUse) Wait(budget int64, now time.Time) time.Duration {
	room := u.Room(budget, now)
	if room > 0 {
		return 0
	}
	periods := min(float64(-room)/float64(budget), 1)
	return min(leastBudgetWait+time.Duration(periods*float64(budgetPeriod)), LongestArtifactWait)
}
