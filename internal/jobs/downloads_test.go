package jobs

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/arcv-indexer/arcv-indexer/anvil/gateway"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

const mebibyte = 1 << 20

var drip = gateway.Fault{Drip: 10 * time.Second}

// manifestOf lists the shards, after so many bytes of padding.
func (s *site) manifestOf(padding int, shards ...lineage.Artifact) lineage.Artifact {
	entries := make([]map[string]any, len(shards))
	for i, shard := range shards {
		entries[i] = map[string]any{"arweaveTxId": shard.ArweaveTxID, "sha256": shard.DataSHA256}
	}
	text, err := json.Marshal(map[string]any{"a": strings.Repeat("x", padding), "format": "arcv-manifest", "version": 1, "shards": entries})
	s.do(err)
	return s.put(text)
}

func TestALargeArtifactVerifiesOnGatewaysAsTheyReallyAre(t *testing.T) {
	const size = 5 * mebibyte
	for name, c := range map[string]struct {
		setUp    func(g *gateway.Gateway)
		mostSent int64
	}{
		"charging in advance, as ar.io": {func(g *gateway.Gateway) { g.LimitBytes(3*mebibyte, 20<<10) }, size + mebibyte},
		"assembling first, as arweave.net": {
			func(g *gateway.Gateway) { g.SetFault(gateway.All, gateway.Fault{AssemblyRate: 100 << 10}) }, size,
		},
		"slower to answer than a turn": {
			func(g *gateway.Gateway) { g.SetFault(gateway.All, gateway.Fault{Latency: 25 * time.Second}) }, size,
		},
		"ignoring ranges, for longer than a turn": {
			func(g *gateway.Gateway) {
				g.SetFault(gateway.All, gateway.Fault{IgnoreRange: true, BytesPerSecond: 200 << 10})
			}, 4 * size,
		},
	} {
		t.Run(name, func(t *testing.T) {
			onSite(t, func(t *testing.T, s *site) {
				id := s.submit(s.upload("tides", size))
				c.setUp(s.a)
				s.sync()
				s.want(id, lineage.Pass)
				if sent := s.a.Sent(gateway.All); sent > c.mostSent {
					t.Errorf("%d bytes were sent", sent)
				}
				s.wantNothingSaved()
			})
		})
	}
}

func TestDrippingArtifactsHoldUpNoOthers(t *testing.T) {
	onSite(t, func(_ *testing.T, s *site) {
		s.places = 4
		dripping := make([]lineage.Artifact, 8*s.places)
		for i := range dripping {
			dripping[i] = s.upload(fmt.Sprintf(`{"row":%d}`, i), 20_000)
			s.a.SetFault(dripping[i].ArweaveTxID, drip)
		}
		s.submit(dripping...)
		s.run()
		// At first they fill the slots and the queue, and later the places for long downloads.
		for i, wait := range []time.Duration{time.Second, 45 * time.Second} {
			time.Sleep(wait)
			s.awaitPass(s.pay(s.submit(s.upload(fmt.Sprint("paid ", i), 15))), 10*time.Second)
		}
		s.awaitPass(s.submit(s.upload("unpaid", 15)), 10*time.Second)

		long := s.upload("paid and long", mebibyte)
		s.a.SetFault(long.ArweaveTxID, gateway.Fault{BytesPerSecond: 100 << 10})
		s.awaitPass(s.pay(s.submit(long)), 20*time.Second)
	})
}

func TestUnpaidDownloadsAreNotDealtBesideABacklogOfPaidOnes(t *testing.T) {
	onSite(t, func(t *testing.T, s *site) {
		s.places = 4
		s.a.SetFault(gateway.All, gateway.Fault{Latency: 100 * time.Millisecond})
		unpaid := s.submit(s.upload("unpaid", 15))
		for i := range s.places {
			s.pay(s.submit(s.upload(fmt.Sprint("paid ", i), 15)))
		}
		downloads := s.process()
		q := downloads.newLocalQueue(t.Context(), s.ledger)
		added, _, err := downloads.dispatch(t.Context(), s.ledger, q, ledger.Untried)
		q.close()
		if err != nil || added != s.places {
			t.Errorf("%d jobs were dealt (%v), want one for each paid dataset", added, err)
		}
		s.sync()
		s.want(unpaid, lineage.Pass)
	})
}

