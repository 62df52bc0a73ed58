package world

import (
	"context"
	"crypto/sha256"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"
)

func TestEachClientHasItsOwnDownloadRate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := New(Options{Datasets: 5, DownloadRate: 1})
		dataset, start := w.Chain.Head().Dataset(1), time.Now()
		for _, step := range []struct {
			prefix string
			done   time.Duration
		}{{"", 0}, {"/clients/a", 0}, {"/clients/b", 0}, {"/clients/a", time.Second}} {
			reply := httptest.NewRecorder()
			w.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, step.prefix+"/raw/"+dataset.ArweaveID, nil))
			if sha256.Sum256(reply.Body.Bytes()) != dataset.Digest || time.Since(start) != step.done {
				t.Errorf("%+v: status %d after %s", step, reply.Code, time.Since(start))
			}
		}
		if got := w.Calls().Downloads; got != 4 {
			t.Errorf("counted %d downloads", got)
		}
	})
}

func TestLiveBlocksAreRecordedAsPublished(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := New(Options{Datasets: 5})
		ctx, cancel := context.WithTimeout(t.Context(), 3*time.Second)
		defer cancel()
		w.MineLive(ctx, time.Second)
		published, head := w.Published(), w.Chain.Head()
		if n := len(published); n < 2 || published[n-1].Block != head.Number || published[n-1].Datasets != uint64(5+5*n) {
			t.Errorf("published %+v, with the head at %d", published, head.Number)
		}
	})
}
