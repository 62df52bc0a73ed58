package advice

import (
	"errors"
	"fmt"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/verifier/arweave"
)

var chainRules = []rule{
	when(chain.ErrNoEndpoint, "give --rpc URL, or --network arc"),
	when(chain.ErrBadRate, "give --rpc-rate in calls a second, such as 2"),
	when(chain.ErrBadTimeout, "give --rpc-timeout a positive time, such as 30s"),
	when(chain.ErrUnknownNetwork, "correct --network, or give --rpc for any other chain"),
	whenType(func(err *chain.URLError) string { return fmt.Sprintf("correct --rpc number %d", err.Position) }),

	when(chain.ErrUnconfirmed, "if this lasts, use another --rpc"),
	when(chain.ErrNotAToken, "check --token, which `arcv-indexer doctor --token none` can find for you"),
	when(chain.ErrCountReverts, "check --registry, or give the contract's own ABI with --abi"),

	whenCall(chain.ErrUnreachable, "check --rpc and that the node is running"),
	whenCall(chain.ErrTimeout, "check the node, or raise --rpc-timeout"),
	whenCall(chain.ErrDenied, "check the key in --rpc"),
	whenCall(chain.ErrRateLimited, "lower --rpc-rate, or add another --rpc"),
	whenCall(chain.ErrHistoryUnavailable, "add an --rpc that keeps full history"),
	whenCall(chain.ErrNoMethod, "add an --rpc that offers this method"),
	whenCall(chain.ErrNoTag, "use --finality confirmations:N, or another --rpc"),
	whenCall(chain.ErrTooManyLogs, "add an --rpc with higher limits"),
	whenCall(chain.ErrOtherChain, "point every --rpc at the same chain"),

	when(arweave.ErrNoGateway, "give one with --gateway"),
	when(arweave.ErrBadRate, "correct --gateway-rate, or leave it out to adapt"),
	when(arweave.ErrBadMaxSize, "give --max-artifact-size a positive size"),
	when(arweave.ErrBadStall, "give --stall-timeout a positive duration"),
	whenType(func(err *arweave.URLError) string {
		return fmt.Sprintf("write --gateway number %d like https://arweave.net", err.Position)
	}),
}

// whenCall advises on an endpoint's own failure. Other errors that wrap the same target have other causes.
func whenCall(target error, step string) rule {
	return whenType(func(err *chain.CallError) string {
		if errors.Is(err, target) {
			return step
		}
		return ""
	})
}
