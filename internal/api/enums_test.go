package api

import (
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"net/http"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/danielgtaylor/huma/v2"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

const module = "github.com/arcv-indexer/arcv-indexer/"

// declared reads the constants of a type from its package's source, so that it depends on no list.
func declared(t *testing.T, goType reflect.Type) (values []constant.Value) {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join("../..", strings.TrimPrefix(goType.PkgPath(), module), "*.go"))
	positions := token.NewFileSet()
	var files []*ast.File
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "_test.go") }) {
		file, err := parser.ParseFile(positions, path, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	// Constants need no import, so the errors of the missing ones are passed over.
	config := types.Config{IgnoreFuncBodies: true, Error: func(error) {}}
	checked, _ := config.Check("", positions, files, nil)
	for _, name := range checked.Scope().Names() {
		if c, ok := checked.Scope().Lookup(name).(*types.Const); ok && c.Type() == checked.Scope().Lookup(goType.Name()).Type() {
			values = append(values, c.Val())
		}
	}
	return values
}

func TestEveryConstantOfAnEnumsTypeIsInTheEnum(t *testing.T) {
	t.Parallel()
	for _, e := range append(slices.Clone(typeEnums), enumOfKeys(contentTypes), enumOfKeys(journalFiles)) {
		constants := declared(t, e.goType)
		if len(constants) == 0 || len(constants) > len(e.values) {
			t.Errorf("%s has %d constants, and the enum %q", e.goType, len(constants), e.values)
		}
		for _, value := range constants {
			if value.Kind() == constant.String && !slices.Contains(e.values, constant.StringVal(value)) {
				t.Errorf("the list of %s lacks %s", e.goType, value)
			}
		}
	}
}

func TestEveryClosedSetInTheDocumentIsAnEnum(t *testing.T) {
	t.Parallel()
	s := &server{}
	s.describe(http.NewServeMux())
	document := s.api.OpenAPI()
	hasEnum := func(schema *huma.Schema) bool {
		if schema.Items != nil {
			schema = schema.Items
		}
		return schema.Extensions["enum"] != nil
	}
	schemas := document.Components.Schemas
	for name, schema := range schemas.Map() {
		for _, field := range reflect.VisibleFields(schemas.TypeFromRef("#/components/schemas/" + name)) {
			key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if property := schema.Properties[key]; property != nil && isClosedSet(field.Type) && !hasEnum(property) {
				t.Errorf("%s.%s is a %s: add that type to typeEnums", name, key, field.Type)
			}
		}
	}
	for place := range fieldEnums {
		if !hasEnum(schemas.Map()[place[0]].Properties[place[1]]) {
			t.Errorf("the field %v has no enum", place)
		}
	}
	for place := range parameterEnums {
		published := func(p *huma.Param) bool { return p.Name == place[1] && hasEnum(p.Schema) }
		if !slices.ContainsFunc(document.Paths[place[0]].Get.Parameters, published) {
			t.Errorf("the parameter %v has no enum", place)
		}
	}
	checks := schemas.Map()["Checks"]
	for _, check := range lineage.CheckNames {
		if !slices.Contains(checks.Required, string(check)) || len(checks.Properties) != len(lineage.CheckNames) {
			t.Errorf("the checks are %v, and should have %s", checks.Required, check)
		}
	}
}

// isClosedSet takes any named string or byte type of ours for one.
func isClosedSet(goType reflect.Type) bool {
	for goType.Kind() == reflect.Pointer || goType.Kind() == reflect.Slice || goType.Kind() == reflect.Map {
		goType = goType.Elem()
	}
	return strings.HasPrefix(goType.PkgPath(), module) && (goType.Kind() == reflect.String || goType.Kind() == reflect.Uint8)
}
