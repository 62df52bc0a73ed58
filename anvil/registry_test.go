package anvil

import (
	"errors"
	"fmt"
	"math/big"
	"strings"
	"testing"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/crypto"
)

func wantRevert(t *testing.T, want string) func(any, error) {
	return func(_ any, err error) {
		t.Helper()
		if revert, ok := errors.AsType[*RevertError](err); !ok || revert.Name != want {
			t.Errorf("got %v, want a revert with %s", err, want)
		}
	}
}

// A submission that is wrong in every way is mended one fault at a time, so each error is seen to
// come before all the later ones.
func TestSubmitDatasetRevertsInTheDocumentedOrder(t *testing.T) {
	node := startTestNode(t, NodeOptions{})
	registry := must(node.Deploy(Reference))
	full, open := must(registry.CreateBounty(big.NewInt(5), 1)), must(registry.CreateBounty(big.NewInt(5), 1))
	taken, fresh := nthSubmission(full, 1), nthSubmission(open, 2)
	must(registry.Submit(taken))

	s := Submission{BountyID: 99, DataSHA256: taken.DataSHA256, ArweaveTxID: "short"}
	wantRevert(t, "AccessControlUnauthorizedAccount")(registry.As(node.Accounts[1]).Submit(s))
	for _, step := range []struct {
		want string
		fix  func()
	}{
		{"UnknownBounty", func() { s.BountyID = full }},
		{"InvalidAddress", func() { s.Contributor = registry.Address }},
		{"InvalidAddress", func() { s.Contributor = fresh.Contributor }},
		{"InvalidPayload", func() { s.ArweaveTxID, s.DataSHA256 = taken.ArweaveTxID, common.Hash{} }},
		{"InvalidPayload", func() { s.DataSHA256 = taken.DataSHA256 }},
		{"DuplicateHash", func() { s.DataSHA256 = fresh.DataSHA256 }},
		{"DuplicateArweaveTxId", func() { s.ArweaveTxID = fresh.ArweaveTxID }},
		{"CapacityExhausted", func() { s.BountyID = open }},
	} {
		wantRevert(t, step.want)(registry.Submit(s))
		step.fix()
	}
	must(registry.Transact(nil, "grantRole", crypto.Keccak256Hash([]byte("BUNDLER_ROLE")), node.Accounts[1]))
	if id := must(registry.As(node.Accounts[1]).Submit(s)); id != 2 {
		t.Errorf("the second dataset has id %d", id)
	}
}

func TestStorageIDsAre43BytesOfBase64URL(t *testing.T) {
	registry := must(startTestNode(t, NodeOptions{}).Deploy(Reference))
	s := nthSubmission(must(registry.CreateBounty(big.NewInt(5), 9)), 1)
	try := func(id string) ([]any, error) {
		return registry.View("submitDataset", bigID(s.BountyID), s.DataSHA256, id, s.Contributor)
	}
	for _, length := range []int{0, 42, 44} {
		wantRevert(t, "InvalidPayload")(try(strings.Repeat("a", length)))
	}
	var accepted []byte
	for b := range 256 {
		if _, err := try(strings.Repeat("a", 42) + string([]byte{byte(b)})); err == nil {
			accepted = append(accepted, byte(b))
		}
	}
	if want := "-0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz"; string(accepted) != want {
		t.Errorf("accepted %q, want %q", accepted, want)
	}
	for n, id := range []string{strings.Repeat("a", 43), strings.Repeat("A", 43)} {
		s := nthSubmission(s.BountyID, n)
		s.ArweaveTxID = id
		must(registry.Submit(s))
	}
}

func TestPaidAndRejectedAreTerminalAndKeepTheirReservations(t *testing.T) {
	node := startTestNode(t, NodeOptions{})
	registry := must(node.Deploy(Reference))
	bounty := must(registry.CreateBounty(big.NewInt(5), 1))
	first, second := nthSubmission(bounty, 1), nthSubmission(bounty, 2)

	rejected := must(registry.Submit(first))
	must(registry.Reject(rejected))
	paid := must(registry.Submit(second))
	must(registry.Pay(paid))

	for _, id := range []uint64{0, rejected, paid, 99} {
		wantRevert(t, "DatasetNotPending")(registry.Pay(id))
		wantRevert(t, "DatasetNotPending")(registry.Reject(id))
		wantRevert(t, "AccessControlUnauthorizedAccount")(registry.As(node.Accounts[1]).Pay(id))
		wantRevert(t, "AccessControlUnauthorizedAccount")(registry.As(node.Accounts[1]).Reject(id))
	}
	wantRevert(t, "CapacityExhausted")(registry.Submit(nthSubmission(bounty, 3)))
	other := must(registry.CreateBounty(big.NewInt(5), 1))
	for _, s := range []Submission{first, second} {
		s.BountyID = other
		wantRevert(t, "DuplicateHash")(registry.Submit(s))
		s.DataSHA256[0]++
		wantRevert(t, "DuplicateArweaveTxId")(registry.Submit(s))
	}
	if got := fmt.Sprint(must(node.Balance(first.Contributor)), must(node.Balance(second.Contributor))); got != "0 5" {
		t.Errorf("the contributors hold %s, want 0 5", got)
	}
}