func TestASlowGatewayYieldsToAFasterOne(t *testing.T) {
	for name, c := range map[string]struct{ first, second gateway.Fault }{
		"a drip":                         {drip, gateway.Fault{}},
		"a drip that ignores ranges":     {gateway.Fault{Drip: 10 * time.Second, IgnoreRange: true}, gateway.Fault{}},
		"to one that ignores ranges":     {drip, gateway.Fault{IgnoreRange: true}},
		"to one that is slow to answer":  {drip, gateway.Fault{Latency: 8 * time.Second}},
		"a thin line":                    {gateway.Fault{BytesPerSecond: 40 << 10}, gateway.Fault{}},
		"silence":                        {gateway.Fault{Latency: time.Hour}, gateway.Fault{}},
		"and back, from a slower one":    {gateway.Fault{BytesPerSecond: 200 << 10}, drip},
		"and back, from a landing page":  {gateway.Fault{BytesPerSecond: 200 << 10}, gateway.Fault{Answer: gateway.HomePage}},
		"a drip of wrong bytes at first": {gateway.Fault{Drip: 10 * time.Second, Body: make([]byte, 2*mebibyte)}, gateway.Fault{}},
	} {
		t.Run(name, func(t *testing.T) {
			onSite(t, func(t *testing.T, s *site) {
				s.useBothGateways()
				id := s.submit(s.upload("tid", 2*mebibyte))
				s.a.SetFault(gateway.All, c.first)
				s.b.SetFault(gateway.All, c.second)
				if took := s.sync(); took > 40*time.Second {
					t.Errorf("it took %s of simulated time", took)
				}
				s.want(id, lineage.Pass)
			})
		})
	}
}

func TestAMismatchIsProvedWithoutWaitingForASlowGateway(t *testing.T) {
	onSite(t, func(_ *testing.T, s *site) {
		s.useBothGateways()
		id := s.submit(lineage.Artifact{ArweaveTxID: s.upload("tides", mebibyte).ArweaveTxID})
		s.a.SetFault(gateway.All, drip)
		s.sync()
		s.want(id, lineage.Fail)
	})
}

func TestSyncLeavesACrawlingDownloadForTheNext(t *testing.T) {
	onSite(t, func(t *testing.T, s *site) {
		id := s.submit(s.upload("tid", mebibyte))
		s.a.SetFault(gateway.All, drip)
		if took := s.sync(); took > time.Minute {
			t.Errorf("it took %s of simulated time", took)
		}
		s.want(id, lineage.Pending)
		s.a.Heal(gateway.All)
		s.sync()
		if s.want(id, lineage.Pass); s.a.Sent(gateway.All) > mebibyte+2000 {
			t.Errorf("%d bytes were sent", s.a.Sent(gateway.All))
		}
	})
}

func TestACrawlFromAGatewayThatIgnoresRangesHoldsUpNothing(t *testing.T) {
	onSite(t, func(t *testing.T, s *site) {
		s.places, s.lease = 2, 3*time.Second
		for _, name := range []string{"one", "two"} {
			artifact := s.upload(name, mebibyte)
			s.a.SetFault(artifact.ArweaveTxID, gateway.Fault{Drip: 10 * time.Second, IgnoreRange: true})
			s.submit(artifact)
		}
		// Their turns grow to a minute.
		kill := s.run()
		time.Sleep(70 * time.Second)
		long := s.upload("unpaid and long", mebibyte)
		s.a.SetFault(long.ArweaveTxID, gateway.Fault{BytesPerSecond: 100 << 10})
		s.awaitPass(s.submit(long), 20*time.Second)
		kill()
		if took := s.sync(); took > 10*time.Second {
			t.Errorf("a sync took %s of simulated time", took)
		}
	})
}

