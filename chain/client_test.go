package chain

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"go.uber.org/goleak"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// hosts serves each URL's host in process. Tests that use it run under synctest's clock,
// so they have the real timeouts and rates and still take no time.
type hosts map[string]*proxy.Proxy

func (h hosts) RoundTrip(r *http.Request) (*http.Response, error) { return h[r.URL.Host].RoundTrip(r) }

// connect dials the proxies as http://a, http://b and so on.
func connect(t *testing.T, config Config, proxies ...*proxy.Proxy) (*Client, error) {
	t.Helper()
	transport := hosts{}
	for i, p := range proxies {
		host := string(rune('a' + i))
		transport[host], config.URLs = p, append(config.URLs, "http://"+host)
		t.Cleanup(p.Close)
	}
	config.Transport = transport
	c, err := Dial(t.Context(), config)
	if err == nil {
		t.Cleanup(c.Close)
	}
	return c, err
}

func dial(t *testing.T, proxies ...*proxy.Proxy) *Client {
	t.Helper()
	c := must(connect(t, Config{}, proxies...))
	for _, p := range proxies {
		p.ResetCalls()
	}
	return c
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// busyChain has as many blocks as datasets; every fifth block holds them.
func busyChain(datasets int) *genchain.Chain {
	node := genchain.New(genchain.Config{})
	genchain.NewWorkload(node, genchain.Shape{}).Grow(datasets)
	return node
}

// scenario runs a subtest on a clock of its own.
func scenario(t *testing.T, name string, run func(t *testing.T)) {
	t.Run(name, func(t *testing.T) { synctest.Test(t, run) })
}

func wantError(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("got error %v, want %v", err, want)
	}
}

func wantText(t *testing.T, err error, want ...string) {
	t.Helper()
	for _, text := range want {
		if err == nil || !strings.Contains(err.Error(), text) {
			t.Fatalf("got error %v, want one with %q", err, text)
		}
	}
}

func withoutGenesis() proxy.Fault {
	return proxy.Respond(proxy.Refusal(4444, "pruned history unavailable")).
		When(func(c proxy.Call) bool { return c.Block() == 0 }).On(methodBlock)
}

func TestDial(t *testing.T) {
	local := func() *genchain.Chain { return genchain.New(genchain.Config{ChainID: 7}) }
	for name, other := range map[string]genchain.Config{
		"another chain ID": {ChainID: 8},
		"another genesis":  {ChainID: 7, Genesis: time.Unix(1, 0)},
	} {
		scenario(t, name+" names the odd endpoint", func(t *testing.T) {
			_, err := connect(t, Config{}, proxy.New(genchain.New(other)), proxy.New(local()), proxy.New(local()))
			wantError(t, err, ErrOtherChain)
			wantText(t, err, "http://a")
		})
	}
	scenario(t, "all dead is quick", func(t *testing.T) {
		start := time.Now()
		_, err := connect(t, Config{}, proxy.New(local(), proxy.ServerError()), proxy.New(local(), proxy.ServerError()))
		wantText(t, err, "none of the 2")
		wantError(t, err, ErrUnreachable)
		if waited := time.Since(start); waited > time.Second {
			t.Errorf("took %v", waited)
		}
	})
	scenario(t, "an endpoint that was down is checked before use", func(t *testing.T) {
		good, late := proxy.New(local()), proxy.New(genchain.New(genchain.Config{ChainID: 8}), proxy.Hang())
		start := time.Now()
		c := dial(t, late, good)
		if waited := time.Since(start); waited > slowEndpointWait {
			t.Errorf("waited %v for a hanging endpoint", waited)
		}
		late.Clear()
		_, err := c.Endpoints()[1].Tagged(t.Context(), "latest")
		wantError(t, err, ErrOtherChain)
	})
	scenario(t, "an endpoint is checked again after an outage", func(t *testing.T) {
		p := proxy.New(local())
		c := dial(t, p)
		p.Add(proxy.ServerError().Once(), proxy.Respond(proxy.Result("0x8")).On(methodChainID))
		_, err := c.Tagged(t.Context(), "latest")
		wantError(t, err, ErrOtherChain)
	})
	scenario(t, "pruned genesis", func(t *testing.T) {
		node := local()
		if c := dial(t, proxy.New(node, withoutGenesis()), proxy.New(node)); c.Identity() != (Identity{7, node.Block(0).Hash}) {
			t.Errorf("beside a full node: got %v", c.Identity())
		}
		arc := must(NetworkByName("arc"))
		arcNode := genchain.New(genchain.Config{})
		if c := dial(t, proxy.New(arcNode, withoutGenesis())); c.Identity() != (Identity{arc.ChainID, arc.Genesis}) {
			t.Errorf("on Arc: got %v", c.Identity())
		}
		if c := dial(t, proxy.New(node, withoutGenesis())); c.Identity() != (Identity{ChainID: 7}) {
			t.Errorf("alone: got %v", c.Identity())
		}
	})
	scenario(t, "a provider without batches", func(t *testing.T) {
		refusal := proxy.Refusal(-32600, "invalid request")
		refusal.Whole = true
		c := dial(t, proxy.New(busyChain(10), proxy.Respond(refusal).When(func(c proxy.Call) bool { return c.BatchSize > 0 })))
		must(c.Headers(t.Context(), upTo(10)))
	})
}

