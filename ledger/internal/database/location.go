package database

import (
	"fmt"
	"net/netip"
	"net/url"
	"regexp"
	"strings"

	"github.com/lib/pq"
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

// parsePostgres returns the driver's settings, and a name for the database that holds no user or password.
func parsePostgres(location string) (settings pq.Config, label string, err error) {
	location = strings.TrimSpace(location)
	if scheme := postgresURL.FindString(location); scheme != "" {
		return parsePostgresURL("postgres://" + location[len(scheme):])
	}
	return parsePostgresKeywords(location)
}

func parsePostgresURL(location string) (settings pq.Config, label string, err error) {
	parsed, err := url.Parse(location)
	if err != nil || endsHostEarly(parsed) {
		return settings, "", badLocation(
			"it is not a valid URL: write postgres://user:password@host:port/database, and percent-encode the password")
	}
	if settings, err = pq.NewConfig(location); err != nil {
		return settings, "", badLocation("it has a setting that the PostgreSQL driver does not take: check what follows the ?")
	}
	return settings, "postgres://" + parsed.Host + parsed.EscapedPath(), nil
}

// endsHostEarly is true of a password with a bare / ? or #, whose rest would be shown as the database.
func endsHostEarly(parsed *url.URL) bool {
	firstKey, _, _ := strings.Cut(parsed.RawQuery, "=")
	return parsed.User == nil && strings.Contains(parsed.Path+parsed.Fragment+firstKey, "@")
}

func parsePostgresKeywords(location string) (settings pq.Config, label string, err error) {
	settings, err = pq.NewConfig(location)
	if err != nil || !isWellParted(settings) {
		return settings, "", badLocation(`it has a keyword or value that the PostgreSQL driver does not take: ` +
			`write "host=HOST port=PORT user=USER dbname=NAME", with spaces between them and 'quotes' around a value that has one`)
	}
	if settings.Hostaddr.IsValid() {
		label = settings.Hostaddr.String()
	} else {
		label = settings.Host
	}
	if settings.SSLMode == "" && len(settings.Multi) == 0 && isLoopback(label) {
		// This is libpq's default. The driver's, which insists on TLS, stays for every other host.
		settings.SSLMode = pq.SSLModePrefer
	}
	return settings, fmt.Sprintf("postgres://%s:%d/%s", label, settings.Port, url.PathEscape(settings.Database)), nil
}

// isWellParted is false if one setting has run into another, which errors would then repeat: "host=a;password=b".
func isWellParted(settings pq.Config) bool {
	shown := settings.Host + settings.Database + settings.User
	for _, other := range settings.Multi {
		shown += other.Host
	}
	if strings.ContainsAny(shown, "=;") || strings.Contains(shown, "://") {
		return false
	}
	// The driver hands keywords that it does not know to the server. libpq refuses them.
	for keyword := range settings.Runtime {
		if keyword != "search_path" {
			return false
		}
	}
	return true
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && address.IsLoopback()
}
