package operator_test

import (
	"crypto/ecdsa"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/big"
	"sync"
	"testing"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/crypto"
	"github.com/jmoiron/sqlx"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/internal/operator"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// fixture is a ledger that nothing indexes, so that each rescan stays queued as a visible effect.
type fixture struct {
	*world.Arc
	t      *testing.T
	db     *sqlx.DB
	ledger *ledger.Ledger
	domain operator.Domain
	limits operator.Limits
}

func onBoth(t *testing.T, story func(t *testing.T, d *fixture)) {
	world.EachDatabase(t, func(t *testing.T, database world.Database) {
		w := world.NewArc(t, database, genchain.Config{})
		w.SubmitAndPay("tides.csv")
		w.Sync()
		story(t, &fixture{
			Arc: w, t: t, db: w.SQL(), ledger: w.Ledger(),
			domain: operator.Domain{ChainID: w.Chain.ChainID(), Registry: w.Chain.Registry()},
		})
	})
}

func addressOf(key *ecdsa.PrivateKey) common.Address { return crypto.PubkeyToAddress(key.PublicKey) }

func (d *fixture) enrol(name string) *ecdsa.PrivateKey {
	key := world.Must(crypto.GenerateKey())(d.t)
	world.Must(d.ledger.Store().Enrol(d.t.Context(), name, addressOf(key)))(d.t)
	return key
}

// second is another deployment in the same database.
func (d *fixture) second() *fixture {
	other := *d
	other.domain.Registry[0]++
	other.ledger = world.Must(d.ledger.Store().Bind(d.t.Context(), ledger.Binding{Scope: lineage.Scope{
		ChainID: d.domain.ChainID, Registry: other.domain.Registry,
	}}))(d.t)
	return &other
}

func rescan(id byte) operator.Call {
	return operator.Call{Action: "rescan", Params: `{"from_block":1}`, CallID: common.Hash{id}}
}

func (d *fixture) sign(call operator.Call, key *ecdsa.PrivateKey) *operator.Call {
	return new(world.Must(call.Signed(d.domain, key, time.Now()))(d.t))
}

// judge returns "done" or the refusal's code, and the whole answer.
func (d *fixture) judge(call *operator.Call) (outcome, answer string) {
	done, err := operator.Judge(d.t.Context(), d.ledger, call, d.limits)
	if refusal, ok := errors.AsType[*operator.Refusal](err); ok {
		return fmt.Sprint(refusal.Status, " ", refusal.Code), refusal.Detail
	} else if err != nil {
		return "error", err.Error()
	}
	encoded, _ := json.Marshal(done)
	return "done", string(encoded)
}

func (d *fixture) want(call *operator.Call, want string) (answer string) {
	d.t.Helper()
	outcome, answer := d.judge(call)
	if outcome != want {
		d.t.Fatalf("got %s (%s), want %s", outcome, answer, want)
	}
	return answer
}

func (d *fixture) count(query string) (n int) {
	d.t.Helper()
	d.Do(d.db.Get(&n, query))
	return n
}

func (d *fixture) wantEffects(effects, debits int) {
	d.t.Helper()
	got, spent := d.count(`SELECT count(*) FROM ledger_rescans`), d.count(`SELECT sum(spent) FROM ledger_operators`)
	if got != effects || spent != debits {
		d.t.Fatalf("there were %d effects and %d debits, want %d and %d", got, spent, effects, debits)
	}
}

// pass makes the receipts older, since the database's clock cannot be set.
func (d *fixture) pass(period time.Duration) {
	world.Must(d.db.Exec(`UPDATE ledger_call_receipts SET decided_at = decided_at - $1, expires_at = expires_at - $1`,
		period.Microseconds()))(d.t)
}

// race does everything at once, and counts the outcomes.
func race(times int, do func(i int) string) map[string]int {
	var mu sync.Mutex
	var racers sync.WaitGroup
	outcomes := map[string]int{}
	for i := range times {
		racers.Go(func() {
			outcome := do(i)
			mu.Lock()
			defer mu.Unlock()
			outcomes[outcome]++
		})
	}
	racers.Wait()
	return outcomes
}

func TestACallIDBelongsToItsOperatorUntilTheHorizon(t *testing.T) {
	onBoth(t, func(t *testing.T, d *fixture) {
		key, spare, other := d.enrol("day"), d.enrol("day"), d.enrol("night")
		first := d.want(d.sign(rescan(1), key), "done")
		d.pass(time.Hour)
		for _, signer := range []*ecdsa.PrivateKey{key, spare} {
			if again := d.want(d.sign(rescan(1), signer), "done"); again != first {
				t.Fatalf("the answer was %s, and is now %s", first, again)
			}
		}
		changed, elsewhere := rescan(1), d.second()
		changed.Params = `{"from_block":2}`
		d.want(d.sign(changed, key), "409 idempotency_conflict")
		changed.Action, changed.Params = "rewind", rescan(1).Params
		d.want(d.sign(changed, key), "409 idempotency_conflict")
		elsewhere.want(elsewhere.sign(rescan(1), key), "409 idempotency_conflict")
		d.pass(7*24*time.Hour - 2*time.Hour)
		d.want(d.sign(rescan(1), key), "done")
		d.wantEffects(1, 1)

		d.want(d.sign(rescan(1), other), "done")
		d.wantEffects(2, 2)
		d.pass(time.Hour)
		d.want(d.sign(rescan(1), key), "done")
		d.wantEffects(3, 3)

		anonymous := d.sign(rescan(0), key)
		d.want(anonymous, "done")
		d.want(anonymous, "done")
		d.want(d.sign(rescan(0), key), "done")
		d.wantEffects(5, 5)
	})
}

func TestOnlyAFreshSignatureOfAnEnrolledKeyCounts(t *testing.T) {
	onBoth(t, func(t *testing.T, d *fixture) {
		d.want(d.sign(rescan(1), world.Must(crypto.GenerateKey())(t)), "401 unknown_key")
		key := d.enrol("day")
		for _, spoil := range []func(*operator.Call){
			func(c *operator.Call) { c.Action = "rewind" },
			func(c *operator.Call) { c.Params += " " },
			func(c *operator.Call) { c.CallID = common.Hash{} },
			func(c *operator.Call) { c.Nonce[0]++ },
			func(c *operator.Call) { c.IssuedAt = math.MaxUint64 },
			func(c *operator.Call) { c.Signature = c.Signature[:64] },
			func(c *operator.Call) { clear(c.Signature) },
			func(c *operator.Call) {
				s := new(big.Int).SetBytes(c.Signature[32:64])
				s.Sub(crypto.S256().Params().N, s).FillBytes(c.Signature[32:64])
				c.Signature[64] = 27 + 28 - c.Signature[64]
			},
		} {
			call := d.sign(rescan(1), key)
			spoil(call)
			d.want(call, "401 unknown_key")
		}
		for _, at := range []time.Time{time.Now().Add(-6 * time.Minute), time.Now().Add(9 * time.Minute), time.Unix(-1, 0)} {
			d.want(new(world.Must(rescan(1).Signed(d.domain, key, at))(t)), "401 stale_call")
		}
		d.wantEffects(0, 0)
		d.want(new(world.Must(rescan(1).Signed(d.domain, key, time.Now().Add(4*time.Minute)))(t)), "done")
	})
}

func TestABudgetSpansDeploymentsAndRaces(t *testing.T) {
	onBoth(t, func(t *testing.T, d *fixture) {
		d.limits.Budget = 5
		key, fixtures := d.enrol("day"), []*fixture{d, d.second()}
		d.want(d.sign(rescan(100), key), "done")
		outcomes := race(30, func(i int) string {
			outcome, _ := fixtures[i%2].judge(fixtures[i%2].sign(rescan(byte(i+1)), key))
			return outcome
		})
		if outcomes["429 budget_exhausted"] != 26 || outcomes["error"] > 0 {
			t.Fatalf("the outcomes are %v", outcomes)
		}
		d.wantEffects(1+outcomes["done"], 5)
		d.want(d.sign(rescan(100), key), "done")

		world.Must(d.db.Exec(`UPDATE ledger_operators SET budget_day = budget_day - 1`))(t)
		d.want(d.sign(rescan(101), key), "done")
		d.wantEffects(2+outcomes["done"], 1)
	})
}

func TestRevocationRefusesRetriesAndUndoesNothing(t *testing.T) {
	onBoth(t, func(t *testing.T, d *fixture) {
		key, spare := d.enrol("day"), d.enrol("day")
		first := d.sign(rescan(1), key)
		d.want(first, "done")
		d.CLI("operator", "revoke", addressOf(key).Hex()).Want(0, "is revoked")
		d.want(first, "403 revoked_key")
		d.want(d.sign(rescan(2), key), "403 revoked_key")
		d.want(new(world.Must(rescan(1).Signed(d.domain, key, time.Unix(1, 0)))(t)), "403 revoked_key")
		d.want(d.sign(rescan(1), spare), "403 revoked_identity")
		d.wantEffects(1, 1)
		if refused := d.count(`SELECT count(*) FROM ledger_call_audit WHERE NOT accepted`); refused != 4 {
			t.Errorf("%d refusals are audited", refused)
		}
		d.pass(8 * 24 * time.Hour)
		d.want(d.sign(rescan(2), spare), "done")
		d.CLI("operator", "audit").Want(0, "done, before the key was revoked", "revoked_key, refused", "revoked_identity, refused")
		d.CLI("operator", "add", "day", addressOf(key).Hex()).Want(2, "for good")
		d.CLI("operator", "add", "night", addressOf(spare).Hex()).Want(2, "belongs to day")

		world.Must(d.db.Exec(`UPDATE ledger_operator_keys SET revoked_at = 1 WHERE revoked_at IS NOT NULL`))(t)
		d.CLI("operator", "audit", "--json").Want(3, `"accepted_after_revocation":true`)
	})
}

func TestNoCallIsAcceptedAfterARevocationThatItRaces(t *testing.T) {
	onBoth(t, func(t *testing.T, d *fixture) {
		for range 5 {
			key := d.enrol("day")
			outcomes := race(20, func(i int) string {
				if i == 10 {
					_, err := d.ledger.Store().Revoke(t.Context(), addressOf(key))
					return fmt.Sprint(err)
				}
				outcome, _ := d.judge(d.sign(rescan(0), key))
				return outcome
			})
			if outcomes["done"]+outcomes["403 revoked_key"] != 19 || outcomes["<nil>"] != 1 {
				t.Fatalf("the outcomes are %v", outcomes)
			}
		}
		d.CLI("operator", "audit").Want(0)
	})
}

func TestARevokedKeyCannotFillTheAudit(t *testing.T) {
	onBoth(t, func(t *testing.T, d *fixture) {
		call := &ledger.Call{Key: ledger.OperatorKey{Address: addressOf(d.enrol("day"))}, At: time.Now()}
		d.Update(func(tx *ledger.Tx) (err error) {
			for range 1005 {
				err = errors.Join(err, tx.RefuseCall(call, "revoked_key"))
			}
			return err
		})
		rows, attempts := d.count(`SELECT count(*) FROM ledger_call_audit`), d.count(`SELECT sum(attempts) FROM ledger_call_audit`)
		if rows != 1000 || attempts != 1005 {
			t.Errorf("%d rows hold %d attempts", rows, attempts)
		}
	})
}

func TestEachActionAndItsRefusals(t *testing.T) {
	onBoth(t, func(t *testing.T, d *fixture) {
		key := d.enrol("day")
		call := func(action, params string) *operator.Call {
			return d.sign(operator.Call{Action: action, Params: params}, key)
		}
		for _, invalid := range [][2]string{
			{"finalize", `{}`}, {"nul\x00", ``}, {"reverify", `{}`}, {"reverify", `{"dataset_id":1}`}, {"rewind", `null`},
			{"rescan", `{"from":1}`}, {"rescan", `{"to_block":1,"to_block":2}`}, {"acknowledge", `{"finding_id":"1","reason":" "}`},
		} {
			d.want(call(invalid[0], invalid[1]), "400 invalid_call")
		}
		d.want(call("reverify", `{"dataset_id":"2"}`), "404 not_found")
		d.want(call("rescan", `{"from_block":18446744073709551615}`), "422 action_refused")
		d.want(call("reverify", `{"dataset_id":"1"}`), "done")
		if due := d.count(`SELECT count(*) FROM ledger_datasets WHERE chain_due IS NOT NULL`); due != 1 {
			t.Error("the dataset is not due")
		}
		early := call("rewind", `{"to_block":0}`)
		d.want(early, "422 action_refused")

		d.Chain.Reorg(d.Chain.Head().Number - 1)
		d.Chain.MineEmpty(2)
		d.Sync()
		d.want(early, "422 action_refused")
		d.want(call("acknowledge", `{"finding_id":"1","reason":"a private reason"}`), "done")
		finding := d.WantFindings(lineage.FindingFinalityViolation)[0]
		if finding.AcknowledgedBy != "day" || finding.Note != "a private reason" {
			t.Errorf("the finding is %+v", finding)
		}
		d.want(call("rescan", `{"from_block":1,"to_block":1}`), "done")
		d.want(call("rewind", `{"to_block":0}`), "done")
		d.WantFindings()
		for _, param := range []string{"private", "dataset_id", "finding_id", "from_block", "to_block"} {
			if d.count(`SELECT count(*) FROM ledger_call_receipts WHERE answer LIKE '%result%`+param+`%'`) > 0 {
				t.Errorf("a receipt's result holds %q", param)
			}
		}
	})
}

func TestTheReceiptOfARefusalQuotesNoParam(t *testing.T) {
	onBoth(t, func(t *testing.T, d *fixture) {
		key := d.enrol("day")
		for _, refused := range [][3]string{
			{"reverify", `{"dataset_id":"987654"}`, "404 not_found"},
			{"acknowledge", `{"finding_id":"987654","reason":"seen"}`, "404 not_found"},
			{"rescan", `{"from_block":987654}`, "422 action_refused"},
			{"rescan", `{"from_block":9876549,"to_block":987654}`, "422 action_refused"},
			{"rewind", `{"to_block":987654}`, "422 action_refused"},
			{"rewind", `{"to_block":"987654"}`, "400 invalid_call"},
		} {
			d.want(d.sign(operator.Call{Action: refused[0], Params: refused[1]}, key), refused[2])
		}
		d.Chain.Reorg(d.Chain.Head().Number - 1)
		d.Chain.MineEmpty(2)
		d.Sync()
		d.want(d.sign(operator.Call{Action: "rewind", Params: `{"to_block":987654}`}, key), "422 action_refused")
		acknowledge := operator.Call{Action: "acknowledge", Params: `{"finding_id":"1","reason":"seen"}`}
		d.want(d.sign(acknowledge, key), "done")
		d.want(d.sign(acknowledge, key), "422 action_refused")

		var quoting []string
		d.Do(d.db.Select(&quoting, `SELECT answer FROM ledger_call_receipts WHERE answer LIKE '%987654%' OR answer LIKE '%finding 1%'`))
		if receipts := d.count(`SELECT count(*) FROM ledger_call_receipts`); receipts != 9 || len(quoting) > 0 {
			t.Errorf("of %d receipts, these quote a param: %q", receipts, quoting)
		}
	})
}