func TestBadConfigIsNamed(t *testing.T) {
	for want, config := range map[string]Config{
		"no RPC endpoint": {},
		"endpoint 2":      {URLs: []string{"http://127.0.0.1:1", "localhost:8545/SECRET"}},
		"http://, https":  {URLs: []string{"ftp://127.0.0.1/SECRET"}},
		"rate -1":         {URLs: []string{"http://127.0.0.1:1"}, Rate: -1},
		"patience -1ns":   {URLs: []string{"http://127.0.0.1:1"}, Patience: -1},
		"concurrency -1":  {URLs: []string{"http://127.0.0.1:1"}, Concurrency: -1},
		"timeout -1ns":    {URLs: []string{"http://127.0.0.1:1"}, Timeout: -1},
	} {
		_, err := Dial(t.Context(), config)
		if wantText(t, err, want); strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%v shows the URL", err)
		}
	}
}

func TestFailover(t *testing.T) {
	faults := map[string]proxy.Fault{"a hang": proxy.Hang(), "HTTP 500": proxy.ServerError(), "429": proxy.TooManyRequests()}
	for name, fault := range faults {
		scenario(t, "leaves an endpoint on "+name+" and returns to it", func(t *testing.T) {
			node := busyChain(10)
			first := proxy.New(node)
			c := dial(t, first, proxy.New(node))
			heal := first.Add(fault)
			must(c.Headers(t.Context(), upTo(10)))
			start := time.Now()
			must(c.Headers(t.Context(), upTo(10)))
			if c.Name() != "http://b" || time.Since(start) > 0 {
				t.Errorf("the second call went to %s and took %v", c.Name(), time.Since(start))
			}
			heal()
			time.Sleep(time.Minute)
			must(c.Tagged(t.Context(), "latest"))
			synctest.Wait()
			if c.Name() != "http://a" {
				t.Errorf("still on %s", c.Name())
			}
		})
	}
	scenario(t, "a silent stall ends in bounded time and heals", func(t *testing.T) {
		p := proxy.New(busyChain(10))
		c := dial(t, p)
		heal := p.Add(proxy.Hang())
		start := time.Now()
		_, err := c.Logs(t.Context(), common.Address{}, 0, 10)
		wantError(t, err, ErrTimeout)
		if waited := time.Since(start); waited > 2*defaultTimeout {
			t.Errorf("took %v", waited)
		}
		heal()
		must(c.Tagged(t.Context(), "latest"))
	})
	scenario(t, "a dead spare does not slow the news that a block is missing", func(t *testing.T) {
		node := busyChain(10)
		c := dial(t, proxy.New(node), proxy.New(node, proxy.Hang()))
		start := time.Now()
		_, err := c.Headers(t.Context(), []uint64{999})
		if wantError(t, err, ErrBehind); time.Since(start) > time.Second {
			t.Errorf("took %v", time.Since(start))
		}
	})
	scenario(t, "with no patience left, each is tried once", func(t *testing.T) {
		node := busyChain(10)
		a, b := proxy.New(node), proxy.New(node)
		var observed atomic.Int64
		observe := func(string, string, error) { observed.Add(1) }
		c := must(connect(t, Config{Patience: time.Nanosecond, Observe: observe}, a, b))
		a.Add(proxy.ServerError())
		b.Add(proxy.ServerError())
		start := time.Now()
		_, err := c.Tagged(t.Context(), "latest")
		if err == nil || time.Since(start) > 0 || observed.Load() != 2*2+2 {
			t.Errorf("got %v after %v and %d calls", err, time.Since(start), observed.Load())
		}
	})
	scenario(t, "a cancelled call returns at once", func(t *testing.T) {
		p := proxy.New(busyChain(10))
		c := dial(t, p)
		p.Add(proxy.Hang())
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		_, err := c.Tagged(ctx, "latest")
		wantError(t, err, context.DeadlineExceeded)
	})
}

