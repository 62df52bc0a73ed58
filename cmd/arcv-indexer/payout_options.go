package main

import (
	"fmt"
	"strings"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// How the registry pays.
var (
	tokenOption = &option[common.Address]{optionSpec{
		name: "token", placeholder: "ADDRESS",
		usage:        "the ADDRESS of the ERC-20 token that the registry pays in, or none for the chain's own coin",
		shownDefault: "the stored one, else none",
	}, parseToken}
	maxFeeOption = &option[lineage.Fee]{optionSpec{
		name: "max-fee", placeholder: "PERCENT",
		usage:        "the PERCENT of a reward that the registry may withhold at most, such as 2.5%",
		shownDefault: "the stored one, else 0",
	}, lineage.ParseFee}

	payoutOptions = []anyOption{tokenOption, maxFeeOption}
)

// parseToken gives the zero address for the chain's own coin.
func parseToken(text string) (common.Address, error) {
	if strings.EqualFold(text, "none") {
		return common.Address{}, nil
	}
	token, err := lineage.FindAddress(text)
	if err != nil {
		return token, fmt.Errorf("%w, or none", err)
	}
	return token, nil
}
