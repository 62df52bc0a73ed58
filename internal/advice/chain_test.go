package advice

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/verifier/arweave"
)

// wantOnlyAdviceToName checks that the advice names a flag, and that the library's own error names none.
func wantOnlyAdviceToName(t *testing.T, err error, flag string) {
	t.Helper()
	if err == nil || strings.Contains(err.Error(), "--") {
		t.Fatalf("got %v, want an error that names no flag", err)
	}
	if advised := Add(err).Error(); !strings.Contains(advised, flag) {
		t.Errorf("%q does not name %s", advised, flag)
	}
}

func TestRPCSettingsGetTheirFlag(t *testing.T) {
	const url = "http://127.0.0.1:1"
	for flag, config := range map[string]chain.Config{
		"--rpc URL":      {},
		"--rpc number 2": {URLs: []string{url, "localhost:8545"}},
		"--rpc-rate":     {URLs: []string{url}, Rate: -1},
		"--rpc-timeout":  {URLs: []string{url}, Timeout: -1},
	} {
		_, err := chain.Dial(t.Context(), config)
		wantOnlyAdviceToName(t, err, flag)
	}
	_, err := chain.NetworkByName("arcs")
	wantOnlyAdviceToName(t, err, "--network")
}

func TestGatewaySettingsGetTheirFlag(t *testing.T) {
	gateways := []string{"https://a.test"}
	for flag, config := range map[string]arweave.Config{
		"with --gateway":      {},
		"--gateway number 2":  {Gateways: []string{"https://a.test", "b.test"}},
		"--gateway-rate":      {Gateways: gateways, Rate: math.NaN()},
		"--max-artifact-size": {Gateways: gateways, MaxSize: -1},
		"--stall-timeout":     {Gateways: gateways, Stall: -1},
	} {
		_, err := arweave.New(config)
		wantOnlyAdviceToName(t, err, flag)
	}
}

func TestEndpointFailuresGetTheirStep(t *testing.T) {
	for step, fault := range map[string]proxy.Fault{
		"check --rpc":        proxy.ServerError(),
		"--rpc-timeout":      proxy.Hang(),
		"--rpc-rate":         proxy.TooManyRequests(),
		"--finality":         proxy.LackTag("safe"),
		"offers this method": proxy.LackMethods("eth_getBlockByNumber"),
		"keeps full history": proxy.Respond(proxy.Refusal(4444, "gone")),
	} {
		synctest.Test(t, func(t *testing.T) {
			node := proxy.New(genchain.New(genchain.Config{}))
			defer node.Close()
			client, err := chain.Dial(t.Context(), chain.Config{URLs: []string{"http://node.test"}, Transport: node})
			if err != nil {
				t.Fatal(err)
			}
			defer client.Close()
			node.Add(fault)
			_, err = client.Tagged(t.Context(), "safe")
			wantOnlyAdviceToName(t, err, step)
		})
	}
}

func TestAnotherChainThanAskedForIsNotBlamedOnTheEndpoints(t *testing.T) {
	err := fmt.Errorf("the node is %w", chain.ErrOtherChain)
	if advised := Add(err).Error(); strings.Contains(advised, "every --rpc") {
		t.Errorf("got %q", advised)
	}
}
