package chain

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
	"github.com/arcv-indexer/arcv-indexer/throttle"
)

func TestPriorities(t *testing.T) {
	crowd := func(ctx context.Context, l *throttle.Limiter, p Priority, callers *sync.WaitGroup, served *atomic.Int64) {
		for range 50 {
			callers.Go(func() {
				for l.Wait(ctx, int(p), 1) == nil {
					served.Add(1)
				}
			})
		}
	}
	scenario(t, "share the rate, and nobody starves", func(t *testing.T) {
		l := throttle.NewLimiter(throttle.Config{MaxRate: 2, Shares: shares})
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Second)
		defer cancel()
		var callers sync.WaitGroup
		served := make([]atomic.Int64, len(shares))
		for p := range served {
			crowd(ctx, l, Priority(p), &callers, &served[p])
		}
		callers.Wait()
		for p, want := range []int64{20, 5, 59, 117} {
			if got := served[p].Load(); got < want-2 || got > want+2 {
				t.Errorf("priority %d made %d calls, want %d", p, got, want)
			}
		}
	})
	scenario(t, "the head does not wait behind a queue", func(t *testing.T) {
		l := throttle.NewLimiter(throttle.Config{MaxRate: 2, Shares: shares})
		ctx, cancel := context.WithCancel(t.Context())
		var callers sync.WaitGroup
		defer callers.Wait()
		defer cancel()
		crowd(ctx, l, PriorityVerify, &callers, new(atomic.Int64))
		crowd(ctx, l, PriorityAudit, &callers, new(atomic.Int64))
		for range 20 {
			time.Sleep(1300 * time.Millisecond)
			start := time.Now()
			if err := l.Wait(ctx, int(PriorityHead), 1); err != nil || time.Since(start) > time.Second {
				t.Fatalf("waited %v: %v", time.Since(start), err)
			}
		}
	})
}

func TestAGuestDrawsOnItsHostsRateBehindTheHostsOwnCalls(t *testing.T) {
	scenario(t, "both without pause", func(t *testing.T) {
		config := Config{URLs: []string{"http://node.test"}, Transport: proxy.New(busyChain(100)), Rate: 2}
		host := must(Dial(t.Context(), config))
		defer host.Close()
		config.Host = host
		guest := must(Dial(t.Context(), config))
		defer guest.Close()

		ctx, cancel := context.WithTimeout(WithPriority(t.Context(), PriorityHead), 70*time.Second)
		defer cancel()
		var callers sync.WaitGroup
		var served [2]atomic.Int64
		for i := range 20 {
			callers.Go(func() {
				for ctx.Err() == nil {
					if _, err := []*Client{host, guest}[i%2].Headers(ctx, []uint64{1}); err == nil {
						served[i%2].Add(1)
					}
				}
			})
		}
		callers.Wait()
		if ofHost, ofGuest := served[0].Load(), served[1].Load(); ofHost < 115 || ofGuest < 15 || ofHost+ofGuest > 141 {
			t.Errorf("of 140 calls, the host made %d and the guest %d", ofHost, ofGuest)
		}
	})
}

func TestRate(t *testing.T) {
	for name, limit := range map[string]float64{"2": 2, "25": 25, "200": 200} {
		scenario(t, "learns a limit of "+name, func(t *testing.T) {
			p := proxy.New(busyChain(100), proxy.RateLimit(limit))
			c := dial(t, p)
			start, answered := time.Now(), 0.0
			for time.Since(start) < 30*time.Second || answered < 300 {
				answered += float64(len(must(c.Headers(t.Context(), upTo(100)))))
			}
			got, refused := answered/time.Since(start).Seconds(), float64(p.Calls()[methodBlock]-maxBatch)/answered-1
			t.Logf("%.1f calls a second, %.0f%% refused", got, 100*refused)
			if got < 0.7*limit || refused > 0.25 {
				t.Error("too slow, or refused too often")
			}
		})
	}
	scenario(t, "recovers when the limit is lifted", func(t *testing.T) {
		p := proxy.New(busyChain(100))
		c := dial(t, p)
		heal := p.Add(proxy.RateLimit(2))
		must(c.Headers(t.Context(), upTo(50)))
		heal()
		for range 5 {
			must(c.Headers(t.Context(), upTo(100)))
		}
		if c.Rate() < 30 {
			t.Errorf("rate is %v", c.Rate())
		}
	})
	scenario(t, "a set rate is kept, with single calls", func(t *testing.T) {
		p := proxy.New(busyChain(20), proxy.CapBatch(0), proxy.RateLimit(2))
		c := must(connect(t, Config{Rate: 2}, p))
		start := time.Now()
		must(c.Headers(t.Context(), upTo(20)))
		if calls := p.Calls()[methodBlock]; calls != 1+20 || time.Since(start) != 10*time.Second || c.Rate() != 2 {
			t.Errorf("%d calls in %v, at rate %v", calls, time.Since(start), c.Rate())
		}
	})
	scenario(t, "a wait that the provider asks for is kept", func(t *testing.T) {
		p := proxy.New(busyChain(5))
		c := dial(t, p)
		p.Add(proxy.Respond(proxy.Refusal(-32090, "Too many requests, reason: call rate limit exhausted, retry in 10s")).Once())
		start := time.Now()
		if must(c.Tagged(t.Context(), "latest")); time.Since(start) != 10*time.Second {
			t.Errorf("waited %v", time.Since(start))
		}
	})
}

func TestArcPublicHostsGetArcsRate(t *testing.T) {
	for url, want := range map[string]float64{
		"https://rpc.mainnet.arc.io": 2, "wss://RPC.testnet.arc.io/": 2, "https://rpc.drpc.mainnet.arc.io": 2,
		"https://rpc.testnet.arc.network": 2, "https://rpc.notarc.io": 0, "http://127.0.0.1:8545": 0,
	} {
		if got := must(newEndpoint(url, &Config{})).limiter.Rate(); got != want {
			t.Errorf("%s has rate %v, want %v", url, got, want)
		}
	}
}