func upTo(last uint64) (numbers []uint64) {
	for n := range last {
		numbers = append(numbers, n+1)
	}
	return numbers
}

func TestHeaders(t *testing.T) {
	for name, fault := range map[string]proxy.Fault{
		"batch cap":                proxy.CapBatch(7),
		"shuffled rate limit":      proxy.RateLimit(50),
		"foreign field":            proxy.ForeignHeaderField(),
		"a backend that is behind": proxy.NotAvailable().Every(5).On(methodBlock),
		"large batches hang":       proxy.Hang().When(func(c proxy.Call) bool { return c.BatchSize > 20 }),
	} {
		scenario(t, name, func(t *testing.T) {
			node := busyChain(300)
			for i, header := range must(dial(t, proxy.New(node, fault)).Headers(t.Context(), upTo(300))) {
				want := node.Block(uint64(i + 1))
				sameHashes := header.Hash == want.Hash && header.Parent == want.Parent().Hash
				if !sameHashes || header.Timestamp != want.Time().Unix() || header.Bloom != want.Header().Bloom {
					t.Fatalf("header %d is %v, want %s", i+1, header.BlockRef, want.Hash)
				}
			}
		})
	}
	scenario(t, "batches grow back", func(t *testing.T) {
		c := dial(t, proxy.New(busyChain(300)))
		c.all[0].batch.size = 10
		if must(c.Headers(t.Context(), upTo(300))); c.all[0].batchSize() != maxBatch {
			t.Errorf("batches hold %d", c.all[0].batchSize())
		}
	})
	scenario(t, "a syncing node is behind, not forked", func(t *testing.T) {
		node := busyChain(200)
		c := dial(t, proxy.New(node, proxy.LagHead(100)))
		if head := must(c.Tagged(t.Context(), "finalized")); head.Hash != node.Block(node.Head().Number-100).Hash {
			t.Errorf("head is %v", head.BlockRef)
		}
		_, err := c.Headers(t.Context(), []uint64{1, 150})
		wantError(t, err, ErrBehind)
	})
	scenario(t, "another block than asked for", func(t *testing.T) {
		p := proxy.New(busyChain(10))
		c := dial(t, p)
		p.Add(proxy.Rewrite(methodBlock, func(c proxy.Call, next proxy.Next) proxy.Answer {
			c.Params[0] = []byte(`"0x2"`)
			return next(c)
		}))
		_, err := c.Headers(t.Context(), []uint64{1})
		wantText(t, err, "asked for block 1, got 2")
	})
}

func TestMissingTag(t *testing.T) {
	for _, answer := range []proxy.Answer{
		proxy.Result(nil),
		proxy.Refusal(-32000, "finalized block not found"),
		proxy.Refusal(-32000, "finalized header not found"),
		proxy.Refusal(-32001, "block not found: finalized"),
		proxy.Refusal(-39001, "Unknown block"),
		proxy.Refusal(-32000, "finalized is not a supported block tag"),
		proxy.Refusal(-32000, "malformed BlockNumber"),
		proxy.Refusal(-32602, "invalid argument 0: hex string without 0x prefix"),
	} {
		synctest.Test(t, func(t *testing.T) {
			p := proxy.New(busyChain(5))
			c := dial(t, p)
			p.Add(proxy.Respond(answer))
			_, err := c.Tagged(t.Context(), "finalized")
			wantError(t, err, ErrNoTag)
		})
	}
	scenario(t, "a backend that is behind still has the tag", func(t *testing.T) {
		p := proxy.New(busyChain(5))
		c := dial(t, p)
		p.Add(proxy.NotAvailable())
		_, err := c.Tagged(t.Context(), "finalized")
		wantError(t, err, ErrBehind)
	})
	scenario(t, "another endpoint has it", func(t *testing.T) {
		node := busyChain(5)
		must(dial(t, proxy.New(node, proxy.LackTag("safe")), proxy.New(node)).Tagged(t.Context(), "safe"))
	})
}

