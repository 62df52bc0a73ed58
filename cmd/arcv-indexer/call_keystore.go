package main

import (
	"crypto/ecdsa"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/ethereum/go-ethereum/accounts/keystore"
	"golang.org/x/term"

	"github.com/arcv-indexer/arcv-indexer/text"
)

const (
	// passwordVariable has no flag, since a command line is open to every user of the machine.
	passwordVariable = "ARCV_KEYSTORE_PASSWORD"
	// maxKeyFile is a thousand times a real keystore, and stops a wrong path from being read whole.
	maxKeyFile = 1 << 20
)

var (
	keystoreOption = &option[string]{optionSpec{
		name: "keystore", placeholder: "FILE", isPath: true,
		usage: "the signing key's encrypted keystore FILE, as cast or geth writes it",
	}, parseKeyPath}
	passwordFileOption = &option[string]{optionSpec{
		name: "password-file", placeholder: "FILE", isPath: true,
		usage: "a FILE whose first line is the keystore's password",
	}, parseKeyPath}
)

func parseKeyPath(path string) (string, error) {
	if _, err := os.Stat(path); err != nil {
		// What was given instead may be the key or its password.
		return "", errors.New("there is no such file: check the path")
	}
	return path, nil
}

func readKeyFile(path string) ([]byte, error) {
	content, err := readSmallFile(path, maxKeyFile)
	if err != nil {
		return nil, err
	}
	return text.Decode(content)
}

func (inv *invocation) unlockKeystore() (*ecdsa.PrivateKey, error) {
	path, err := keystoreOption.required(inv)
	if err != nil {
		return nil, err
	}
	content, err := readKeyFile(path)
	if err != nil {
		return nil, usagef("--keystore: %w", err)
	}
	password, err := inv.keystorePassword()
	if err != nil {
		return nil, err
	}
	key, err := decryptKeystore(content, password)
	if errors.Is(err, keystore.ErrDecrypt) {
		return nil, usagef("the password does not open %s: check it", path)
	} else if err != nil {
		return nil, usagef("%s is not a keystore file: make one with `cast wallet new` or `cast wallet import`", path)
	}
	return key.PrivateKey, nil
}

// decryptKeystore turns into an error the library's panic at a file that lacks a parameter.
func decryptKeystore(content []byte, password string) (key *keystore.Key, err error) {
	defer func() {
		if recover() != nil {
			err = errors.New("malformed keystore")
		}
	}()
	return keystore.DecryptKey(content, password)
}

func (inv *invocation) keystorePassword() (string, error) {
	if path := passwordFileOption.given(inv); path != nil {
		content, err := readKeyFile(*path)
		if err != nil {
			return "", usagef("--password-file: %w", err)
		}
		line, _, _ := strings.Cut(string(content), "\n")
		return strings.TrimSuffix(line, "\r"), nil
	}
	if password, set := os.LookupEnv(passwordVariable); set {
		return password, nil
	}
	terminal := int(os.Stdin.Fd())
	state, err := term.GetState(terminal)
	if err != nil {
		return "", usagef("there is no terminal to ask for the keystore's password: give --password-file, or set %s", passwordVariable)
	}
	fmt.Fprint(inv.stderr, "Keystore password: ")
	defer fmt.Fprintln(inv.stderr)
	var password []byte
	typed := make(chan error, 1)
	go func() {
		var err error
		password, err = term.ReadPassword(terminal)
		typed <- err
	}()
	select {
	case err := <-typed:
		return string(password), err
	case <-inv.ctx.Done():
		// Ctrl-C must not leave the terminal without its echo.
		return "", errors.Join(inv.ctx.Err(), term.Restore(terminal, state))
	}
}
