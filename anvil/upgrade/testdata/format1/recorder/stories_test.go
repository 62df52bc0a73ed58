package recorder

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"math/big"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/anvil/gateway"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
)

var february = time.Date(2026, 2, 10, 12, 0, 0, 0, time.UTC)

func coins(n int64) *big.Int { return new(big.Int).Mul(big.NewInt(n), big.NewInt(1e18)) }

func TestSound(t *testing.T) {
	r := newRecording(t, "sound")
	r.sync()
	r.runWebhooks()

	r.Pay(r.submit("1: final in January"))
	r.Finalize()
	r.sync()
	r.runWebhooks()

	shards := []string{"2: first shard", "2: second shard"}
	_, manifest := r.Gateway.PutManifest([]byte(r.upload(shards[0]).Content), []byte(r.upload(shards[1]).Content))
	r.Contributor = r.Node.Accounts[2]
	r.Pay(r.submit(string(manifest)))
	r.Reject(r.submit("3: rejected"))
	r.submit("4: pending, and at first too large. " + strings.Repeat("-", 600))
	r.Pay(r.SubmitArtifact(r.upload("5: other bytes than were registered").ID, sha256.Sum256([]byte("5"))))
	r.Pay(r.SubmitArtifact(gateway.ID([]byte("6: never uploaded")), sha256.Sum256([]byte("6: never uploaded"))))
	r.SubmitArtifact(r.upload("7: other bytes, and unpaid").ID, sha256.Sum256([]byte("7")))
	r.Contributor = r.Node.Accounts[1]
	paidTwice := r.submit("8: final in February, after an orphaned payment")
	r.Finalize()
	r.sync("--max-artifact-size", "550")

	r.Do(r.Node.SetNextTimestamp(february))
	r.Mine(1)
	fork := r.Snapshot()
	r.Pay(paidTwice)
	r.sync("--max-artifact-size", "550")
	r.ReorgTo(fork)
	r.Do(r.Node.SetNextTimestamp(february.Add(time.Hour)))
	r.Pay(paidTwice)
	r.Finalize()
	r.Pay(r.submit("9: confirming"))
	r.acknowledgeFindingOf("5")
	r.callReverify("4")
	r.sync()
	r.save(9)
}

func TestWrong(t *testing.T) {
	r := newRecording(t, "wrong")
	r.sync()
	r.runWebhooks()

	r.Pay(r.submit("1: honest"))

	notMined := r.upload("2: served, and not mined")
	notMined.NotMined = true
	r.Gateway.SetFault(notMined.ID, gateway.Fault{Unconfirmed: true})
	r.Pay(r.SubmitArtifact(notMined.ID, sha256.Sum256([]byte(notMined.Content))))

	absent := []byte("never uploaded")
	r.Pay(r.submit(fmt.Sprintf(
		`{"format":"arcv-manifest","version":1,"shards":[{"path":"part-0.jsonl","arweaveTxId":%q,"sha256":"0x%x","size":%d},]}`,
		gateway.ID(absent), sha256.Sum256(absent), len(absent))))
	r.Pay(r.submit(fmt.Sprintf(
		`{"manifest":"arweave/paths","version":"0.1.0","paths":{"part-0.jsonl":{"id":%q}}}`, gateway.ID(absent))))

	twice := r.submit("5: paid in January and in February")
	r.Pay(twice)
	world.Must(r.Registry.Mispay(anvil.Mispayment{
		DatasetID: r.submit("6: paid to another address"), Recipient: r.Node.Accounts[3], Amount: coins(25),
		MarkPaid: true, Send: true, Announce: true,
	}))(t)

	r.Bounty = world.Must(r.Registry.CreateBounty(coins(25), 10))(t)
	r.setReward(coins(28))
	r.Pay(r.submit("7: paid 28, before the reward rose to 30"))
	r.setReward(coins(30))
	r.Pay(r.submit("8: paid 30"))

	r.Do(r.Node.SetNextTimestamp(february))
	world.Must(r.Registry.Mispay(anvil.Mispayment{
		DatasetID: twice, Recipient: r.Contributor, Amount: coins(25), Send: true, Announce: true,
	}))(t)
	r.Do(r.Node.SetNextTimestamp(february.AddDate(0, 1, 0)))
	r.Mine(1)
	r.Finalize()
	r.sync()
	r.runWebhooks()
	r.save(8)
}

func TestFileServer(t *testing.T) {
	r := newRecording(t, "file-server")
	r.serveGateway(func(w http.ResponseWriter, request *http.Request) {
		for _, upload := range r.uploads {
			if request.URL.Path == "/raw/"+upload.ID {
				http.ServeContent(w, request, "", time.Time{}, strings.NewReader(upload.Content))
				return
			}
		}
		http.NotFound(w, request)
	})
	r.sync()
	r.runWebhooks()
	r.Pay(r.submit("1: on a plain file server"))
	r.Finalize()
	r.sync()
	r.runWebhooks()
	r.save(1)
}

func TestRewardField(t *testing.T) {
	r := newRecording(t, "reward-field")
	r.useABI(bytes.ReplaceAll(anvil.Reference.ABI(), []byte(`"name":"reward"`), []byte(`"name":"rewardPerDataset"`)))
	r.sync()
	r.runWebhooks()
	r.Pay(r.submit("1: honest"))
	world.Must(r.Registry.Mispay(anvil.Mispayment{
		DatasetID: r.submit("2: paid ten times its reward"), Recipient: r.Contributor, Amount: coins(250),
		MarkPaid: true, Send: true, Announce: true,
	}))(t)
	r.Finalize()
	r.sync()
	r.runWebhooks()
	r.save(2)
}
