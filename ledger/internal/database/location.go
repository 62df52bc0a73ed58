package database

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"
)

// LocationForms is said of a location that is neither a path nor PostgreSQL.
const LocationForms = `give the path of a SQLite file, a URL that starts with postgres://, ` +
	`or keywords such as "host=HOST dbname=NAME"`

var (
	postgresURL = regexp.MustCompile(`^(?i)postgres(ql)?://`)
	// keywordFirst and serverKeyword together fit libpq's "host=… dbname=…", and no path in use.
	keywordFirst  = regexp.MustCompile(`^[a-z_]+\s*=`)
	serverKeyword = regexp.MustCompile(`(^|\s)(host|hostaddr|dbname|service)\s*=`)

	// notPaths fit what was meant for some database server. Taken as a path, it would start a second ledger in silence.
	notPaths = []*regexp.Regexp{
		regexp.MustCompile(`(?i)://|password\s*=`),
		// A slip in a URL, or another library's prefix.
		regexp.MustCompile(`(?i)^(postgres|postgresql|pg|pgsql|jdbc|sqlite3?|file):`),
		// Keywords in capitals, in quotes, between semicolons, or with no server among them.
		regexp.MustCompile(`(?i)^([^/]*[\s;,'"])?(host|hostaddr|server|port|dbname|database|service|user|sslmode)\s*=`),
		// host:port
		regexp.MustCompile(`^([\w.-]+@)?[\w.-]+:\d{4,5}(/\w*)?$`),
	}
)

// IsPostgres reports whether a location names a PostgreSQL database, as a URL or in libpq's keywords.
func IsPostgres(location string) bool {
	location = strings.TrimSpace(location)
	hasKeywords := keywordFirst.MatchString(location) && serverKeyword.MatchString(location)
	return hasKeywords || postgresURL.MatchString(location)
}

// IsPath reports whether a location names a SQLite file. A location may be neither that nor PostgreSQL.
func IsPath(location string) bool {
	location = strings.TrimSpace(location)
	if location == "" || location == ":memory:" || IsPostgres(location) {
		return false
	}
	for _, notPath := range notPaths {
		if notPath.MatchString(location) {
			return false
		}
	}
	return true
}

// badLocation never holds the location or a parser's error, since either may repeat the password.
func badLocation(why string) error { return fmt.Errorf("%w: %s", ErrMalformedLocation, why) }

func isSecretKeyword(keyword string) bool {
	return strings.Contains(keyword, "password") || strings.Contains(keyword, "secret") || strings.HasPrefix(keyword, "scram_")
}

// WithoutPassword names the same PostgreSQL database for a command that others will see. A location that cannot be read gives "".
func WithoutPassword(location string) (shown string, hadPassword bool) {
	location = strings.TrimSpace(location)
	given, server, err := readLocation(location)
	if err != nil {
		return "", true
	}
	query := url.Values{}
	for keyword, value := range given {
		if isSecretKeyword(keyword) {
			hadPassword = true
			continue
		}
		query.Set(keyword, value)
	}
	// What the URL's hosts and path already say is not repeated.
	said, _, _ := readURL(server)
	for keyword, value := range said {
		if given[keyword] == value {
			query.Del(keyword)
		}
	}
	if user := given["user"]; user != "" {
		server = url.User(user).String() + "@" + server
		query.Del("user")
	}
	// To libpq a + is no space.
	settings := strings.ReplaceAll(query.Encode(), "+", "%20")
	return strings.TrimSuffix("postgres://"+server+"?"+settings, "?"), hadPassword
}
