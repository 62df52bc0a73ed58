package arweave

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
)

var errOtherID = errors.New("the signature belongs to another id")

// transaction is what a valid layer-1 signature says about the data.
type transaction struct {
	size     int64
	dataRoot []byte
}

func (tx *transaction) allows(size int64) bool { return size == tx.size }

func (tx *transaction) binds(p *payload) bool {
	cutOtherwise := p.OtherRoot != nil && bytes.Equal(p.OtherRoot, tx.dataRoot)
	return p.Size == tx.size && (bytes.Equal(p.DataRoot, tx.dataRoot) || cutOtherwise)
}

// base64URL is how a transaction's JSON spells bytes.
type base64URL []byte

func (b *base64URL) UnmarshalText(text []byte) (err error) {
	*b, err = base64.RawURLEncoding.AppendDecode(nil, text)
	return err
}

// parseTransaction accepts only a header of format 2 that an RSA wallet signed under this id.
// Format 1 does not sign where its fields end, and secp256k1 wallets do not sign their own key,
// so a gateway could alter either.
func parseTransaction(id string, text []byte) (*transaction, error) {
	var header struct {
		Format                         int
		Owner, Target, Signature       base64URL
		Quantity, Reward, Denomination string
		Tags                           []struct{ Name, Value base64URL }
		Anchor                         base64URL `json:"last_tx"`
		DataSize                       int64     `json:"data_size,string"`
		DataRoot                       base64URL `json:"data_root"`
	}
	if err := json.Unmarshal(text, &header); err != nil {
		return nil, fmt.Errorf("read the transaction: %w", err)
	}
	if header.Format != 2 {
		return nil, fmt.Errorf("the transaction has format %d, not 2", header.Format)
	}
	if idOf(header.Signature) != id {
		return nil, errOtherID
	}
	tags := make([]deepHash, len(header.Tags))
	for i, tag := range header.Tags {
		tags[i] = hashList(hashBlob(tag.Name), hashBlob(tag.Value))
	}
	var fields []deepHash
	if header.Denomination != "" && header.Denomination != "0" {
		fields = append(fields, hashBlob(header.Denomination))
	}
	message := hashList(append(fields,
		hashBlob("2"), hashBlob(header.Owner), hashBlob(header.Target), hashBlob(header.Quantity), hashBlob(header.Reward),
		hashBlob(header.Anchor), hashList(tags...), hashBlob(strconv.FormatInt(header.DataSize, 10)), hashBlob(header.DataRoot),
	)...)
	if !verifyRSA(header.Owner, message[:], header.Signature) {
		return nil, errors.New("the transaction's signature is not valid")
	}
	return &transaction{header.DataSize, header.DataRoot}, nil
}
