package api

import (
	"encoding/json"
	"net/http"
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
)

// describe registers the routes, and completes the document that the library makes of them.
func (s *server) describe(routes *http.ServeMux) {
	s.api = humago.New(routes, openAPIConfig(&s.Config))
	s.routes()
	correctSchemas(s.api.OpenAPI().Components.Schemas)
	publishParameterEnums(s.api.OpenAPI())
}

func openAPIConfig(config *Config) huma.Config {
	c := huma.DefaultConfig("arcv-indexer", config.Version)
	c.Info.Description = "ARCV's dataset payments, and how far each is verified. Ids and amounts are decimal strings."
	// The library's docs page loads from a CDN, and its hook adds $schema to every reply.
	c.DocsPath, c.SchemasPath, c.CreateHooks = "", "", nil
	c.Formats = map[string]huma.Format{"application/json": jsonFormat, "json": jsonFormat}
	c.RejectUnknownQueryParameters = true
	if config.Token != "" {
		c.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"token": {Type: "http", Scheme: "bearer"}}
		c.Security = []map[string][]string{{"token": {}}}
	}
	return c
}

// correctSchemas adds what encoding/json does and the library overlooks: a nil pointer of any type
// is null, the string option quotes a number, raw JSON is an event's fields, and some strings are of a closed set.
func correctSchemas(registry huma.Registry) {
	for name, schema := range registry.Map() {
		for _, field := range reflect.VisibleFields(registry.TypeFromRef("#/components/schemas/" + name)) {
			key, option, _ := strings.Cut(field.Tag.Get("json"), ",")
			property := schema.Properties[key]
			if property == nil {
				continue
			}
			if field.Type == reflect.TypeFor[json.RawMessage]() {
				*property = huma.Schema{Type: huma.TypeObject, Nullable: true, AdditionalProperties: true}
			}
			if option == "string" {
				*property = huma.Schema{Type: huma.TypeString, Description: property.Description}
			}
			switch {
			case field.Type.Kind() != reflect.Pointer || strings.HasPrefix(option, "omit"):
			case property.Ref != "":
				*property = huma.Schema{AnyOf: []*huma.Schema{{Ref: property.Ref}, {Type: "null"}}, Description: property.Description}
			default:
				property.Nullable = true
			}
			publishFieldEnum(name, key, field.Type, property)
		}
	}
}
