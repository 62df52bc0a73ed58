package lineage

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ethereum/go-ethereum/common"
)

const usualFee Fee = 25_000

func TestParseFee(t *testing.T) {
	for written, want := range map[string]string{
		"0": "0%", "0%": "0%", "2.5%": "2.5%", "2.50000 %": "2.5%", "10%": "10%", "0.0001%": "0.0001%", "99.9999%": "99.9999%",
		"": "", "2.5": "", "0.025": "", "2,5%": "", "-1%": "", "100%": "", "0.00001%": "", "1e1%": "", "%": "",
	} {
		fee, err := ParseFee(written)
		if (err != nil) != (want == "") || err == nil && fee.String() != want {
			t.Errorf("%q: got %s, %v", written, fee, err)
		}
	}
}

func FuzzParseFee(f *testing.F) {
	f.Add("2.5%")
	f.Fuzz(func(t *testing.T, written string) {
		fee, _ := ParseFee(written)
		if again, err := ParseFee(fee.String()); err != nil || again != fee || fee >= wholeReward {
			t.Errorf("%q is %s, which reads as %s, %v", written, fee, again, err)
		}
	})
}

func TestWhichPayoutsFitAReward(t *testing.T) {
	for name, test := range map[string]struct {
		reward, announced, received uint64
		fee                         Fee
		want                        bool
	}{
		"in full":                     {1000, 1000, 1000, usualFee, true},
		"net":                         {1000, 975, 975, usualFee, true},
		"gross":                       {1000, 1000, 975, usualFee, true},
		"a fee that is rounded up":    {1001, 975, 975, usualFee, true},
		"one unit too little":         {1000, 974, 974, usualFee, false},
		"a fee that is taken twice":   {1000, 975, 951, usualFee, false},
		"more announced than was due": {1000, 1001, 1000, usualFee, false},
		"no fee allowed":              {1000, 1000, 999, 0, false},
		"a fee that rounds up to all": {1, 0, 0, usualFee, false},
	} {
		payout := Payout{Announced: NewUint256(test.announced), Received: NewUint256(test.received)}
		if got := payout.Fits(NewUint256(test.reward), test.fee); got != test.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestFeeTakenIsTheContractsRateHoweverItRounds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		due, basisPoints, rounding := 1e6+random.Uint64N(1e12), 1+random.Uint64N(5000), 9999*random.Uint64N(2)
		received := due - (due*basisPoints+rounding)/10_000
		if fee, ok := FeeTaken(NewUint256(due), NewUint256(received)); !ok || fee != Fee(100*basisPoints) {
			t.Fatalf("%d of %d is a fee of %s, want %d basis points", received, due, fee, basisPoints)
		}
		received = 1e6 + random.Uint64N(due-1e6+1)
		if fee, ok := FeeTaken(NewUint256(due), NewUint256(received)); ok && !fee.Allows(NewUint256(due), NewUint256(received)) {
			t.Fatalf("%s does not allow %d of %d", fee, received, due)
		}
	}
}

func TestPairPayments(t *testing.T) {
	amounts := func(numbers []uint64) (widened []Uint256) {
		for _, n := range numbers {
			widened = append(widened, NewUint256(n))
		}
		return widened
	}
	for name, test := range map[string][3][]uint64{
		"in another order":                   {{100, 50}, {50, 100}, {100, 50}},
		"one transfer for two":               {{50, 50}, {50}, {50, 0}},
		"an exact transfer is its own":       {{100, 50}, {50}, {0, 50}},
		"more than was announced":            {{50}, {51}, {0}},
		"the contributor also gets the fee":  {{1000}, {25, 975}, {975}},
		"one's net amount is the next's due": {{1000, 975}, {975, 951}, {975, 951}},
	} {
		if got := PairPayments(amounts(test[0]), amounts(test[1])); !slices.Equal(got, amounts(test[2])) {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestATokensSymbolIsOnlyEverATicker(t *testing.T) {
	for symbol, want := range map[string]string{
		"USDC": "USDC", " USDC.e ": "USDC.e", "USD₮0": "USD₮0", "1INCH": "1INCH",
		"": "tokens", "000": "tokens", "=A1": "tokens", "-A": "tokens", "<b>": "tokens", "A\nB": "tokens", `A"B`: "tokens", "A;B": "tokens",
		"\u202eCDSU": "tokens", "A\xff": "tokens", "claim at example.com": "tokens", "ABCDEFGHIJKLMNOPQRSTU": "tokens",
	} {
		if got := Token(common.Address{1}, symbol, new(uint8(2))).Format(NewUint256(150).Big()); got != "1.5 "+want {
			t.Errorf("%q: got %q", symbol, got)
		}
	}
}

func TestWhatRefutesAPaymentWithoutATrace(t *testing.T) {
	paid := soundPayment().payment
	amount, none := paid.Amount.Amount(), Amount{}
	spent := none.Minus(amount)
	inToken := []TokenTransfer{{Transfer{From: paymentRegistry, To: paid.Account, Amount: paid.Amount}, common.Address{7}}}
	minted := []TokenTransfer{{Transfer{To: paid.Account, Amount: paid.Amount}, common.Address{7}}}
	type changes = map[common.Address]Amount
	for name, test := range map[string]struct {
		changes changes
		tokens  []TokenTransfer
		want    Result
	}{
		"nothing is known":            {nil, nil, Skipped},
		"the registry spent it":       {changes{paymentRegistry: spent}, nil, Skipped},
		"neither balance changed":     {changes{paymentRegistry: none, paid.Account: none}, nil, Fail},
		"as much came in as went out": {changes{paymentRegistry: none, paid.Account: amount}, nil, Skipped},
		"a token was paid":            {nil, inToken, Fail},
		"a token came with the coins": {changes{paymentRegistry: spent}, inToken, Skipped},
		"a token was minted":          {nil, minted, Skipped},
	} {
		c := soundPayment()
		c.receipt.Transfers, c.receipt.OtherTokens, c.block.BalanceChanges = nil, test.tokens, test.changes
		if got := JudgePayment(&c.payment, c.report(), paymentRegistry, c.rules.Without(CheckTransfer)); got.Transfer.Result != test.want {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestARefutationStandsUntilAsGoodABasisSaysOtherwise(t *testing.T) {
	refuted := TransferEvidence{Transfer: Outcome{Result: Fail}, Basis: ByBalances}
	for basis, want := range map[TransferBasis]Result{ByReceipt: Fail, ByBalances: Skipped, ByTrace: Skipped} {
		later := TransferEvidence{Transfer: Outcome{Result: Skipped}, Basis: basis}
		if got := later.after(refuted).Transfer.Result; got != want {
			t.Errorf("basis %d: got %s", basis, got)
		}
	}
}
