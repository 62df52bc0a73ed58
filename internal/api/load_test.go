package api_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/internal/api"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

func TestSlowAndManyClientsDoNotStallIndexing(t *testing.T) {
	world.EachDatabase(t, func(t *testing.T, database world.Database) {
		w := world.NewArc(t, database, genchain.Config{})
		run := w.Start("run")
		c := client{t, run.URL()}
		var streams []*stream
		for range 100 {
			streams = append(streams, c.stream("/v1/changes"))
			halfRequest := world.Must(net.Dial("tcp", strings.TrimPrefix(c.url, "http://")))(t)
			t.Cleanup(func() { _ = halfRequest.Close() })
			world.Must(io.WriteString(halfRequest, "GET /v1/status HTTP/1.1\r\n"))(t)
		}
		busy, stop := context.WithCancel(t.Context())
		var readers sync.WaitGroup
		for i := range 16 {
			path := []string{"/v1/datasets", "/v1/export"}[i%2]
			request := world.Must(http.NewRequestWithContext(busy, http.MethodGet, c.url+path, nil))(t)
			readers.Go(func() {
				for busy.Err() == nil {
					if response, err := http.DefaultClient.Do(request); err == nil {
						_, _ = io.Copy(io.Discard, response.Body)
						_ = response.Body.Close()
					}
				}
			})
		}
		for i := range 3 {
			w.AwaitStatus(w.SubmitAndPay(fmt.Sprint("file ", i)), lineage.StatusFinal)
		}
		stop()
		readers.Wait()
		end := w.Status().FeedPosition
		for _, events := range streams {
			for position := range end {
				if change := events.next(); change.Position != position+1 {
					t.Fatalf("after position %d came %+v", position, change)
				}
			}
		}
		run.Stop().Want(0)
	})
}

// stuckClient takes no byte until its request ends.
type stuckClient struct {
	http.ResponseWriter
	ended   <-chan struct{}
	writing chan<- struct{}
}

func (c stuckClient) Write([]byte) (int, error) {
	c.writing <- struct{}{}
	<-c.ended
	return 0, io.ErrClosedPipe
}

func TestExportsThatNobodyReadsHoldNoSnapshotAndAreBounded(t *testing.T) {
	world.EachDatabase(t, func(t *testing.T, database world.Database) {
		w := world.NewArc(t, database, genchain.Config{})
		w.SubmitAndPay("tides.csv")
		w.Sync()
		handler := api.New(configFor(t, w.Config.Store.Location))
		server := httptest.NewServer(handler)
		defer server.Close()
		c := client{t, server.URL}

		stuck, hangUp := context.WithCancel(t.Context())
		writing := make(chan struct{})
		// Eight would use up either database's pool.
		for range 8 {
			request := httptest.NewRequestWithContext(stuck, http.MethodGet, c.url+"/v1/export", nil)
			go handler.ServeHTTP(stuckClient{httptest.NewRecorder(), stuck.Done(), writing}, request)
			<-writing
		}
		c.get("/v1/datasets/1").want(http.StatusOK)
		c.get("/v1/report?month=2026-01").want(http.StatusOK)
		if refusal := c.get("/v1/export").want(http.StatusServiceUnavailable, "too many exports"); refusal.header.Get("Retry-After") == "" {
			t.Errorf("the refusal has %v", refusal.header)
		}
		hangUp()
		world.Eventually(t, "exports are served again", func() bool { return c.get("/v1/export").code == http.StatusOK })
	})
}

func TestAnExportThatFailsIsAnErrorAndNotAShortFile(t *testing.T) {
	world.EachDatabase(t, func(t *testing.T, database world.Database) {
		w := world.NewArc(t, database, genchain.Config{})
		w.SubmitAndPay("tides.csv")
		w.Sync()
		c := serve(t, w.Indexer)
		world.Must(w.SQL().Exec(`ALTER TABLE ledger_evidence RENAME TO lost`))(t)
		if failure := c.get("/v1/export").want(http.StatusServiceUnavailable, "log"); strings.Contains(failure.body, "ledger_evidence") {
			t.Errorf("the reply repeats the database's error: %s", failure.body)
		}
		w.CLI("export").Want(1, "ledger_evidence")
	})
}
