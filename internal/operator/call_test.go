package operator_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/crypto"

	"github.com/arcv-indexer/arcv-indexer/anvil/tools"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/internal/operator"
)

// post returns the status and the body as one text.
func post(server, body string) string {
	reply, err := http.Post(server+"/v1/calls", "application/json", strings.NewReader(body))
	if err != nil {
		return err.Error()
	}
	defer reply.Body.Close()
	answer, _ := io.ReadAll(reply.Body)
	return fmt.Sprintf("%d %s %s", reply.StatusCode, reply.Header.Get("Content-Type"), answer)
}

func wantAnswer(t *testing.T, answer string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(answer, phrase) {
			t.Fatalf("the answer lacks %s: %s", phrase, answer)
		}
	}
}

func cast(t *testing.T, args ...string) string {
	t.Helper()
	return strings.TrimSpace(string(world.Must(exec.Command(world.Must(tools.Cast())(t), args...).Output())(t)))
}

// keepLead makes every run stand by, so that it serves and indexes nothing.
func (d *fixture) keepLead() {
	leading := make(chan struct{})
	var leader sync.WaitGroup
	d.t.Cleanup(leader.Wait)
	leader.Go(func() {
		_ = d.ledger.Lead(d.t.Context(), func() {}, func(ctx context.Context) error { close(leading); <-ctx.Done(); return nil })
	})
	<-leading
}

func TestACallSignedWithCast(t *testing.T) {
	onBoth(t, func(t *testing.T, d *fixture) {
		key, server, id := d.enrol("day"), d.Start("run").URL(), common.Hash{1}
		signed := func(domain operator.Domain, signedID, postedID common.Hash) string {
			nonce, now := operator.RandomID(), time.Now().Unix()
			data := fmt.Sprintf(`{
				"types": {"OperatorCall": [{"name": "action", "type": "string"}, {"name": "params", "type": "string"},
					{"name": "callId", "type": "bytes32"}, {"name": "nonce", "type": "bytes32"}, {"name": "issuedAt", "type": "uint64"}]},
				"primaryType": "OperatorCall",
				"domain": {"name": "arcv-indexer", "version": "1", "chainId": %d, "verifyingContract": "%s"},
				"message": {"action": "reverify", "params": "{\"dataset_id\":\"1\"}", "callId": "%s", "nonce": "%s", "issuedAt": %d}
			}`, domain.ChainID, domain.Registry, signedID, nonce, now)
			signature := cast(t, "wallet", "sign", "--private-key", fmt.Sprintf("%x", crypto.FromECDSA(key)), "--data", data)
			body := fmt.Sprintf(`{"action": "reverify", "params": "{\"dataset_id\":\"1\"}", `+
				`"call_id": "%s", "nonce": "%s", "issued_at": %d, "signature": "%s"}`, postedID, nonce, now, signature)
			return strings.Replace(body, fmt.Sprintf(`"call_id": "%s",`, common.Hash{}), "", 1)
		}
		wantAnswer(t, post(server, signed(d.domain, id, id)), "200 ", `"result":{"queued":true}`)
		wantAnswer(t, post(server, signed(d.domain, common.Hash{}, common.Hash{})), "200 ", `"call_id":null`)
		for _, body := range []string{
			signed(operator.Domain{ChainID: 1, Registry: d.domain.Registry}, id, id),
			signed(operator.Domain{ChainID: d.domain.ChainID, Registry: common.Address{1}}, id, id),
			signed(d.domain, id, common.Hash{2}),
		} {
			wantAnswer(t, post(server, body), "401 application/problem+json", `"code":"unknown_key"`)
		}
		wantAnswer(t, post(server, `{"action": "reverify"`), "400 application/problem+json")
		wantAnswer(t, post(server, `{"action": "", "params": "", "nonce": "1", "issued_at": 1, "signature": "x"}`),
			"400 ", "nonce: ", "signature: ")
		wantAnswer(t, post(server, strings.Repeat(" ", operator.MaxCall+1)), "413 ")
	})
}

