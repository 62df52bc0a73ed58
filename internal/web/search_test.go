package web_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/internal/api"
)

func download(t *testing.T, address string, code int) string {
	t.Helper()
	reply, err := http.Get(address)
	if err != nil {
		t.Fatal(err)
	}
	defer reply.Body.Close()
	body := string(world.Must(io.ReadAll(reply.Body))(t))
	if reply.StatusCode != code {
		t.Fatalf("%s gave %d, want %d: %s", address, reply.StatusCode, code, body)
	}
	return body
}

// searchEnds follows a search to the address of the page that answers it.
func (r *reader) searchEnds(pasted string) string {
	path := "/search?q=" + url.QueryEscape(pasted)
	if next := r.get(path).Header().Get("Location"); next != "" {
		return next
	}
	return path
}

func (r *reader) searchLeadsTo(pasted string) string { return unscoped(r.searchEnds(pasted)) }

// searcher asks the dashboard, the API and the command alike.
type searcher struct {
	*reader
	t      *testing.T
	ix     *world.Indexer
	origin string
}

func newSearcher(t *testing.T, ix *world.Indexer) *searcher {
	return &searcher{newReader(t, ix), t, ix, ix.Start("serve").URL()}
}

// finds checks the ids of the datasets that are found, and what is said of the events.
func (s *searcher) finds(pasted, ids string, phrases ...string) {
	s.t.Helper()
	var page api.PageDataset
	body := download(s.t, s.origin+"/v1/datasets?q="+url.QueryEscape(pasted), 200)
	s.ix.Do(json.Unmarshal([]byte(body), &page))
	var found []string
	for _, dataset := range page.Items {
		found = append(found, dataset.DatasetID.String())
	}
	if strings.Join(found, " ") != ids || (len(page.Events) == 0) != (len(phrases) == 0) {
		s.t.Errorf("%q finds %q and %+v, want %q", pasted, found, page.Events, ids)
	}
	for _, phrase := range phrases {
		if !strings.Contains(body, phrase) {
			s.t.Errorf("the API's answer to %q lacks %q: %+v", pasted, phrase, page.Events)
		}
	}
	exit := 0
	if ids == "" {
		exit = 1
	}
	s.ix.CLI("show", "--", pasted).Want(exit, phrases...)
	s.want("/datasets?q="+url.QueryEscape(pasted), 200, phrases...)
	s.wantNot(s.searchEnds(pasted), "Nothing matches")
}

func TestASearchExplainsWhatAReorgUndid(t *testing.T) {
	world.OnBoth(t, slowFinality, func(t *testing.T, w *world.World) {
		waiting, paidAgain, refused := w.Submit("waiting"), w.Submit("paid again"), w.Submit("refused")
		fork := w.Snapshot()
		undone, replaced, rejection := w.Pay(waiting), w.Pay(paidAgain), w.Reject(refused)
		displacedID, movedID := w.Submit("displaced"), w.Submit("moved")
		ofDisplaced, goneID := w.Pay(displacedID), w.Submit("gone")
		w.Sync()
		displaced, moved, gone := w.Dataset(displacedID), w.Dataset(movedID), w.Dataset(goneID)

		w.ReorgTo(fork)
		w.SubmitArtifact(*moved.ArweaveTxID, *moved.DataSHA256)
		replacement := w.Pay(paidAgain)
		w.Pay(displacedID)
		w.Sync()

		s := newSearcher(t, w.Indexer)
		s.finds("https://scan.example/tx/"+undone.Hex()+"?tab=logs", "1",
			"A payment of 25 ETH for dataset 1 was undone by a reorg", "Dataset 1 has no payment on record")
		s.want(s.searchEnds(undone.Hex()), 200, "was undone by a reorg", `href="/datasets/1#history"`)
		s.finds(replaced.Hex(), "2", "was undone by a reorg", "by transaction "+replacement.Hex())
		s.finds(rejection.Hex(), "3", "A rejection of dataset 3 was undone")
		s.finds(moved.DataSHA256.Hex(), "4", "A submission of dataset 5 was undone", "The artifact is now dataset 4")
		// Dataset 4 is paid, and is not theirs.
		for _, pasted := range []string{ofDisplaced.Hex(), displaced.DataSHA256.Hex(), displaced.Submission.TxHash.Hex()} {
			s.finds(pasted, "", "The id 4 now belongs to another submission")
		}
		for _, pasted := range []string{gone.DataSHA256.Hex()[2:] + "  gone.csv", "ar://" + *gone.ArweaveTxID, "#6"} {
			s.finds(pasted, "", "A submission of dataset 6 was undone", "the contributor must submit it again")
		}
		if printed := w.CLI("show", undone.Hex(), "--json").Want(0); !json.Valid([]byte(printed.Stdout)) || printed.Stderr == "" {
			t.Errorf("the explanation belongs beside the JSON: %+v", printed)
		}
	})
}

