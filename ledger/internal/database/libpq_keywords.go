package database

import (
	"cmp"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/jackc/pgservicefile"
)

// keywords are a connection's settings under libpq's names. The driver has a parser too, but it takes fewer URLs than
// psql does, refuses harmless variables, overlooks others, and lets a service file override what was asked for.
type keywords map[string]string

func (k keywords) set(keyword, value string) {
	if value != "" {
		k[keyword] = value
	}
}

// over fills in what these keywords leave out.
func (k keywords) over(defaults keywords) keywords {
	merged := maps.Clone(defaults)
	maps.Copy(merged, k)
	return merged
}

var quoteValue = strings.NewReplacer(`\`, `\\`, `'`, `\'`)

// String is in libpq's syntax, and so holds the password.
func (k keywords) String() string {
	var pairs []string
	for _, keyword := range slices.Sorted(maps.Keys(k)) {
		pairs = append(pairs, keyword+"='"+quoteValue.Replace(k[keyword])+"'")
	}
	return strings.Join(pairs, " ")
}

var (
	keywordPair  = regexp.MustCompile(`^(\w+)\s*=\s*(?:'((?:[^'\\]|\\.)*)'|((?:[^\s'\\]|\\.)(?:[^\s\\]|\\.)*)|$)\s*`)
	escapedRune  = regexp.MustCompile(`\\(.)`)
	keywordName  = regexp.MustCompile(`^[\w.]+$`)
	urlAuthority = regexp.MustCompile(`^([^/?#]*@)?([^/?#@]*)`)
	urlHost      = regexp.MustCompile(`^(?:\[([^\]]*)\]|([^:\[\]]*))(?::(\d*))?$`)
)

// readKeywords reads "host=HOST password='a b'".
func readKeywords(text string) (k keywords, ok bool) {
	k = keywords{}
	for text != "" {
		pair := keywordPair.FindStringSubmatch(text)
		if pair == nil {
			return nil, false
		}
		k.set(pair[1], escapedRune.ReplaceAllString(pair[2]+pair[3], "$1"))
		text = text[len(pair[0]):]
	}
	return k, true
}

// readURL reads what follows postgres://, and gives its hosts and path as they were written.
// The hosts are taken out first, since net/url knows neither a list of them nor an encoded folder.
func readURL(text string) (k keywords, shown string, ok bool) {
	authority := urlAuthority.FindStringSubmatch(text)
	user, hosts := authority[1], authority[2]
	parsed, err := url.Parse("postgres://" + user + "host" + text[len(authority[0]):])
	if err != nil || endsHostEarly(parsed) {
		return nil, "", false
	}
	k = keywords{}
	if !k.setHosts(hosts) {
		return nil, "", false
	}
	password, _ := parsed.User.Password()
	k.set("user", parsed.User.Username())
	k.set("password", password)

	// To libpq a # begins no fragment and a + is no space. Query would also drop a malformed setting in silence.
	path, rawQuery, _ := strings.Cut(text[len(authority[0]):], "?")
	query, err := url.ParseQuery(strings.ReplaceAll(rawQuery, "+", "%2B"))
	if err != nil || strings.Contains(path, "#") {
		return nil, "", false
	}
	k.set("dbname", strings.TrimPrefix(parsed.Path, "/"))
	for keyword, values := range query {
		if !keywordName.MatchString(keyword) {
			return nil, "", false
		}
		k.set(keyword, values[len(values)-1])
	}
	// Many libraries write the spaces in this one as +, and the server takes no such option.
	k.set("options", strings.ReplaceAll(k["options"], "+", " "))
	if k["ssl"] == "true" {
		// JDBC's spelling, which libpq takes too.
		delete(k, "ssl")
		k["sslmode"] = cmp.Or(k["sslmode"], "require")
	}
	return k, hosts + strings.ReplaceAll(parsed.EscapedPath(), "@", "%40"), true
}

// endsHostEarly is true of a password with a bare / ? or #, whose rest would be shown as the database.
func endsHostEarly(parsed *url.URL) bool {
	if parsed.User != nil {
		// The password may have a bare @ before its /. A database's name may have an @ too, but no port or path after it.
		_, afterAt, _ := strings.Cut(parsed.EscapedPath(), "@")
		return strings.ContainsAny(afterAt, ":/")
	}
	firstKey, _, _ := strings.Cut(parsed.RawQuery, "=")
	return strings.Contains(parsed.EscapedPath()+parsed.Fragment+firstKey, "@")
}

func (k keywords) setHosts(list string) (ok bool) {
	var hosts, ports []string
	hasPort := false
	for item := range strings.SplitSeq(list, ",") {
		parts := urlHost.FindStringSubmatch(item)
		if parts == nil {
			return false
		}
		host, err := url.PathUnescape(parts[1] + parts[2])
		if err != nil {
			return false
		}
		hosts, ports = append(hosts, host), append(ports, cmp.Or(parts[3], "5432"))
		hasPort = hasPort || parts[3] != ""
	}
	k.set("host", strings.Join(hosts, ","))
	if hasPort {
		k.set("port", strings.Join(ports, ","))
	}
	return true
}

// keywordsOfEnvironment reads PGHOST and its like.
func keywordsOfEnvironment() keywords {
	k := keywords{}
	for keyword, rule := range libpqRules {
		if rule.variable != "" {
			k.set(keyword, os.Getenv(rule.variable))
		}
	}
	return k
}

// keywordsOfService looks in the user's service file, and then in the system's.
func keywordsOfService(name string) (k keywords, found bool) {
	home, _ := os.UserHomeDir()
	paths := []string{cmp.Or(os.Getenv("PGSERVICEFILE"), filepath.Join(home, ".pg_service.conf"))}
	if folder := os.Getenv("PGSYSCONFDIR"); folder != "" {
		paths = append(paths, filepath.Join(folder, "pg_service.conf"))
	}
	for _, path := range paths {
		file, err := pgservicefile.ReadServicefile(path)
		if err != nil {
			continue
		}
		if service, err := file.GetService(name); err == nil {
			k = keywords{}
			for keyword, value := range service.Settings {
				k.set(keyword, value)
			}
			return k, true
		}
	}
	return nil, false
}
