package proxy

import (
	"encoding/json"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
)

// MethodCertificate is Arc's method for a block's certificate.
const MethodCertificate = "arc_getCertificate"

var noCertificate = Refusal(-32004, "Certificate not found")

// Height is the block that a call for a certificate is about.
func (c Call) Height() (height uint64) {
	_ = json.Unmarshal(c.param(0), &height) // anything but a number is 0, which has no certificate
	return height
}

// SignBlocks serves certificates for whatever blocks the node has, signed by the validators that it gives for each height.
// So it gives anvil validators, or lets keys that should not sign do so.
func SignBlocks(signers func(height uint64) []genchain.Validator) Fault {
	return Rewrite(MethodCertificate, func(c Call, _ Next) Answer {
		height := c.Height()
		header := objectOf(c.ask("eth_getBlockByNumber", hexutil.Uint64(height), false))
		var hash common.Hash
		if height == 0 || json.Unmarshal(header["hash"], &hash) != nil {
			return noCertificate
		}
		return Answer{Result: genchain.Certificate(height, hash, signers(height))}
	})
}

// SignBlocksAs is SignBlocks with a set that never changes.
func SignBlocksAs(signers ...genchain.Validator) Fault {
	return SignBlocks(func(uint64) []genchain.Validator { return signers })
}

// PruneCertificates has none from before block first.
func PruneCertificates(first uint64) Fault {
	return Respond(noCertificate).When(func(c Call) bool { return c.Height() < first }).On(MethodCertificate)
}

// LimitCertificates refuses every certificate as Arc's public gateway refuses a rate: with the code of an unreachable upstream.
func LimitCertificates() Fault {
	return Respond(Refusal(-32005, "rate limit exceeded")).On(MethodCertificate)
}