func TestASearchFollowsATransactionThatWasMinedAgain(t *testing.T) {
	t.Parallel()
	w := world.New(t, slowFinality)
	id := w.Submit("tides.csv")
	fork := w.Snapshot()
	payment := w.Pay(id)
	bounty := world.Must(w.Registry.CreateBounty(world.Reward, 3))(t)
	w.Sync()
	creation := creationOf(t, w, bounty)
	s := newSearcher(t, w.Indexer)
	s.finds(creation.Hex(), "", "The creation of bounty 2 is on the chain")
	s.want(s.searchEnds(creation.Hex()), 200, `href="/bounties/2"`)

	var signed string
	w.Do(w.Node.Call(&signed, "eth_getRawTransactionByHash", payment))
	w.ReorgTo(fork)
	w.Do(w.Node.Call(nil, "eth_sendRawTransactionSync", signed))
	w.Sync()
	s.finds(payment.Hex(), "1", "The same transaction was mined again")
	if got := s.searchLeadsTo(payment.Hex()); got != "/datasets/1" {
		t.Errorf("the search leads to %s", got)
	}
	s.finds(creation.Hex(), "", "The creation of bounty 2 was undone by a reorg")
}

func creationOf(t *testing.T, w *world.World, id uint64) common.Hash {
	t.Helper()
	var hex string
	w.Do(w.SQL().Get(&hex, fmt.Sprintf(`SELECT tx_hash FROM events WHERE bounty_id = '%d'`, id)))
	return common.HexToHash(hex)
}

func TestPastedTextIsTakenWhereverAnIdentifierIs(t *testing.T) {
	t.Parallel()
	w := world.NewArc(t, world.SQLite, genchain.Config{})
	id := w.SubmitAndPay("tides.csv")
	w.Mine(genchain.TopUp{Bounty: 1, Amount: world.Reward})
	w.Sync()
	s, paid := newSearcher(t, w.Indexer), w.Dataset(id)
	contributor := "“https://explorer.arc.io/address/" + paid.Contributor.Hex() + "?tab=txs”"
	own := fmt.Sprintf("/datasets/1?chain_id=%d&registry=%s", paid.ChainID, strings.ToLower(paid.Registry.Hex()))
	for _, pasted := range []string{
		"\u202a#1\u202c", "SHA256 (tides.csv) = " + paid.DataSHA256.Hex()[2:], "https://arweave.net/" + *paid.ArweaveTxID + "/a.csv",
		"'" + strings.ToUpper(paid.Payment.TxHash.Hex()) + "',", "https://arcv.example" + own,
	} {
		s.finds(pasted, "1")
		if got := s.searchEnds(pasted); got != own {
			t.Errorf("%q leads to %s", pasted, got)
		}
	}
	s.finds(contributor, "1")
	for pasted, want := range map[string]string{"Bounty 1": "/bounties/1", "arcv.example/findings/2": "/findings/2"} {
		if got := s.searchLeadsTo(pasted); got != want {
			t.Errorf("%q leads to %s", pasted, got)
		}
	}
	s.want("/datasets?bounty_id=%231&contributor="+url.QueryEscape(contributor), 200, `id="dataset-1"`)
	w.CLI("list", "--bounty", "#1", "--contributor", contributor).Want(0, "final")
	download(t, s.origin+"/v1/statement?bounty=%231", 200)

	elsewhere := "https://arcv.example/datasets/1?chain_id=5&registry=" + paid.Registry.Hex()
	s.want(s.searchEnds(elsewhere), 404, "is not in the database")
	w.CLI("show", elsewhere).Want(1, "no dataset has")
	key := strings.Repeat("5ec2e7", 11)[:64]
	for _, command := range []string{"show", "reverify"} {
		if said := w.CLI(command, "https://rpc.example/"+key); said.Code == 0 || strings.Contains(said.Stderr, key) {
			t.Errorf("a URL that lost its flag gives %+v", said)
		}
	}
	s.want(s.searchEnds("0x5c504e…b22060"), 200, "Nothing matches", "is shortened")

	both := paid.Contributor.Hex() + " " + paid.Payment.TxHash.Hex()
	s.want(s.searchEnds(both), 400, "holds 2 identifiers", `value="`+both+`"`)
	w.CLI("show", both).Want(2, "holds 2 identifiers")
	if body := download(t, s.origin+"/v1/datasets?q="+url.QueryEscape(both), 400); !strings.Contains(body, "q: the text holds 2") {
		t.Error(body)
	}
}

func TestAnArweaveIDThatIsALinkIsFoundAsItStands(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{Variant: anvil.Faulty})
	honest := w.Submit("tides.csv")
	w.Sync()
	link := "ar://" + *w.Dataset(honest).ArweaveTxID
	submission := anvil.Submission{BountyID: w.Bounty, DataSHA256: common.Hash{1}, ArweaveTxID: link, Contributor: w.Contributor}
	world.Must(w.Registry.SubmitUnchecked(submission))(t)
	w.Sync()
	newSearcher(t, w.Indexer).finds(link, "1 2")
}
