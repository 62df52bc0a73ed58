package arweave

import (
	"crypto/ed25519"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"strconv"

	"github.com/ethereum/go-ethereum/crypto"
)

// maxItemHeader holds an RSA item's 1,108 fixed bytes and over three times the 4,096 bytes of
// tags that bundlers accept.
const maxItemHeader = 16 << 10

var errShortItem = errors.New("the item's header is cut short")

// scheme is an ANS-104 signature type.
type scheme struct {
	signatureSize, ownerSize uint64
	verify                   func(owner, message, signature []byte) bool
}

var schemes = map[uint16]scheme{
	1: {512, 512, verifyRSA},
	2: {64, 32, verifyEd25519},
	3: {65, 65, verifyEthereum},
	4: {64, 32, verifySolana},
}

func verifyEd25519(owner, message, signature []byte) bool {
	return ed25519.Verify(owner, message, signature)
}

func verifySolana(owner, message, signature []byte) bool {
	return ed25519.Verify(owner, hex.AppendEncode(nil, message), signature)
}

func verifyEthereum(owner, message, signature []byte) bool {
	digest := crypto.Keccak256(fmt.Appendf(nil, "\x19Ethereum Signed Message:\n%d", len(message)), message)
	return crypto.VerifySignature(owner, digest, signature[:64])
}

// item is the header of an ANS-104 data item. Its signature covers the payload itself, so it can
// be checked only once that is hashed.
type item struct {
	kind                                   uint16
	signature, owner, target, anchor, tags []byte
}

func (*item) allows(int64) bool { return true }

// binds follows the bundlers' code, which signs another list than the text of ANS-104 gives.
func (it *item) binds(p *payload) bool {
	message := hashList(
		hashBlob("dataitem"), hashBlob("1"), hashBlob(strconv.Itoa(int(it.kind))), hashBlob(it.owner),
		hashBlob(it.target), hashBlob(it.anchor), hashBlob(it.tags), hashStream(p.Size, p.SHA384),
	)
	return schemes[it.kind].verify(it.owner, message[:], it.signature)
}

// parseItem reads the header of the item with this id from the start of data.
func parseItem(id string, data []byte) (*item, error) {
	short := false
	take := func(n uint64) (field []byte) {
		if n > uint64(len(data)) {
			short = true
			return make([]byte, min(n, 8)) // Zeros let parsing run on to the one check below.
		}
		field, data = data[:n], data[n:]
		return field
	}
	optional := func() []byte {
		if take(1)[0] == 0 {
			return nil
		}
		return take(32)
	}

	it := &item{kind: binary.LittleEndian.Uint16(take(2))}
	scheme, known := schemes[it.kind]
	if !known {
		return nil, fmt.Errorf("the item has signature type %d, which is not supported", it.kind)
	}
	it.signature, it.owner = take(scheme.signatureSize), take(scheme.ownerSize)
	it.target, it.anchor = optional(), optional()
	take(8) // The number of tags is not signed.
	it.tags = take(binary.LittleEndian.Uint64(take(8)))
	switch {
	case short:
		return nil, errShortItem
	case idOf(it.signature) != id:
		return nil, errOtherID
	}
	return it, nil
}
