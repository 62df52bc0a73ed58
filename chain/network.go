package chain

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ethereum/go-ethereum/common"
)

const (
	arcMainnetID = 5042
	arcDevnetID  = 5042001
	arcTestnetID = 5042002

	// arcPublicRate is the calls a second that Arc's public endpoints are reported to sustain.
	arcPublicRate = 2
)

// Network is a chain that is known by name.
type Network struct {
	Name    string
	ChainID uint64
	Genesis common.Hash
	// RPC and Explorer are the public URLs.
	RPC, Explorer string
}

var networks = []Network{
	{
		Name: "arc", ChainID: arcMainnetID,
		Genesis: common.HexToHash("0x09944e07412986bb417fd0006c89ffb71ee523d68ce2017ec2dabc944c42edad"),
		RPC:     "https://rpc.mainnet.arc.io", Explorer: "https://explorer.arc.io",
	},
	{
		Name: "arc-testnet", ChainID: arcTestnetID,
		Genesis: common.HexToHash("0xe20e653af4441e8c6088e172b129d56420139824400477287b46e7101ae2bb1f"),
		RPC:     "https://rpc.testnet.arc.io", Explorer: "https://explorer.testnet.arc.io",
	},
}

// ErrUnknownNetwork means that no Network has the name.
var ErrUnknownNetwork = errors.New("unknown network")

// NetworkByName finds "arc" or "arc-testnet".
func NetworkByName(name string) (Network, error) {
	for _, network := range networks {
		if strings.EqualFold(network.Name, strings.TrimSpace(name)) {
			return network, nil
		}
	}
	// The name is not repeated: it may be a URL with a key, given in the wrong place.
	return Network{}, fmt.Errorf("%w, neither %s nor %s", ErrUnknownNetwork, networks[0].Name, networks[1].Name)
}

// NetworkByID finds the network with this chain ID.
func NetworkByID(chainID uint64) (Network, bool) {
	if i := slices.IndexFunc(networks, func(n Network) bool { return n.ChainID == chainID }); i >= 0 {
		return networks[i], true
	}
	return Network{}, false
}

// IsArc reports whether the chain is one of Arc's, where native transfers leave a log.
func IsArc(chainID uint64) bool {
	return chainID == arcMainnetID || chainID == arcTestnetID || chainID == arcDevnetID
}

func isArcPublicHost(host string) bool {
	host = strings.TrimSuffix(strings.ToLower(host), ".")
	inArcDomain := strings.HasSuffix(host, ".arc.io") || strings.HasSuffix(host, ".arc.network")
	return inArcDomain && strings.HasPrefix(host, "rpc.")
}
