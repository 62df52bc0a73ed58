package bindings_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/crypto"
	"golang.org/x/text/encoding/unicode"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/bindings"
)

func TestReadABIGivesOneResultForEveryWrapping(t *testing.T) {
	bare := string(must(os.ReadFile("../contracts/abi/Registry.json")))
	quoted := must(json.Marshal(bare))
	standard := fmt.Sprintf(`{"contracts":{"I.sol":{"IRegistry":{"abi":%s},"Lib":{"abi":[]}},`+
		`"R.sol":{"Registry":{"abi":%s}},"T.sol":{"Token":{"abi":%s}}}}`,
		declare(paid), bare, declare("event Transfer: address to"))
	want := anvil.Reference.ABI()
	for name, file := range map[string]string{
		"bare":             bare,
		"Foundry":          `{"abi":` + bare + `,"bytecode":{"object":"0x60"},"id":3}`,
		"Hardhat":          `{"_format":"hh-sol-artifact-1","abi":` + bare + `,"bytecode":"0x60"}`,
		"solc metadata":    `{"language":"Solidity","output":{"abi":` + bare + `}}`,
		"getabi":           fmt.Sprintf(`{"status":"1","message":"OK","result":%s}`, quoted),
		"getsourcecode":    fmt.Sprintf(`{"status":"1","result":[{"SourceCode":"","ABI":%s}]}`, quoted),
		"standard JSON":    ">>> Cannot retry compilation with SMT\n" + standard,
		"build info":       `{"input":{},"output":` + standard + `}`,
		"combined JSON":    `{"contracts":{"a/Registry.sol:Registry":{"abi":` + bare + `,"bin":"60"}},"version":"0.8.24"}`,
		"combined, quoted": fmt.Sprintf(`{"contracts":{"Registry.sol:Registry":{"abi":%s}}}`, quoted),
		"quoted":           string(quoted),
		"BOM and CRLF":     "\ufeff \r\n" + strings.ReplaceAll(bare, "\n", "\r\n"),
		"UTF-16LE":         must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(bare)),
		"UTF-16BE":         must(unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(bare)),
	} {
		if got, err := bindings.ReadABI([]byte(file)); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s: got %.60s, %v", name, got, err)
		}
	}
}

func TestSignaturesReadAsTheirJSONDoes(t *testing.T) {
	signatures := []string{
		"constructor(address admin)",
		"event DatasetSubmitted(uint256 indexed datasetId, uint indexed bountyId, bytes32 dataSha256, " +
			"string arweaveTxId, address indexed contributor)",
		"event DatasetPaid(uint256 indexed datasetId, address indexed contributor, uint256 amount);",
		"event DatasetRejected(uint256 indexed datasetId)",
		"event BountyCreated(uint256 indexed bountyId, address indexed sponsor, uint256 reward, uint256 targetCount)",
		"function datasets(uint256) external view returns (uint256 bountyId, bytes32 dataSha256, " +
			"string memory arweaveTxId, address payable contributor, uint8 status)",
		"event Listed(tuple(uint8[2] a, string b)[] items)",
		"error DuplicateHash()",
	}
	for _, file := range []string{
		string(must(json.Marshal(signatures))),
		"\ufeff// The registry\r\n\r\n" + strings.Join(signatures, "\r\n") + " // the last\r\n",
		strings.ReplaceAll(strings.Join(signatures, "\r"), " ", "\u00a0"),
	} {
		contract := must(bindings.Fit(bindings.Spec{ABI: must(bindings.ReadABI([]byte(file)))}))
		listed := crypto.Keccak256Hash([]byte("Listed((uint8[2],string)[])"))
		if contract.Selectors() != reference.Selectors() || contract.Describe([]common.Hash{listed}, words(32, 0)).Name != "Listed" {
			t.Errorf("%.40q reads otherwise than the reference", file)
		}
	}
}

func TestReadABINamesWhatIsWrong(t *testing.T) {
	for want, file := range map[string]string{
		"is empty":                       " \n",
		"not JSON: line 3":               "[\n{},\n]",
		"not JSON: line 1":               "<!DOCTYPE html><title>Just a moment</title>",
		"source code not verif":          `{"status":"0","message":"NOTOK","result":"Contract source code not verified"}`,
		`says "Contract not`:             `{"status":"0","message":"Contract not verified","result":null}`,
		"has no ABI":                     `{"bytecode":"0x60"}`,
		`signature 2, "event B(uint256"`: `["event A(uint256 id)", "event B(uint256"]`,
		"longer than 16 KiB":             "event A" + strings.Repeat("(", 1<<20),
		"add abi to its output":          `{"contracts":{"A.sol":{"A":{"evm":{}}}}}`,
		`registry ("A.sol:A", "A.sol:B")`: fmt.Sprintf(`{"contracts":{"A.sol":{"A":{"abi":%s},"B":{"abi":%s}}}}`,
			declare(paid), declare(submitted)),
		"no event or function": `{"abi":[]}`,
		"malformed":            `[{"type":"event","name":"A","inputs":7}]`,
		"larger than 32 MiB":   strings.Repeat(" ", bindings.MaxABIFile+1),
		"exceeded max depth":   strings.Repeat("[", 100_000),
	} {
		_, err := bindings.ReadABI([]byte(file))
		wantError(t, err, "give a JSON ABI", want)
	}
}

// Whatever fits must also survive being stored, and must never panic on what a chain returns.
func FuzzFit(f *testing.F) {
	f.Add([]byte(declare(submitted, paid, datasets)), "datasets.status=4", "pending,paid", make([]byte, 192))
	f.Add([]byte("event A(tuple(uint a)[2] indexed b)\nfunction f() view returns (bool)"), "", "", []byte{})
	f.Add([]byte(`{"contracts":{"A.sol":{"A":{"abi":[{"type":"event","name":"A"}]}}}}`), "", "", []byte{})
	for _, variant := range anvil.Variants {
		f.Add([]byte(variant.ABI()), strings.Join(variant.Fields, ";"), strings.Join(variant.StatusEnum, ","), make([]byte, 96))
	}
	f.Fuzz(func(t *testing.T, file []byte, fields, enum string, data []byte) {
		abi, err := bindings.ReadABI(file)
		if err != nil {
			return
		}
		split := func(flags string) []string { return strings.FieldsFunc(flags, func(r rune) bool { return r == ';' }) }
		contract, err := bindings.Fit(bindings.Spec{ABI: abi, Fields: split(fields), StatusEnum: split(enum)})
		if err != nil {
			wantError(t, err, "--")
			return
		}
		var stored bindings.Spec
		if err := json.Unmarshal(must(json.Marshal(contract.Spec())), &stored); err != nil {
			t.Fatal(err)
		}
		if must(bindings.Fit(stored)).Selectors() != contract.Selectors() {
			t.Error("the stored spec decodes differently")
		}
		exercise(contract, data)
	})
}