func TestRefusedPaymentCanBeTriedAgain(t *testing.T) {
	node := startTestNode(t, NodeOptions{})
	registry, recipient := must(node.Deploy(Reference)), must(node.DeployRefusingRecipient())
	s := nthSubmission(must(registry.CreateBounty(big.NewInt(5), 1)), 1)
	s.Contributor = recipient.Address
	id := must(registry.Submit(s))

	wantRevert(t, "TransferFailed")(registry.Pay(id))
	must(recipient.Transact(nil, "accept"))
	must(registry.Pay(id))
	if got := must(node.Balance(recipient.Address)); got.Int64() != 5 {
		t.Errorf("the recipient holds %s", got)
	}
}

func TestBountyMustBeFundedExactly(t *testing.T) {
	registry := must(startTestNode(t, NodeOptions{}).Deploy(Reference))
	for _, c := range [][3]int64{{0, 0, 2}, {0, 5, 0}, {9, 5, 2}, {11, 5, 2}} {
		wantRevert(t, "InvalidBounty")(registry.Transact(big.NewInt(c[0]), "createBounty", big.NewInt(c[1]), big.NewInt(c[2])))
	}
}

func TestFaultyRegistryDoesExactlyWhatItIsTold(t *testing.T) {
	node := startTestNode(t, NodeOptions{})
	registry := must(node.Deploy(Faulty))
	s := nthSubmission(must(registry.CreateBounty(big.NewInt(5), 1)), 1)
	s.ArweaveTxID = "\x00\xff"
	huge := common.MaxHash.Big()

	// Each case gives the record's status, the logs emitted and the value that has reached the contributor.
	for _, c := range []struct {
		want string
		act  func(id uint64) (common.Hash, error)
	}{
		{"1 1 0", func(id uint64) (common.Hash, error) {
			return registry.Mispay(Mispayment{DatasetID: id, Recipient: s.Contributor, Amount: huge, Announce: true})
		}},
		{"2 1 0", func(id uint64) (common.Hash, error) {
			return registry.Mispay(Mispayment{DatasetID: id, Recipient: s.Contributor, Amount: huge, MarkPaid: true, Announce: true})
		}},
		{"1 1 0", func(id uint64) (common.Hash, error) { return registry.AnnounceSubmission(bigID(id), s) }},
		{"2 0 700", func(id uint64) (common.Hash, error) {
			return registry.Mispay(Mispayment{DatasetID: id, Recipient: s.Contributor, Amount: big.NewInt(700), MarkPaid: true, Send: true})
		}},
	} {
		id := must(registry.SubmitUnchecked(s))
		logs := must(node.Receipt(must(c.act(id)))).Logs
		record := must(registry.View("datasets", bigID(id)))
		if got := fmt.Sprint(record[4], len(logs), must(node.Balance(s.Contributor))); got != c.want || record[2] != s.ArweaveTxID {
			t.Errorf("dataset %d: got %s and id %q, want %s", id, got, record[2], c.want)
		}
	}
}

func TestARefundLeavesWhatPendingDatasetsNeed(t *testing.T) {
	node := startTestNode(t, NodeOptions{})
	registry := must(node.Deploy(Reference))
	bounty := must(registry.CreateBounty(big.NewInt(5), 1))
	must(registry.As(node.Accounts[1]).TopUp(bounty, big.NewInt(12)))
	must(registry.Submit(nthSubmission(bounty, 1)))
	must(registry.Submit(nthSubmission(bounty, 2)))

	wantRevert(t, "NotSponsor")(registry.As(node.Accounts[1]).Refund(bounty))
	must(registry.Refund(bounty))
	if got := must(node.Balance(registry.Address)); got.Int64() != 10 {
		t.Errorf("the registry holds %s for two rewards of 5", got)
	}
	wantRevert(t, "BountyClosed")(registry.Submit(nthSubmission(bounty, 3)))
	wantRevert(t, "BountyClosed")(registry.TopUp(bounty, big.NewInt(5)))
}

func TestFaultyRegistryMovesItsOwnFunds(t *testing.T) {
	node := startTestNode(t, NodeOptions{})
	registry := must(node.Deploy(Faulty))
	bounty := must(registry.CreateBounty(big.NewInt(5), 20))
	dataset := must(registry.Submit(nthSubmission(bounty, 1)))
	thief := common.Address{0xbd}

	// Each step gives the logs emitted, the registry's balance and the thief's.
	want := func(want string, hash common.Hash) {
		t.Helper()
		logs := must(node.Receipt(hash)).Logs
		if got := fmt.Sprint(len(logs), must(node.Balance(registry.Address)), must(node.Balance(thief))); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	want("1 90 10", must(registry.Sweep(thief, big.NewInt(10))))
	want("0 70 30", must(registry.SweepSilently(thief, big.NewInt(20))))
	want("2 64 31", must(registry.Perform(nil,
		Action{Act: Pay, ID: dataset},
		Action{Act: Send, Account: thief, Amount: big.NewInt(1)},
		Action{Act: AnnounceRefund, ID: bounty, Account: thief, Amount: big.NewInt(1)},
	)))
	want("0 67 31", must(node.ForceValue(registry.Address, big.NewInt(3))))
	must(0, node.SetBalance(registry.Address, big.NewInt(9)))
	want("0 9 31", must(registry.SetSponsor(bounty, thief)))
	if sponsor := must(registry.View("bounties", bigID(bounty)))[0]; sponsor != thief {
		t.Errorf("the sponsor is %s", sponsor)
	}
}