func TestAKillCostsOneSliceEvenIfAnotherGatewayGoesOn(t *testing.T) {
	const size, perSecond = 4 * mebibyte, 200 << 10
	for _, kind := range []string{"file", "manifest", "shard"} {
		t.Run(kind, func(t *testing.T) {
			onSite(t, func(t *testing.T, s *site) {
				s.lease = 6 * time.Second
				var artifact lineage.Artifact
				switch kind {
				case "file":
					artifact = s.upload("tid", size)
				case "manifest": // It is downloaded twice.
					artifact = s.manifestOf(size/2, s.upload("shard", 10))
				case "shard":
					artifact = s.manifestOf(0, s.upload("small", 10), s.upload("tid", size))
				}
				id := s.submit(artifact)
				s.a.SetFault(gateway.All, gateway.Fault{BytesPerSecond: perSecond})
				kill := s.run()
				s.await(30*time.Second, func() bool { return s.a.Sent(gateway.All) > size*9/10 })
				kill()

				s.gateways = []string{"http://b.test"}
				s.sync()
				s.want(id, lineage.Pass)
				oneSlice := int64(turnFor(s.lease, 0).Seconds()) * perSecond
				if again := s.a.Sent(gateway.All) + s.b.Sent(gateway.All) - size; again > oneSlice {
					t.Errorf("%d bytes were fetched again", again)
				}
				s.wantNothingSaved()
			})
		})
	}
}

func TestARepeatedShardIsFetchedOnce(t *testing.T) {
	onSite(t, func(t *testing.T, s *site) {
		shard, shards := s.upload("tid", mebibyte), []lineage.Artifact{}
		for range 2000 {
			shards = append(shards, shard)
		}
		id := s.submit(s.manifestOf(0, shards...))
		s.sync()
		if s.want(id, lineage.Pass); s.a.Downloads(shard.ArweaveTxID) != 1 {
			t.Errorf("it was downloaded %d times", s.a.Downloads(shard.ArweaveTxID))
		}
	})
}

func TestAManifestOfManyShardsGoesOnFromTurnToTurn(t *testing.T) {
	onSite(t, func(t *testing.T, s *site) {
		shards := make([]lineage.Artifact, 300)
		for i := range shards {
			shards[i] = s.upload(fmt.Sprint("shard ", i), 20)
		}
		manifest := s.manifestOf(0, shards...)
		id := s.submit(manifest)
		s.a.SetFault(gateway.All, gateway.Fault{Latency: 700 * time.Millisecond})
		s.a.Hide(shards[299].ArweaveTxID)
		s.sync()
		if check := s.want(id, lineage.Pending); !strings.Contains(check.Detail, "shard 300 of 300") {
			t.Error(check.Detail)
		}
		s.a.Reveal(shards[299].ArweaveTxID)
		s.sync()
		s.want(id, lineage.Pass)
		if own, all := s.a.Downloads(manifest.ArweaveTxID), s.a.Downloads(gateway.All); own != 2 || all > 320 {
			t.Errorf("%d downloads, %d of them of the manifest", all, own)
		}
		s.wantNothingSaved()
	})
}

func TestARejectionStopsADownload(t *testing.T) {
	onSite(t, func(t *testing.T, s *site) {
		id := s.submit(s.manifestOf(100_000, s.upload("first", 2*mebibyte), s.upload("second", 2*mebibyte)))
		s.a.SetFault(gateway.All, gateway.Fault{BytesPerSecond: 40 << 10})
		kill := s.run()
		time.Sleep(10 * time.Second)
		s.mine(lineage.Event{Kind: lineage.DatasetRejected, DatasetID: id})
		time.Sleep(wantedEvery + time.Second)
		sent := s.a.Sent(gateway.All)
		time.Sleep(10 * time.Second)
		if more := s.a.Sent(gateway.All) - sent; more != 0 || sent == 0 {
			t.Errorf("%d bytes were sent after the first %d", more, sent)
		}
		kill()
		s.sync()
		s.wantNothingSaved()
	})
}

func TestUnpaidDatasetsShareABudget(t *testing.T) {
	onSite(t, func(t *testing.T, s *site) {
		// The first MiB overdraws it. One that was only just spent would have room again a moment later.
		s.budget = 900 << 10
		first := s.submit(s.upload("one", 4*mebibyte))
		s.sync()
		second := s.submit(s.upload("two", 3*mebibyte))
		small := s.submit(s.upload("small", 1000))
		s.sync()
		s.want(first, lineage.Pending)
		s.want(second, lineage.Pending)
		s.want(small, lineage.Pass)
		if sent := s.a.Sent(gateway.All); sent > 2*mebibyte+1000 {
			t.Errorf("%d bytes were sent", sent)
		}

		kill := s.run()
		s.awaitPass(s.pay(first), 2*time.Second)
		s.want(second, lineage.Pending)
		kill()
		time.Sleep(48 * time.Hour)
		s.sync()
		s.want(second, lineage.Pass)
	})
}

