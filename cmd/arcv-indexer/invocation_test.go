package main

import (
	"slices"
	"testing"
)

func TestOnlyPairsAreJoinedAroundTheirSign(t *testing.T) {
	for _, c := range []struct {
		option anyOption
		text   string
		want   []string
	}{
		{webhookSecretOption, "whsec_QQ== whsec_Qkk=", []string{"whsec_QQ==", "whsec_Qkk="}},
		{webhookSecretOption, "whsec_QQ== , whsec_Qkk=", []string{"whsec_QQ==", "whsec_Qkk="}},
		{abiFieldOption, "amount = value datasetId= entry, reward =price", []string{"amount=value", "datasetId=entry", "reward=price"}},
	} {
		if got := splitLists(c.option.spec(), c.text); !slices.Equal(got, c.want) {
			t.Errorf("%q gives %q, want %q", c.text, got, c.want)
		}
	}
}
