package scenarios

import (
	"errors"
	"io"
	"math/big"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/internal/doctor"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

func payingWorld(t *testing.T, database world.Database, chainID uint64, payout anvil.Payout) *world.World {
	t.Helper()
	return world.New(t, world.Options{Database: database, Variant: anvil.Paying(payout), Node: anvil.NodeOptions{ChainID: chainID}})
}

// wantSuggested expects doctor to suggest just these flags, and to fail if there are any.
func wantSuggested(t *testing.T, w *world.World, flags ...string) {
	t.Helper()
	diagnosis := world.Must(doctor.Diagnose(t.Context(), w.Config.Doctor()))(t)
	var got []string
	for _, suggestion := range diagnosis.Suggestions {
		got = append(got, "--"+suggestion.Flag+" "+suggestion.Values[0])
	}
	if !slices.Equal(got, flags) || diagnosis.OK != (len(flags) == 0) {
		t.Fatalf("doctor suggests %v, want %v: %+v", got, flags, diagnosis.Checks)
	}
}

func tokenOf(w *world.World) string { return hexutil.Encode(w.Registry.Token.Address[:]) }

func wantNoTransfer(t *testing.T, w *world.World, id uint64, phrase string) {
	t.Helper()
	dataset := w.WantHeldBack(id, lineage.StatusDisputed, lineage.Reason(lineage.FindingTransferMissing))
	if detail := dataset.Checks.Transfer.Detail; !strings.Contains(detail, phrase) {
		t.Fatalf("the transfer check says %q, want %q in it", detail, phrase)
	}
}

func savedProof(t *testing.T, w *world.World, id string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "proof.json")
	w.Do(os.WriteFile(file, []byte(w.CLI("proof", "export", id).Want(0).Stdout), 0o600))
	return file
}

// wantServed expects each path's body to hold a phrase.
func wantServed(t *testing.T, url string, phrases map[string]string) {
	t.Helper()
	for path, want := range phrases {
		reply := world.Must(http.Get(url + path))(t) //nolint:bodyclose // It is, on the next line.
		body, err := io.ReadAll(reply.Body)
		if err = errors.Join(err, reply.Body.Close()); err != nil || !strings.Contains(string(body), want) {
			t.Errorf("%s lacks %s: %v\n%s", path, want, err, body)
		}
	}
}

func TestARegistryThatPaysInATokenSettlesOnlyOnceThatIsNamed(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		database world.Database
		chainID  uint64
		token    anvil.Token
		fault    proxy.Fault
		paid     string
	}{
		"anvil": {world.Postgres, 0, anvil.PlainToken, proxy.All(), "25000000000000 USDX"},
		"no traces and no old state": {
			world.SQLite, 0, anvil.EarlyToken, proxy.All(proxy.NoTraces(), proxy.OnlyLatestState()), "25000000000000000000 OLD-base-units",
		},
		"Arc":        {world.SQLite, anvil.ArcChainID, anvil.PlainToken, proxy.All(), "25000000000000 USDX"},
		"Arc's USDC": {world.SQLite, anvil.ArcChainID, anvil.ArcUSDC, proxy.All(), "25000000000000 USDX"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := payingWorld(t, test.database, test.chainID, anvil.Payout{Token: test.token})
			w.Proxy.Add(test.fault)
			wantSuggested(t, w, "--token "+tokenOf(w))
			id := w.SubmitAndPay("tides")
			wantSuggested(t, w, "--token "+tokenOf(w))
			w.Sync()
			wantNoTransfer(t, w, id, "--token "+tokenOf(w))

			w.Config.Token = &w.Registry.Token.Address
			wantSuggested(t, w)
			w.Sync()
			if dataset := w.WantStatus(id, lineage.StatusFinal); dataset.Currency.Format(dataset.Amount.Big()) != test.paid {
				t.Fatalf("it was paid %s of %+v", dataset.Amount, dataset.Currency)
			}
			wantComplete(t, w.Indexer)

			// The ledger keeps the token.
			w.Config.Token = nil
			world.Must(w.Registry.SweepSilently(thief, coins(5)))(t)
			w.Sync()
			wantStatement(t, w.Indexer, "0, funding 2500, payments 25, unexplained 5 = 2470")
			wantRecipient(t, wantTheft(t, w.Indexer), thief)
		})
	}
}

