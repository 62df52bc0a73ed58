// Command generate compiles the contracts and writes what is derived from them: the reference ABI,
// Go bindings for it, Multicall3 and BlockHashes, and the harness's bytecode.
// With -check it writes nothing and fails on a stale file.
package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/ethereum/go-ethereum/accounts/abi/abigen"

	"github.com/arcv-indexer/arcv-indexer/anvil/tools"
)

const (
	reference   = "Registry"
	multicall   = "Multicall3"
	blockHashes = "BlockHashes"

	proxySource = "@openzeppelin/contracts/proxy/ERC1967/ERC1967Proxy.sol"

	// selfdestructWarning is solc's code for the deprecation of what ForcedValue exists to do.
	selfdestructWarning = "5159"
)

// compiled is one contract in solc's output, and the content of a file in anvil/compiled.
type compiled struct {
	ABI json.RawMessage `json:"abi"`
	EVM struct {
		Bytecode struct {
			Object string `json:"object"`
		} `json:"bytecode"`
	} `json:"evm"`
}

func main() {
	check := flag.Bool("check", false, "fail if a generated file is stale, and write nothing")
	flag.Parse()
	log.SetFlags(0)
	if err := generate(*check); err != nil {
		log.Fatal(err)
	}
}

func generate(check bool) error {
	root, err := tools.Root()
	if err != nil {
		return err
	}
	if err := os.Chdir(root); err != nil {
		return err
	}
	contracts, err := compile()
	if err != nil {
		return err
	}
	files, err := derive(contracts)
	if err != nil {
		return err
	}
	for path, content := range files {
		if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, content) {
			continue
		}
		if check {
			return fmt.Errorf("%s is stale: run make generate and commit the result", path)
		}
		if err := os.WriteFile(path, content, 0o644); err != nil {
			return err
		}
	}
	return nil
}

// derive returns the generated files by path.
func derive(contracts map[string]compiled) (map[string][]byte, error) {
	abi, err := json.MarshalIndent(contracts[reference].ABI, "", "  ")
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{"contracts/abi/Registry.json": append(abi, '\n')}
	for _, name := range []string{reference, multicall, blockHashes} {
		// The binary needs only the bytecode that it sends to nodes.
		var bytecode string
		if name == blockHashes {
			bytecode = contracts[name].EVM.Bytecode.Object
		}
		code, err := abigen.BindV2([]string{name}, []string{string(contracts[name].ABI)}, []string{bytecode}, "bindings", nil, nil)
		if err != nil {
			return nil, fmt.Errorf("abigen for %s: %w", name, err)
		}
		files["bindings/"+strings.ToLower(name)+".gen.go"] = []byte(code)
	}
	delete(contracts, blockHashes)
	for name, contract := range contracts {
		artifact, err := json.Marshal(contract)
		if err != nil {
			return nil, err
		}
		files["anvil/compiled/"+name+".json"] = append(artifact, '\n')
	}
	return files, nil
}

// compile returns our deployable contracts by name.
func compile() (map[string]compiled, error) {
	request, err := compilerInput()
	if err != nil {
		return nil, err
	}
	output, err := runSolc(request)
	if err != nil {
		return nil, fmt.Errorf("solc: %w", err)
	}
	var reply struct {
		Errors    []struct{ Severity, ErrorCode, FormattedMessage string }
		Contracts map[string]map[string]compiled
	}
	// The JavaScript build of solc prints a notice before its JSON.
	if err := json.Unmarshal(output[max(0, bytes.IndexByte(output, '{')):], &reply); err != nil {
		return nil, fmt.Errorf("solc's output: %w", err)
	}
	for _, problem := range reply.Errors {
		if problem.Severity == "error" {
			return nil, fmt.Errorf("solc: %s", problem.FormattedMessage)
		}
		if problem.ErrorCode != selfdestructWarning {
			log.Print(problem.FormattedMessage)
		}
	}
	contracts := map[string]compiled{}
	for _, file := range reply.Contracts {
		for name, contract := range file {
			if contract.EVM.Bytecode.Object != "" {
				contracts[name] = contract
			}
		}
	}
	return contracts, nil
}

// runSolc collects the output in a file, because solc's script can exit before a pipe has drained.
func runSolc(request []byte) ([]byte, error) {
	solc, err := tools.Solc("--standard-json")
	if err != nil {
		return nil, err
	}
	output, err := os.CreateTemp("", "solc-*.json")
	if err != nil {
		return nil, err
	}
	defer os.Remove(output.Name())
	defer output.Close()
	solc.Stdin, solc.Stdout, solc.Stderr = bytes.NewReader(request), output, os.Stderr
	if err := solc.Run(); err != nil {
		return nil, err
	}
	return os.ReadFile(output.Name())
}

func compilerInput() ([]byte, error) {
	paths, err := filepath.Glob("contracts/harness/*.sol")
	if err != nil {
		return nil, err
	}
	sources, selection := map[string]any{}, map[string]any{}
	for _, path := range append(paths, "contracts/"+reference+".sol", "contracts/"+blockHashes+".sol") {
		source, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		sources[path] = map[string]string{"content": string(source)}
		selection[path] = map[string][]string{"*": {"abi", "evm.bytecode.object"}}
	}
	// Upgrades.sol imports OpenZeppelin's proxy, which the tests deploy as it is.
	selection[proxySource] = map[string][]string{"*": {"abi", "evm.bytecode.object"}}
	return json.Marshal(map[string]any{
		"language": "Solidity",
		"sources":  sources,
		"settings": map[string]any{
			"evmVersion": "cancun",
			"optimizer":  map[string]any{"enabled": true},
			// With no metadata hash, editing a comment changes no bytecode.
			"metadata":        map[string]any{"appendCBOR": false},
			"outputSelection": selection,
		},
	})
}
