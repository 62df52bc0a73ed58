package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/crypto"

	"github.com/arcv-indexer/arcv-indexer/internal/operator"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/text"
)

// Where a call goes, and under which id.
var (
	apiOption = &option[string]{optionSpec{
		name: "api", placeholder: "URL",
		usage:        "the URL at which run or serve listens",
		shownDefault: "http://" + defaultListen,
	}, urlParser("http", "https")}
	callIDOption = &option[common.Hash]{optionSpec{
		name: "call-id", placeholder: "ID",
		usage:        "the call's ID, the same for every retry: 32 bytes in hex, or any text",
		shownDefault: "a new one",
	}, parseCallID}
)

func parseCallID(text string) (common.Hash, error) {
	id, err := lineage.ParseHash(text)
	if err != nil && text != "" {
		return crypto.Keccak256Hash([]byte(text)), nil
	}
	if id == (common.Hash{}) {
		return id, errors.New("an empty or zero id would make each retry a new call: give another, or leave it out")
	}
	return id, nil
}

func init() {
	from := &option[uint64]{optionSpec{
		name: "from", placeholder: "N",
		usage:        "the first block, N",
		shownDefault: "the first indexed",
	}, parseNumber}
	to := &option[uint64]{optionSpec{name: "to", placeholder: "N", usage: "the last block to read again or to keep, N"}, parseNumber}
	rescanParams := func(inv *invocation) (any, error) {
		return operator.Rescan{FromBlock: from.given(inv), ToBlock: to.given(inv)}, nil
	}
	rewindParams := func(inv *invocation) (any, error) {
		block, err := to.required(inv)
		return operator.Rewind{ToBlock: &block}, err
	}
	register(&command{
		name: "call", group: groupOperate, summary: "ask a running server to act, by a signed call that is safe to repeat",
		subcommands: []*command{
			callCommand("reverify ID", "check a dataset again", "42", nil, reverifyParams),
			callCommand("rescan", "read a range of blocks again", "--from 1200000 --to 1250000", []anyOption{from, to}, rescanParams),
			callCommand("acknowledge FINDING", "record a decision on a finding", `3 --reason "the sponsor has been told"`,
				[]anyOption{reasonOption, waiveOption}, acknowledgeParams),
			callCommand("rewind", "accept another chain after a finality violation", "--to 1199990", []anyOption{to}, rewindParams),
		},
	})
}

func reverifyParams(inv *invocation) (any, error) {
	id, err := inv.datasetID()
	return operator.Reverify{DatasetID: &id}, err
}

func acknowledgeParams(inv *invocation) (any, error) {
	id, err := lineage.FindValue(inv.arguments[0], lineage.FindingNumber, parseNumber)
	if err != nil {
		return nil, usagef("%w; /v1/findings lists the ids", err)
	}
	note, err := reasonOption.required(inv)
	return operator.Acknowledge{FindingID: id, Reason: note, Waive: waiveOption.value(inv)}, err
}

// callCommand makes the subcommand for one action. usage is its name and arguments.
func callCommand(usage, summary, example string, own []anyOption, params func(*invocation) (any, error)) *command {
	words := strings.Fields(usage)
	return &command{
		name: words[0], summary: summary, arguments: words[1:],
		about: "The keystore's password comes from --password-file, " + passwordVariable + " or a prompt. " +
			"If no answer comes, repeat the command with the same --call-id.",
		examples: []string{"call " + words[0] + " " + example + " --keystore on-call.json " + exampleDeployment},
		options: options(own, []anyOption{
			keystoreOption, passwordFileOption, apiOption, apiTokenOption, callIDOption, registryOption, chainIDOption, networkOption,
		}),
		run: func(inv *invocation) error {
			given, err := params(inv)
			if err != nil {
				return err
			}
			encoded, err := json.Marshal(given)
			if err != nil {
				return err
			}
			call := operator.Call{Action: words[0], Params: string(encoded), CallID: operator.RandomID()}
			callIDOption.into(inv, &call.CallID)
			return inv.sendCall(call)
		},
	}
}

func (inv *invocation) sendCall(call operator.Call) error {
	config, err := inv.config()
	if err != nil {
		return err
	}
	// A server that named the deployment itself could have a call signed for another.
	if config.ChainID == nil || registryOption.given(inv) == nil {
		return usagef("a call is signed for one deployment: give --registry, and --chain-id or --network")
	}
	client := operator.Client{
		URL: "http://" + defaultListen, Token: apiTokenOption.value(inv),
		Domain:   operator.Domain{ChainID: *config.ChainID, Registry: config.Registry},
		Retrying: func(err error, in time.Duration) { inv.logger.Warn("no answer; trying again", "error", err, "in", in) },
	}
	apiOption.into(inv, &client.URL)
	if client.Key, err = inv.unlockKeystore(); err != nil {
		return err
	}
	inv.logger.Info("calling", "call_id", call.CallID)
	done, err := client.Send(inv.ctx, call)
	if refusal, ok := errors.AsType[*operator.Refusal](err); ok {
		return fmt.Errorf("the call was refused with %d %w", refusal.Status, refusal)
	} else if err != nil {
		return fmt.Errorf("%w: the call may have taken effect; check --api, and repeat it with --call-id %s", err, call.CallID)
	}
	const shown = 500
	return inv.say(done, "Accepted at %s: %s %s", done.DecidedAt.Format(time.RFC3339),
		call.Action, text.Printable(string(done.Result), shown))
}
