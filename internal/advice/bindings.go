package advice

import (
	"fmt"
	"strings"

	"github.com/arcv-indexer/arcv-indexer/bindings"
)

var bindingsRules = []rule{
	whenType(nameEntry),
	whenType(nameField),
	whenType(nameReward),
	whenType(func(err *bindings.AmbiguityError) string {
		return fmt.Sprintf("give ABI %d as --abi FILE@BLOCK, with the block of the upgrade to it, which `arcv-indexer doctor` looks for",
			err.Newer)
	}),
	whenType(correctABI),
	whenType(func(*bindings.StatusError) string {
		return "give the contract's statuses in order with --status-enum, as doctor suggests"
	}),
	when(bindings.ErrBadABI, "check --abi"),
}

func nameEntry(err *bindings.EntryError) string {
	switch err.Problem {
	case bindings.EntryOverloaded:
		return fmt.Sprintf("choose with --abi-field %s=SELECTOR", err.Role)
	case bindings.EntryUnsuitable:
		return fmt.Sprintf("name another with --abi-field %s=NAME", err.Role)
	default:
		return fmt.Sprintf("name the one that does its job with --abi-field %s=NAME, "+
			"or if --abi is a proxy's give its implementation's", err.Role)
	}
}

func nameField(err *bindings.FieldError) string {
	return fmt.Sprintf("give its name or position with --abi-field %s.%s=…", err.Role, err.Field)
}

func nameReward(err *bindings.RewardError) string {
	lines := []string{
		"name the reward of one dataset with --abi-field reward=NAME, or say that there is none with --abi-field reward=none. " +
			"The candidates are:",
	}
	for _, mappings := range err.Candidates {
		lines = append(lines, "  --abi-field "+strings.Join(mappings, " --abi-field "))
	}
	return strings.Join(lines, "\n")
}

func correctABI(err *bindings.DecodeError) string {
	if err.BuiltIn {
		return "give the deployed contract's own ABI with --abi"
	}
	return "check --abi and --abi-field against the deployed contract, and if it was upgraded repeat --abi for each version, oldest first"
}