func TestATokensSymbolAndDecimalsAreOnEverySurface(t *testing.T) {
	t.Parallel()
	w := payingWorld(t, world.SQLite, 0, anvil.Payout{Token: anvil.PlainToken})
	w.Bounty = world.Must(w.Registry.CreateBounty(big.NewInt(50_500_000), 2))(t)
	w.SubmitAndPay("tides")
	w.CLI("sync", "--token", w.Registry.Address.Hex()).Want(2, "is not an ERC-20 token")
	w.CLI("sync", "--token", tokenOf(w)).Want(0, "50.5 USDX", "Pays in")
	w.CLI("sync", "--token", "none").Want(2, "the currency was the token", "--rescope")
	w.CLI("payable", lineage.NewUint256(w.Submit("winds")).String()).Want(0)

	file := savedProof(t, w, "1")
	w.CLI("proof", "check", file).Want(1, "give --token "+tokenOf(w))
	w.CLI("proof", "check", file, "--token", tokenOf(w)).Want(0, "Transfer log of the token")
	w.CLI("proof", "check", file, "--token", common.Address{1}.Hex()).Want(3, "not of a payment in")

	delete(w.Env, "ARCV_RPC")
	for _, command := range []string{"list", "show 1", "statement", "export", "journal --format hledger"} {
		w.CLI(strings.Fields(command)...).Want(0, "50.5 USDX")
	}
	wantServed(t, w.Start("serve").URL(), map[string]string{
		"/v1/datasets/1": `"currency":{"symbol":"USDX","decimals":6,"token":"` + tokenOf(w),
		"/v1/journal":    ",50.5,",
		"/datasets/1":    "50.5</span> <small>USDX",
		"/metrics":       `state="final"} 50.5`,
	})
	var decimals int
	if w.Do(w.SQL().Get(&decimals, `SELECT decimals FROM currencies WHERE symbol = 'USDX'`)); decimals != 6 {
		t.Errorf("the view has %d decimals", decimals)
	}
}

func TestAPaymentThatIsOnlyCreditedIsDisputed(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		chainID uint64
		token   anvil.Token
		fault   proxy.Fault
		phrase  string
	}{
		"Arc":       {anvil.ArcChainID, "", proxy.All(), "no system log"},
		"a token":   {0, anvil.PlainToken, proxy.All(), "no Transfer log"},
		"traces":    {0, "", proxy.All(), "trace has no call"},
		"no traces": {0, "", proxy.NoTraces(), "balance did not fall"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := payingWorld(t, world.SQLite, test.chainID, anvil.Payout{Token: test.token, Credits: true})
			w.Config.Token = &w.Registry.Token.Address
			w.Proxy.Add(test.fault)
			id := w.SubmitAndPay("tides")
			world.Must(w.Registry.As(w.Contributor).Transact(nil, "withdraw"))(t)
			diagnosis := world.Must(doctor.Diagnose(t.Context(), w.Config.Doctor()))(t)
			isUnsupported := func(o doctor.Observation) bool { return strings.Contains(o.Detail, "way of paying is not supported") }
			if diagnosis.OK || len(diagnosis.Suggestions) > 0 || !slices.ContainsFunc(diagnosis.Checks, isUnsupported) {
				t.Fatalf("the diagnosis is %+v", diagnosis)
			}
			w.Sync()
			wantNoTransfer(t, w, id, test.phrase)

			// A node that can no longer tell clears nothing.
			w.Proxy.Add(proxy.All(proxy.NoTraces(), proxy.OnlyLatestState()))
			w.Sync()
			wantNoTransfer(t, w, id, test.phrase)
		})
	}
}
