package operator_test

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"testing"
	"time"

	"github.com/ethereum/go-ethereum/common/hexutil"
	"github.com/ethereum/go-ethereum/crypto"
	"github.com/ethereum/go-ethereum/signer/core/apitypes"

	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/internal/operator"
)

// manualsTypedData is the JSON that the manual says to sign, with only its placeholders filled in.
func manualsTypedData(t *testing.T, domain operator.Domain, call *operator.Call) []byte {
	t.Helper()
	page := world.Must(os.ReadFile("../../docs/operator-calls.md"))(t)
	block := regexp.MustCompile("```json\n([^`]*\"primaryType\"[^`]*)```").FindSubmatch(page)
	if block == nil {
		t.Fatal("the page has no typed data")
	}
	var data map[string]any
	if err := json.Unmarshal(block[1], &data); err != nil {
		t.Fatal(err)
	}
	where, message := data["domain"].(map[string]any), data["message"].(map[string]any)
	where["chainId"], where["verifyingContract"] = domain.ChainID, domain.Registry
	message["action"], message["params"] = call.Action, call.Params
	message["callId"], message["nonce"], message["issuedAt"] = call.CallID, call.Nonce, call.IssuedAt
	return world.Must(json.Marshal(data))(t)
}

func TestWalletsCanSignTheManualsTypedData(t *testing.T) {
	onBoth(t, func(t *testing.T, d *fixture) {
		key, server := d.enrol("day"), d.Start("serve").URL()
		for wallet, sign := range map[string]func(data []byte) []byte{
			// cast works out the domain's type for itself.
			"cast": func(data []byte) []byte {
				secret := fmt.Sprintf("%x", crypto.FromECDSA(key))
				return hexutil.MustDecode(cast(t, "wallet", "sign", "--private-key", secret, "--data", string(data)))
			},
			// Like MetaMask, go-ethereum hashes the domain by the type that the JSON gives it.
			"go-ethereum": func(data []byte) []byte {
				var typed apitypes.TypedData
				d.Do(json.Unmarshal(data, &typed))
				digest, _, err := apitypes.TypedDataAndHash(typed)
				d.Do(err)
				return world.Must(crypto.Sign(digest, key))(t)
			},
		} {
			call := operator.Call{
				Action: "reverify", Params: `{"dataset_id":"1"}`,
				CallID: operator.RandomID(), Nonce: operator.RandomID(), IssuedAt: uint64(time.Now().Unix()),
			}
			call.Signature = sign(manualsTypedData(t, d.domain, &call))
			wantAnswer(t, wallet+": "+post(server, string(world.Must(json.Marshal(call))(t))), ": 200 ", `"result":{"queued":true}`)
		}
	})
}
