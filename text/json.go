package text

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"
	"unicode/utf8"
)

// UnmarshalStrictJSON is json.Unmarshal for input that every other program must read as we do. It refuses what
// that lets pass: bytes that are not UTF-8, a repeated key, and a key that is not exactly the name of a field.
// Input that is empty or cut short gives io.ErrUnexpectedEOF.
func UnmarshalStrictJSON(data []byte, target any) error {
	if err := CheckJSON(data); err != nil {
		return err
	}
	if !utf8.Valid(data) {
		return errors.New("it is not UTF-8")
	}
	if err := checkKeys(newTokenDecoder(data), reflect.TypeOf(target)); err != nil {
		return err
	}
	return UnmarshalJSON(data, target)
}

// UnmarshalJSON is json.Unmarshal with errors that name no Go type.
func UnmarshalJSON(data []byte, target any) error {
	err := json.Unmarshal(data, target)
	wrong, isWrongType := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case !isWrongType:
		return err
	case wrong.Field == "":
		return fmt.Errorf("it holds the wrong kind of value (%s)", wrong.Value)
	}
	// The path to the key has the names of embedded structs in it.
	key := wrong.Field[strings.LastIndex(wrong.Field, ".")+1:]
	return fmt.Errorf("%q holds the wrong kind of value (%s)", key, wrong.Value)
}

// CheckJSON says why data is not one JSON value. Input that is empty or cut short gives io.ErrUnexpectedEOF.
func CheckJSON(data []byte) error {
	if json.Valid(data) {
		return nil
	}
	switch err := json.NewDecoder(bytes.NewReader(data)).Decode(new(json.RawMessage)); {
	case errors.Is(err, io.EOF):
		return io.ErrUnexpectedEOF
	case err != nil:
		return err
	}
	return errors.New("text follows the JSON value")
}

// RepeatedJSONKey finds the first key that an object repeats, at any depth of valid JSON.
func RepeatedJSONKey(valid []byte) (key string, found bool) {
	repeated, found := errors.AsType[repeatedKeyError](checkKeys(newTokenDecoder(valid), nil))
	return string(repeated), found
}

type repeatedKeyError string

func (key repeatedKeyError) Error() string { return fmt.Sprintf("the key %q is repeated", string(key)) }

func newTokenDecoder(data []byte) *json.Decoder {
	decoder := json.NewDecoder(bytes.NewReader(data))
	// A number such as 1e999 is valid JSON, and no float64.
	decoder.UseNumber()
	return decoder
}

// checkKeys reads one value that is to be decoded into a target. A nil target takes any key. Valid JSON bounds the depth.
func checkKeys(decoder *json.Decoder, target reflect.Type) error {
	start, err := decoder.Token()
	if err != nil {
		return err
	}
	if _, opens := start.(json.Delim); !opens {
		return nil
	}
	target = containerType(target)
	seen := map[string]bool{}
	for decoder.More() {
		inner := elementType(target)
		if start == json.Delim('{') {
			if inner, err = checkKey(decoder, target, seen); err != nil {
				return err
			}
		}
		if err := checkKeys(decoder, inner); err != nil {
			return err
		}
	}
	_, err = decoder.Token()
	return err
}

// checkKey reads an object's next key, and returns the type of its value.
func checkKey(decoder *json.Decoder, object reflect.Type, seen map[string]bool) (reflect.Type, error) {
	token, err := decoder.Token()
	if err != nil {
		return nil, err
	}
	key, _ := token.(string)
	if seen[key] {
		return nil, repeatedKeyError(key)
	}
	seen[key] = true
	if object == nil || object.Kind() != reflect.Struct {
		return elementType(object), nil
	}
	for _, field := range reflect.VisibleFields(object) {
		if name, decoded := jsonName(field); decoded && name == key {
			return field.Type, nil
		}
	}
	return nil, fmt.Errorf("the key %q is unknown", key)
}

// containerType follows pointers. It is nil for a type that decodes itself.
func containerType(t reflect.Type) reflect.Type {
	for t != nil && t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t == nil || reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()) {
		return nil
	}
	return t
}

func elementType(container reflect.Type) reflect.Type {
	if container == nil {
		return nil
	}
	switch container.Kind() {
	case reflect.Array, reflect.Slice, reflect.Map:
		return container.Elem()
	}
	return nil
}

// jsonName is the key of a field. An embedded struct has none, since its fields stand in its place.
func jsonName(field reflect.StructField) (name string, decoded bool) {
	name, _, _ = strings.Cut(field.Tag.Get("json"), ",")
	switch {
	case name == "-", !field.IsExported():
		return "", false
	case name == "":
		return field.Name, !field.Anonymous
	}
	return name, true
}