func TestRacesAndRestartsGiveOneEffectAndOneAnswer(t *testing.T) {
	onBoth(t, func(t *testing.T, d *fixture) {
		d.keepLead()
		key, first, second := d.enrol("day"), d.Start("run", "--call-budget", "1"), d.Start("serve", "--call-budget", "1")
		body := func(id byte) string { return string(world.Must(json.Marshal(d.sign(rescan(id), key)))(t)) }
		servers, bodies := []string{first.URL(), second.URL()}, []string{body(1), body(1), body(1)}
		answers := race(50, func(i int) string { return post(servers[i%2], bodies[i%3]) })
		first.Kill()
		second.Kill()

		server := d.Start("run", "--call-budget", "1").URL()
		again := post(server, body(1))
		if wantAnswer(t, again, "200 "); answers[again] != 50 {
			t.Fatalf("the answers were %v, and then %s", answers, again)
		}
		wantAnswer(t, post(server, body(2)), "429 ", `"code":"budget_exhausted"`)
		d.wantEffects(1, 1)
	})
}

func TestTheCallCommandSignsAgainUntilItIsAnswered(t *testing.T) {
	onBoth(t, func(t *testing.T, d *fixture) {
		d.keepLead()
		folder, key := t.TempDir(), world.Must(crypto.GenerateKey())(t)
		cast(t, "wallet", "import", "day", "--keystore-dir", folder,
			"--private-key", fmt.Sprintf("%x", crypto.FromECDSA(key)), "--unsafe-password", "open sesame")
		save := func(name, content string) string {
			d.Do(os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600))
			return filepath.Join(folder, name)
		}
		password, server := save("password", "\ufeffopen sesame\r\n"), d.Start("run").URL()
		d.Env["ARCV_KEYSTORE"], d.Env["ARCV_CHAIN_ID"], d.Env["ARCV_API"] = filepath.Join(folder, "day"), "5042", server

		d.CLI("call", "rescan", "--password-file", password).Want(1, "401 unknown_key")
		d.CLI("operator", "add", "day", addressOf(key).Hex()).Want(0)
		d.CLI("call", "rescan").Want(2, "--password-file")
		d.CLI("call", "rescan", "--password-file", save("wrong", "open")).Want(2, "does not open")
		cut := save("cut", `{"version":3,"id":"00000000-0000-0000-0000-000000000000","crypto":{"cipher":"aes-128-ctr"}}`)
		d.CLI("call", "rescan", "--password-file", password, "--keystore", cut).Want(2, "not a keystore")
		d.CLI("run", "--call-retention", "9m").Want(2, "10m or more")

		// The first answer is lost on its way back.
		var mu sync.Mutex
		var deliveries []operator.Call
		lossy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			mu.Lock()
			defer mu.Unlock()
			var call operator.Call
			body, _ := io.ReadAll(r.Body)
			_ = json.Unmarshal(body, &call)
			_, answer, _ := strings.Cut(post(server, string(body)), "json ")
			if deliveries = append(deliveries, call); len(deliveries) == 1 {
				panic(http.ErrAbortHandler)
			}
			_, _ = io.WriteString(w, answer)
		}))
		defer lossy.Close()
		d.Env["ARCV_KEYSTORE_PASSWORD"] = "open sesame"
		d.CLI("call", "rescan", "--from", "1", "--api", lossy.URL).Want(0, `rescan {"queued_blocks":`)
		mu.Lock()
		defer mu.Unlock()
		if len(deliveries) != 2 || deliveries[0].CallID != deliveries[1].CallID || deliveries[0].Nonce == deliveries[1].Nonce {
			t.Errorf("the deliveries were %+v", deliveries)
		}
		d.wantEffects(1, 1)

		d.CLI("call", "reverify", "1", "--call-id", "ticket 7").Want(0)
		d.CLI("call", "rewind", "--to", "1", "--call-id", "ticket 7").Want(1, "409 idempotency_conflict")
		d.CLI("call", "acknowledge", "9", "--reason", "seen").Want(1, "404 not_found")
		d.CLI("operator", "list").Want(0, "day, 3 call(s) today")
	})
}
