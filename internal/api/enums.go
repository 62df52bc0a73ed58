package api

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"github.com/arcv-indexer/arcv-indexer/escrow"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/internal/operator"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier/proof"
)

// enum is a closed set of strings, and the Go type that has them.
type enum struct {
	goType reflect.Type
	values []string
}

func enumOf[T any](values []T) enum {
	e := enum{goType: reflect.TypeFor[T]()}
	for _, value := range values {
		if text := fmt.Sprint(value); !slices.Contains(e.values, text) {
			e.values = append(e.values, text)
		}
	}
	return e
}

func enumOfKeys[Key ~string, Value any](table map[Key]Value) enum {
	return enumOf(slices.Sorted(maps.Keys(table)))
}

// typeEnums apply to every field of their types.
var typeEnums = []enum{
	enumOf(lineage.Statuses[:]), enumOf(lineage.Reasons()), enumOf(lineage.Results[:]), enumOf(lineage.FindingKinds[:]),
	enumOf(lineage.Answers[:]), enumOf(lineage.PayableReasons()), enumOf(lineage.RecordStatuses[:]),
	enumOf(lineage.ChangeTypes[:]), enumOf(lineage.EventKinds[:]), enumOf(lineage.Standings[:]),
	enumOf(lineage.ArtifactOutcomes[:]), enumOf(lineage.ArtifactKinds[:]), enumOf(lineage.ListKinds[:]),
	enumOf(escrow.Kinds[:]), enumOf(escrow.Directions[:]), enumOf(escrow.Sources[:]),
	enumOf(finality.Attesters[:]), enumOf(lineage.ObstacleKinds[:]), enumOf(operator.Codes[:]),
}

// fieldEnums are for the fields that are plain strings in Go, by schema and field.
var fieldEnums = map[[2]string]enum{
	{"SignedCall", "action"}: enumOf(operator.Actions()),
	{"Done", "action"}:       enumOf(operator.Actions()),
	{"File", "format"}:       enumOf([]string{proof.Format}),
}

// parameterEnums are by path and parameter.
var parameterEnums = map[[2]string]enum{
	{"/v1/datasets", "status"}:  enumOf(lineage.Statuses[:]),
	{"/v1/datasets", "payable"}: enumOf(lineage.Answers[:]),
	{"/v1/export", "status"}:    enumOf(lineage.Statuses[:]),
	{"/v1/export", "payable"}:   enumOf(lineage.Answers[:]),
	{"/v1/export", "format"}:    enumOfKeys(contentTypes),
	{"/v1/journal", "format"}:   enumOfKeys(journalFiles),
	{"/v1/findings", "kind"}:    enumOf(lineage.FindingKinds[:]),
	{"/v1/movements", "kind"}:   enumOf(escrow.Kinds[:]),
}

// publish writes the enum where the library prints it and does not enforce it. Our own parsers take any letter case,
// and a call with an unknown action must be judged, to get its receipt.
func (e enum) publish(schema *huma.Schema) {
	if schema.Items != nil {
		schema = schema.Items
	}
	values := make([]any, len(e.values))
	for i, value := range e.values {
		values[i] = value
	}
	if schema.Nullable {
		values = append(values, nil)
	}
	schema.Extensions = map[string]any{"enum": values}
}

// publishFieldEnum does nothing for a field that may hold any text.
func publishFieldEnum(schemaName, key string, goType reflect.Type, property *huma.Schema) {
	if e, found := fieldEnums[[2]string{schemaName, key}]; found {
		e.publish(property)
	}
	for goType.Kind() == reflect.Pointer || goType.Kind() == reflect.Slice {
		goType = goType.Elem()
	}
	for _, e := range typeEnums {
		if e.goType == goType {
			e.publish(property)
		}
	}
}

func publishParameterEnums(document *huma.OpenAPI) {
	for place, e := range parameterEnums {
		for _, parameter := range document.Paths[place[0]].Get.Parameters {
			if parameter.Name == place[1] {
				e.publish(parameter.Schema)
			}
		}
	}
}