func TestSecretsAppearNowhere(t *testing.T) {
	const secretParts = "alice:hunter2pass@%s/v2/PathKey0123456789?key=Query%%2BKey98765"
	echo := func(r *http.Request) string {
		user, password, _ := r.BasicAuth()
		return fmt.Sprintf("bad key %s %s %s %s (%s…) %s \x1b[31m", user, password, r.URL, r.URL.Query().Get("key"),
			r.URL.Path[4:16], r.Header.Get("Authorization"))
	}
	for name, handler := range map[string]http.HandlerFunc{
		"refused": nil,
		"timeout": func(_ http.ResponseWriter, r *http.Request) {
			_, _ = new(bytes.Buffer).ReadFrom(r.Body)
			<-r.Context().Done()
		},
		"cut":      func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"500":      func(w http.ResponseWriter, r *http.Request) { http.Error(w, echo(r)+strings.Repeat("x ", 9999), 500) },
		"not JSON": func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, echo(r)) },
		"redirect": func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, r.URL.String(), http.StatusTemporaryRedirect)
		},
		"echo": func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprintf(w, `{"id":null,"error":{"code":-32000,"message":%s}}`, proxy.Result(echo(r)).Result)
		},
	} {
		for _, scheme := range []string{"http://", "ws://"} {
			t.Run(name+" "+scheme, func(t *testing.T) {
				server, healthy := httptest.NewServer(handler), httptest.NewServer(genchain.New(genchain.Config{}))
				defer server.Close()
				defer healthy.Close()
				if handler == nil {
					server.Close()
				}
				var mu sync.Mutex
				var seen, logged bytes.Buffer
				config := Config{
					URLs:     []string{scheme + fmt.Sprintf(secretParts, server.Listener.Addr())},
					Patience: time.Nanosecond, Timeout: time.Minute,
					Logger: slog.New(slog.NewTextHandler(&logged, nil)),
					Observe: func(endpoint, method string, err error) {
						mu.Lock()
						defer mu.Unlock()
						fmt.Fprintln(&seen, endpoint, method, err)
					},
				}
				if name == "timeout" {
					config.Timeout = 100 * time.Millisecond
				}
				_, err := Dial(t.Context(), config)
				if wantText(t, err, server.Listener.Addr().String()); len(err.Error()) > 400 {
					t.Errorf("the error has %d bytes", len(err.Error()))
				}
				config.URLs = append(config.URLs, healthy.URL)
				if c, err := Dial(t.Context(), config); err == nil {
					c.Close()
				}
				output := err.Error() + seen.String() + logged.String()
				for _, secret := range []string{"alice", "hunter2", "PathKey", "Key98765", "YWxpY2U6", "\x1b"} {
					if strings.Contains(output, secret) {
						t.Errorf("%q is in %s", secret, output)
					}
				}
			})
		}
	}
}

func TestWebSocket(t *testing.T) {
	node := busyChain(20)
	p := proxy.New(node, proxy.CapBatch(8))
	defer p.Close()
	var c *Client
	eventually(t, func() (err error) {
		c, err = Dial(t.Context(), Config{URLs: []string{p.SocketURL()}, Timeout: 500 * time.Millisecond, Patience: time.Millisecond})
		return err
	})
	defer c.Close()
	heads := c.Heads(t.Context())
	works := func() error {
		select {
		case <-heads:
			_, err := c.Headers(t.Context(), upTo(20))
			return err
		default:
			node.MineEmpty(1)
			return errors.New("no nudge")
		}
	}
	eventually(t, works)

	heal := p.Add(proxy.QuietSockets())
	_, err := c.Tagged(t.Context(), "latest")
	wantText(t, err, "no answer in 500ms")
	p.ResetCalls()
	eventually(t, func() error {
		if p.Calls()["eth_subscribe"] == 0 {
			return errors.New("the quiet subscription was not replaced")
		}
		return nil
	})
	select {
	case <-heads:
	default:
	}
	heal()
	eventually(t, works)
}

func eventually(t *testing.T, try func() error) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		err := try()
		if err == nil {
			return
		}
		if time.Now().After(deadline) {
			t.Fatal(err)
		}
	}
}
