// Package operator lets people without database access act on a ledger, through calls signed under EIP-712.
//
// However often, from wherever and under whichever of its operator's keys a call is delivered,
// it has one effect, one debit and one answer for as long as its receipt is kept.
// No call can make a settlement final.
package operator

import (
	"crypto/ecdsa"
	"crypto/rand"
	"errors"
	"math/big"
	"slices"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"
	"github.com/ethereum/go-ethereum/common/math"
	"github.com/ethereum/go-ethereum/crypto"
	"github.com/ethereum/go-ethereum/signer/core/apitypes"
)

// MaxCall bounds a call's body. The largest holds an acknowledgement's reason, of which 2,000 bytes are kept.
const MaxCall = 32 << 10

// Call is one signing of an action, as it is posted.
type Call struct {
	Action string `json:"action"`
	// Params is JSON text, so that what is signed is what is read.
	Params string `json:"params"`
	// CallID is the same for every retry, or zero.
	CallID common.Hash `json:"call_id,omitzero"`
	// Nonce is new for each signing.
	Nonce     common.Hash   `json:"nonce"`
	IssuedAt  uint64        `json:"issued_at"`
	Signature hexutil.Bytes `json:"signature"`
}

// Domain is the deployment that a signature is good for.
type Domain struct {
	ChainID  uint64
	Registry common.Address
}

var callTypes = apitypes.Types{
	"EIP712Domain": {
		{Name: "name", Type: "string"}, {Name: "version", Type: "string"},
		{Name: "chainId", Type: "uint256"}, {Name: "verifyingContract", Type: "address"},
	},
	"OperatorCall": {
		{Name: "action", Type: "string"}, {Name: "params", Type: "string"},
		{Name: "callId", Type: "bytes32"}, {Name: "nonce", Type: "bytes32"}, {Name: "issuedAt", Type: "uint64"},
	},
}

func (c *Call) digest(domain Domain) ([]byte, error) {
	digest, _, err := apitypes.TypedDataAndHash(apitypes.TypedData{
		Types: callTypes, PrimaryType: "OperatorCall",
		Domain: apitypes.TypedDataDomain{
			Name: "arcv-indexer", Version: "1", VerifyingContract: domain.Registry.Hex(),
			ChainId: (*math.HexOrDecimal256)(new(big.Int).SetUint64(domain.ChainID)),
		},
		Message: apitypes.TypedDataMessage{
			"action": c.Action, "params": c.Params, "callId": c.CallID[:], "nonce": c.Nonce[:],
			"issuedAt": new(big.Int).SetUint64(c.IssuedAt),
		},
	})
	return digest, err
}

// recoveryOffset is what wallets add to a signature's last byte.
const recoveryOffset = 27

// RandomID makes a call id or a nonce.
func RandomID() (id common.Hash) {
	// It never fails.
	_, _ = rand.Read(id[:])
	return id
}

// Signed is the call with a new nonce and a signature.
func (c Call) Signed(domain Domain, key *ecdsa.PrivateKey, at time.Time) (Call, error) {
	c.Nonce, c.IssuedAt = RandomID(), uint64(at.Unix())
	digest, err := c.digest(domain)
	if err == nil {
		c.Signature, err = crypto.Sign(digest, key)
	}
	if err == nil {
		c.Signature[crypto.RecoveryIDOffset] += recoveryOffset
	}
	return c, err
}

// signer refuses the high-s twin that anyone can make of a signature.
func (c *Call) signer(domain Domain) (common.Address, error) {
	if len(c.Signature) != crypto.SignatureLength {
		return common.Address{}, errors.New("the signature is not 65 bytes: r, s and v")
	}
	signature := slices.Clone(c.Signature)
	r, s, v := new(big.Int).SetBytes(signature[:32]), new(big.Int).SetBytes(signature[32:64]), &signature[crypto.RecoveryIDOffset]
	if *v >= recoveryOffset {
		*v -= recoveryOffset
	}
	if !crypto.ValidateSignatureValues(*v, r, s, true) {
		return common.Address{}, errors.New("the signature is not canonical: s must be low, and v 27 or 28")
	}
	digest, err := c.digest(domain)
	if err != nil {
		return common.Address{}, err
	}
	key, err := crypto.SigToPub(digest, signature)
	if err != nil {
		return common.Address{}, errors.New("the signature belongs to no key")
	}
	return crypto.PubkeyToAddress(*key), nil
}
