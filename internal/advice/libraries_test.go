package advice

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var flagOrCommand = regexp.MustCompile("(^|[ (`\"])--[a-z]|`arcv-indexer [a-z]")

// makesError reports whether a node is a call that makes an error, or the method that words one.
func makesError(node ast.Node) bool {
	if method, ok := node.(*ast.FuncDecl); ok {
		return method.Name.Name == "Error"
	}
	call, ok := node.(*ast.CallExpr)
	return ok && slices.Contains([]string{"errors.New", "fmt.Errorf"}, types.ExprString(call.Fun))
}

func flagsInErrors(t *testing.T, name string, source any) (found []string) {
	t.Helper()
	file, err := parser.ParseFile(token.NewFileSet(), name, source, 0)
	if err != nil {
		t.Fatal(err)
	}
	for maker := range ast.Preorder(file) {
		if !makesError(maker) {
			continue
		}
		for node := range ast.Preorder(maker) {
			if literal, ok := node.(*ast.BasicLit); ok && flagOrCommand.MatchString(literal.Value) {
				found = append(found, literal.Value)
			}
		}
	}
	return found
}

func TestLibraryErrorsNameNoFlagOrCommand(t *testing.T) {
	if found := flagsInErrors(t, "sample.go", `package p; var e = errors.New("add " + "--rpc")`); len(found) != 1 {
		t.Fatalf("in a sample, found %q", found)
	}
	for _, library := range []string{"bindings", "chain", "finality", "indexer", "ledger", "lineage", "text", "throttle", "verifier"} {
		err := filepath.WalkDir(filepath.Join("..", "..", library), func(path string, _ fs.DirEntry, err error) error {
			if strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go") {
				for _, text := range flagsInErrors(t, path, nil) {
					t.Errorf("%s has an error with %s", path, text)
				}
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}
