package gateway

import (
	"crypto"
	"crypto/ed25519"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/sha3"
	"crypto/sha512"
	"encoding/base64"
	"fmt"
	"math/big"
	"sync"

	ethcrypto "github.com/ethereum/go-ethereum/crypto"
)

// Signer is a kind of key that signs bundled items. Its value is its ANS-104 signature type.
type Signer uint16

// The signers. Every key comes from a fixed seed, so the same bytes always get the same id.
const (
	RSA Signer = iota + 1
	Ed25519
	Ethereum
	Solana
)

// wallet is a public key and the means to sign with it.
type wallet struct {
	owner []byte
	sign  func(message []byte) []byte
}

var wallets = map[Signer]func() wallet{
	RSA:      sync.OnceValue(func() wallet { return rsaWallet(prime("uploader p", 256, 949), prime("uploader q", 256, 659)) }),
	Ed25519:  sync.OnceValue(func() wallet { return edWallet("%s") }),
	Ethereum: sync.OnceValue(ethereumWallet),
	Solana:   sync.OnceValue(func() wallet { return edWallet("%x") }),
}

// bundler signs the transactions that carry items. Its key has 2048 bits, which signs several
// times faster than Arweave's usual 4096, because a simulation seals thousands of bundles.
var bundler = sync.OnceValue(func() wallet { return rsaWallet(prime("bundler p", 128, 1236), prime("bundler q", 128, 2315)) })

// prime returns the first prime after a number drawn from seed. The distance to it was found
// once, since searching takes seconds.
func prime(seed string, size int, distance int64) *big.Int {
	start := sha3.SumSHAKE256([]byte(seed), size)
	start[0] |= 0xc0
	p := new(big.Int).SetBytes(start)
	return p.Add(p, big.NewInt(distance))
}

func rsaWallet(p, q *big.Int) wallet {
	one := big.NewInt(1)
	totient := new(big.Int).Mul(new(big.Int).Sub(p, one), new(big.Int).Sub(q, one))
	key := &rsa.PrivateKey{
		PublicKey: rsa.PublicKey{N: new(big.Int).Mul(p, q), E: 65537},
		D:         new(big.Int).ModInverse(big.NewInt(65537), totient),
		Primes:    []*big.Int{p, q},
	}
	key.Precompute()
	return wallet{key.N.Bytes(), func(message []byte) []byte {
		digest := sha256.Sum256(message)
		fixedSalt := sha3.NewSHAKE256()
		return must(rsa.SignPSS(fixedSalt, key, crypto.SHA256, digest[:], &rsa.PSSOptions{SaltLength: 32}))
	}}
}

// edWallet signs a message as the format verb spells it: Solana wallets sign its hex text.
func edWallet(verb string) wallet {
	key := ed25519.NewKeyFromSeed(sha3.SumSHAKE256([]byte("ed25519"), ed25519.SeedSize))
	return wallet{key[ed25519.SeedSize:], func(message []byte) []byte {
		return ed25519.Sign(key, fmt.Appendf(nil, verb, message))
	}}
}

func ethereumWallet() wallet {
	key := must(ethcrypto.ToECDSA(sha3.SumSHAKE256([]byte("ethereum"), 32)))
	return wallet{ethcrypto.FromECDSAPub(&key.PublicKey), func(message []byte) []byte {
		personal := fmt.Appendf(nil, "\x19Ethereum Signed Message:\n%d%s", len(message), message)
		signature := must(ethcrypto.Sign(ethcrypto.Keccak256(personal), key))
		signature[64] += 27
		return signature
	}}
}

// deepHash is Arweave's hash of strings, byte slices and nested lists. It shares no code with
// the client, so that each checks the other.
func deepHash(value any) []byte {
	sum := func(data []byte) []byte {
		digest := sha512.Sum384(data)
		return digest[:]
	}
	switch value := value.(type) {
	case string:
		return deepHash([]byte(value))
	case []byte:
		return sum(append(sum(fmt.Appendf(nil, "blob%d", len(value))), sum(value)...))
	case []any:
		digest := sum(fmt.Appendf(nil, "list%d", len(value)))
		for _, element := range value {
			digest = sum(append(digest, deepHash(element)...))
		}
		return digest
	default:
		panic(fmt.Sprintf("gateway: no deep hash for %T", value))
	}
}

var encode = base64.RawURLEncoding.EncodeToString

func idOf(signature []byte) string { return encode(hashOf(signature)) }

func hashOf(parts ...[]byte) []byte {
	h := sha256.New()
	for _, part := range parts {
		h.Write(part)
	}
	return h.Sum(nil)
}

// must is for calls on fixed keys and in-memory data, which fail only through a bug here.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
