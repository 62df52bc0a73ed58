package database

import (
	"maps"
	"strings"
	"testing"
)

func FuzzALocationWithoutItsPasswordKeepsAllElse(f *testing.F) {
	for _, location := range []string{
		"postgres://arcv:s3cret@db.internal:5433/arcv?sslmode=verify-full&search_path=books",
		"postgresql://a%40b:s3cret@one:1,two:2/arcv", "postgres://db/arcv?password=s3cret&host=/run/postgresql",
		"host=db dbname='my books' user=arcv password='s3cret x'", "postgres://[::1]/arcv", "postgres://:s3cret@db/books@arcv",
	} {
		f.Add(location)
	}
	f.Fuzz(func(t *testing.T, location string) {
		want, _, err := readLocation(strings.TrimSpace(location))
		if err != nil {
			return
		}
		shown, hadPassword := WithoutPassword(location)
		if want["password"] != "" && !hadPassword {
			t.Errorf("%q has a password", location)
		}
		got, _, err := readLocation(shown)
		maps.DeleteFunc(want, func(keyword, value string) bool { return isSecretKeyword(keyword) || value == "" })
		if err != nil || !maps.Equal(got, want) {
			t.Errorf("%q gives %q, which has %v, want %v: %v", location, shown, got, want, err)
		}
	})
}
