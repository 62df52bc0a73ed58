package journal

import "testing"

func TestAUnitThatIsMoreThanLettersIsQuoted(t *testing.T) {
	for unit, want := range map[string]string{"USDC": "USDC", "coins": "coins", "USDC.e": `"USDC.e"`, "1INCH": `"1INCH"`} {
		if got := commodity(unit); got != want {
			t.Errorf("%s is written %s, want %s", unit, got, want)
		}
	}
}
