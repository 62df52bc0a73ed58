package jobs

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/arcv-indexer/arcv-indexer/anvil/gateway"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// pathManifestOf lists uploads by their ids alone.
func (s *site) pathManifestOf(files ...lineage.Artifact) lineage.Artifact {
	paths := map[string]any{}
	for i, file := range files {
		paths[fmt.Sprint("file-", i)] = map[string]string{"id": file.ArweaveTxID}
	}
	text, err := json.Marshal(map[string]any{"manifest": "arweave/paths", "version": "0.2.0", "paths": paths})
	s.do(err)
	return s.put(text)
}

// submitFailing submits unpaid datasets, on whose uploads the first gateway fails.
func (s *site) submitFailing(count int) {
	failing := make([]lineage.Artifact, count)
	for i := range failing {
		failing[i] = s.upload(fmt.Sprint("failing ", s.datasets, " ", i), 20)
		s.a.SetFault(failing[i].ArweaveTxID, gateway.Fault{Answer: gateway.ServerError})
	}
	s.submit(failing...)
}

func TestUnpaidUploadsThatFailKeepNoPaidOneFromTheGateway(t *testing.T) {
	onSite(t, func(_ *testing.T, s *site) {
		s.submitFailing(150)
		s.run()
		time.Sleep(4 * time.Second)
		s.awaitPass(s.pay(s.submit(s.upload("paid", 20))), time.Second)
	})
}

func TestUploadsThatFailDoNotCloseAGatewayThatServesOthers(t *testing.T) {
	onSite(t, func(_ *testing.T, s *site) {
		s.run()
		s.awaitPass(s.submit(s.upload("first", 20)), time.Second)
		s.submitFailing(150)
		time.Sleep(20 * time.Second)
		s.awaitPass(s.submit(s.upload("second", 20)), 10*time.Second)
	})
}

func TestAGatewayThatIgnoresRangesGetsItsTimeBesideOneThatDrips(t *testing.T) {
	onSite(t, func(_ *testing.T, s *site) {
		s.useBothGateways()
		id := s.pay(s.submit(s.upload("tides", mebibyte)))
		s.a.SetFault(gateway.All, gateway.Fault{IgnoreRange: true, BytesPerSecond: 10 << 10})
		s.b.SetFault(gateway.All, gateway.Fault{Drip: time.Second})
		s.run()
		s.awaitPass(id, 6*time.Minute)
	})
}

func TestAFileWithNoDigestIsHeldToAnyGatewaysHeader(t *testing.T) {
	onSite(t, func(t *testing.T, s *site) {
		s.useBothGateways()
		file := s.upload("tide", 100)
		id := s.submit(s.pathManifestOf(file))
		s.a.SetFault(file.ArweaveTxID, gateway.Fault{Body: make([]byte, 100), NoOffsets: true, GraphQL: gateway.NotFound})
		s.b.Script(file.ArweaveTxID, gateway.NotFound)
		s.sync()
		if check := s.want(id, lineage.Pending); !strings.Contains(check.Detail, "signature does not cover") {
			t.Errorf("the detail is %q", check.Detail)
		}
		if progress := s.dataset(id).Download; progress != nil {
			t.Errorf("nothing is half fetched, yet the progress is %+v", progress)
		}
		s.sync()
		if check := s.want(id, lineage.Pass); strings.Contains(check.Detail, "no signature") {
			t.Errorf("the detail is %q", check.Detail)
		}
	})
}