func TestAWrongBodyIsNotFetchedAgainForTenMinutes(t *testing.T) {
	const size = mebibyte + 1000
	for _, inManifest := range []bool{false, true} {
		onSite(t, func(t *testing.T, s *site) {
			wrong := s.put([]byte("promised"))
			s.a.SetFault(wrong.ArweaveTxID, gateway.Fault{Body: make([]byte, size)})
			artifact := wrong
			if inManifest {
				artifact = s.manifestOf(0, wrong)
			}
			id := s.submit(artifact)
			// Each try takes a second download, in case the id's signature covers those bytes.
			wantTries := func(want int64) {
				t.Helper()
				if sent := s.a.Sent(wrong.ArweaveTxID); sent != want*2*size {
					t.Fatalf("%d bytes were sent; want %d tries", sent, want)
				}
			}
			kill := s.run()
			time.Sleep(36 * time.Second)
			kill()
			wantTries(1)
			s.want(id, lineage.Pending)

			s.sync()
			wantTries(2)
			s.do(s.ledger.Update(t.Context(), func(tx *ledger.Tx) error { return tx.Reverify(id) }))
			kill = s.run()
			time.Sleep(time.Second)
			kill()
			wantTries(3)

			time.Sleep(10 * time.Minute)
			s.a.Heal(wrong.ArweaveTxID)
			s.run()
			s.awaitPass(id, time.Second)
		})
	}
}

func TestADeadGatewayIsProbedAndNotFlooded(t *testing.T) {
	onSite(t, func(t *testing.T, s *site) {
		waiting := make([]lineage.Artifact, 150)
		for i := range waiting {
			waiting[i] = lineage.Artifact{ArweaveTxID: gateway.ID([]byte{byte(i)}), DataSHA256: sha256.Sum256([]byte{byte(i)})}
		}
		id := s.submit(append(waiting, s.upload("tides", 100))...)
		s.a.SetFault(gateway.All, gateway.Fault{Answer: gateway.Unavailable})
		s.run()
		time.Sleep(10 * time.Second)
		if requests := s.a.Requests(gateway.All); requests > 100 {
			t.Errorf("%d requests", requests)
		}
		if check := s.want(id, lineage.Pending); !strings.Contains(check.Detail, "status 503") {
			t.Error(check.Detail)
		}
		s.a.Heal(gateway.All)
		s.awaitPass(id, time.Minute)
	})
}

func TestAnAddedGatewayIsTriedAtOnce(t *testing.T) {
	onSite(t, func(t *testing.T, s *site) {
		id := s.submit(s.upload("tides", 100))
		s.a.Hide(gateway.All)
		for range 12 {
			s.sync()
		}
		for range 2 {
			kill := s.run()
			time.Sleep(time.Second)
			kill()
		}
		if tries := s.a.Downloads(gateway.All); tries != 13 || time.Until(*s.dataset(id).NextTryAt) < 59*time.Minute {
			t.Fatalf("after %d tries, of which a restart should add none, the next is at %s", tries, s.dataset(id).NextTryAt)
		}
		s.useBothGateways()
		s.run()
		s.awaitPass(id, time.Second)
	})
}

func TestSmallArtifactsAreOneRequestEachAndTravelInBatches(t *testing.T) {
	onSite(t, func(t *testing.T, s *site) {
		small := make([]lineage.Artifact, 100)
		for i := range small {
			small[i] = s.upload(fmt.Sprint("row ", i), 100)
		}
		id := s.submit(small...)
		downloads := s.process()
		q := downloads.newLocalQueue(t.Context(), s.ledger)
		defer q.close()
		jobs, _, err := downloads.dispatch(t.Context(), s.ledger, q, time.Now())
		s.do(err)
		q.running.Wait()
		if s.want(id, lineage.Pass); jobs > batchesPerFeed || s.a.Downloads(gateway.All) != len(small) {
			t.Errorf("%d jobs made %d downloads", jobs, s.a.Downloads(gateway.All))
		}
	})
}
