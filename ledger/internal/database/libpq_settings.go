package database

import (
	"cmp"
	"fmt"
	"maps"
	"net/netip"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/lib/pq"
)

// treatment is what becomes of one of libpq's keywords.
type treatment int

const (
	// passed goes to the driver.
	passed treatment = iota
	// dropped only tunes what we set ourselves: the encoding, and when a silent connection is given up.
	dropped
	// refused asks for security that the driver cannot give, unless its value is a harmless one.
	refused
)

type libpqRule struct {
	// variable is the keyword's name in the environment, if it has one.
	variable  string
	treatment treatment
	harmless  []string
}

// libpqRules has every keyword of libpq 18, and the driver's own.
var libpqRules = map[string]libpqRule{
	"host":                      {variable: "PGHOST"},
	"hostaddr":                  {variable: "PGHOSTADDR"},
	"port":                      {variable: "PGPORT"},
	"dbname":                    {variable: "PGDATABASE"},
	"user":                      {variable: "PGUSER"},
	"password":                  {variable: "PGPASSWORD"},
	"passfile":                  {variable: "PGPASSFILE"},
	"options":                   {variable: "PGOPTIONS"},
	"application_name":          {variable: "PGAPPNAME"},
	"fallback_application_name": {},
	"connect_timeout":           {variable: "PGCONNECT_TIMEOUT"},
	"target_session_attrs":      {variable: "PGTARGETSESSIONATTRS"},
	"load_balance_hosts":        {variable: "PGLOADBALANCEHOSTS"},
	"min_protocol_version":      {variable: "PGMINPROTOCOLVERSION"},
	"max_protocol_version":      {variable: "PGMAXPROTOCOLVERSION"},
	"sslmode":                   {variable: "PGSSLMODE"},
	"sslnegotiation":            {variable: "PGSSLNEGOTIATION"},
	"sslcert":                   {variable: "PGSSLCERT"},
	"sslkey":                    {variable: "PGSSLKEY"},
	"sslrootcert":               {variable: "PGSSLROOTCERT"},
	"sslsni":                    {variable: "PGSSLSNI"},
	"ssl_min_protocol_version":  {variable: "PGSSLMINPROTOCOLVERSION"},
	"ssl_max_protocol_version":  {variable: "PGSSLMAXPROTOCOLVERSION"},
	"sslinline":                 {},
	"search_path":               {},

	// These two are acted on before they are dropped.
	"service":    {variable: "PGSERVICE", treatment: dropped},
	"requiressl": {variable: "PGREQUIRESSL", treatment: dropped},

	"client_encoding":     {treatment: dropped},
	"keepalives":          {treatment: dropped},
	"keepalives_idle":     {treatment: dropped},
	"keepalives_interval": {treatment: dropped},
	"keepalives_count":    {treatment: dropped},
	"tcp_user_timeout":    {treatment: dropped},
	"sslcompression":      {treatment: dropped},
	"sslkeylogfile":       {treatment: dropped},
	"krbsrvname":          {treatment: dropped},
	"gsslib":              {treatment: dropped},
	"gssdelegation":       {treatment: dropped},

	"channel_binding":     {"PGCHANNELBINDING", refused, []string{"prefer", "disable"}},
	"gssencmode":          {"PGGSSENCMODE", refused, []string{"prefer", "disable"}},
	"sslcertmode":         {"PGSSLCERTMODE", refused, []string{"allow"}},
	"replication":         {"", refused, []string{"false", "off", "no", "0"}},
	"require_auth":        {"PGREQUIREAUTH", refused, nil},
	"requirepeer":         {"PGREQUIREPEER", refused, nil},
	"sslcrl":              {"PGSSLCRL", refused, nil},
	"sslcrldir":           {"PGSSLCRLDIR", refused, nil},
	"sslpassword":         {treatment: refused},
	"scram_client_key":    {treatment: refused},
	"scram_server_key":    {treatment: refused},
	"oauth_issuer":        {treatment: refused},
	"oauth_client_id":     {treatment: refused},
	"oauth_client_secret": {treatment: refused},
	"oauth_scope":         {treatment: refused},
}

const (
	urlForm     = "it is not a valid URL: write postgres://user:password@host:port/database, and percent-encode the password"
	keywordForm = `it has a keyword or value that the PostgreSQL driver does not take: ` +
		`write "host=HOST port=PORT user=USER dbname=NAME", with spaces between them and 'quotes' around a value that has one`
)

// environment is held while the PG variables are read, or hidden from the driver.
var environment sync.Mutex

// parsePostgres returns the driver's settings, and a name for the database that holds no user or password.
func parsePostgres(location string) (settings pq.Config, label string, err error) {
	environment.Lock()
	defer environment.Unlock()
	given, shown, err := readLocation(strings.TrimSpace(location))
	if err != nil {
		return settings, "", err
	}
	all, err := withDefaults(given)
	if err != nil {
		return settings, "", err
	}
	if err := all.vet(); err != nil {
		return settings, "", err
	}
	if settings, err = driverSettings(all); err != nil {
		return settings, "", err
	}

	host := addressOf(settings.Host, settings.Hostaddr)
	allLoopback := isLoopback(host)
	for _, other := range settings.Multi {
		allLoopback = allLoopback && isLoopback(addressOf(other.Host, other.Hostaddr))
	}
	asksForTLS := settings.SSLMode != "" || settings.SSLRootCert != "" || settings.SSLNegotiation == pq.SSLNegotiationDirect
	if !asksForTLS && allLoopback {
		// This is libpq's default. The driver's, which insists on TLS, stays for every other host.
		settings.SSLMode = pq.SSLModePrefer
	}
	shown = cmp.Or(shown, fmt.Sprintf("%s:%d/%s", host, settings.Port, url.PathEscape(settings.Database)))
	return settings, "postgres://" + shown, nil
}

// readLocation gives a URL's hosts and path too. Its other parameters go to the server, which a stray keyword must
// not: it may be the second word of a password.
func readLocation(location string) (given keywords, shown string, err error) {
	if scheme := postgresURL.FindString(location); scheme != "" {
		given, shown, ok := readURL(location[len(scheme):])
		if !ok {
			return nil, "", badLocation(urlForm)
		}
		return given, shown, nil
	}
	given, ok := readKeywords(location)
	if !ok || !given.areWellParted() {
		return nil, "", badLocation(keywordForm)
	}
	return given, "", nil
}

// areWellParted is false if one setting has run into another, which errors would then repeat: "host=a;password=b".
func (k keywords) areWellParted() bool {
	for keyword := range k {
		if _, known := libpqRules[keyword]; !known {
			return false
		}
	}
	shown := k["host"] + k["dbname"] + k["user"]
	return !strings.ContainsAny(shown, "=;") && !strings.Contains(shown, "://")
}

// withDefaults adds what the service file says, and then the environment.
func withDefaults(given keywords) (keywords, error) {
	defaults := keywordsOfEnvironment()
	if name := cmp.Or(given["service"], defaults["service"]); name != "" {
		service, found := keywordsOfService(name)
		if !found {
			return nil, badLocation("its service is in no service file that can be read: check ~/.pg_service.conf or PGSERVICEFILE")
		}
		defaults = service.over(defaults)
	}
	all := given.over(defaults)
	if all["requiressl"] == "1" {
		all["sslmode"] = cmp.Or(all["sslmode"], "require")
	}
	return all, nil
}

// vet leaves only the keywords that the driver or the server takes.
func (k keywords) vet() error {
	for _, keyword := range slices.Sorted(maps.Keys(k)) {
		rule := libpqRules[keyword]
		if rule.treatment == refused && !slices.Contains(rule.harmless, k[keyword]) {
			return refusal(keyword, rule)
		}
		if rule.treatment != passed {
			delete(k, keyword)
		}
	}
	return nil
}

func refusal(keyword string, rule libpqRule) error {
	step := "leave it out"
	if len(rule.harmless) > 0 {
		step += " or set it to " + rule.harmless[0]
	}
	return badLocation(fmt.Sprintf("the PostgreSQL driver cannot honour %s: %s, and give sslmode=verify-full to make sure of the server",
		nameOf(keyword), step))
}

// nameOf adds the keyword's variable if that is set.
func nameOf(keyword string) string {
	if variable := libpqRules[keyword].variable; os.Getenv(variable) != "" {
		return keyword + " (" + variable + ")"
	}
	return keyword
}

// blamedKeyword finds the keyword in the driver's error, whose other words may repeat a password.
var blamedKeyword = regexp.MustCompile(`^pq: (?:wrong value for "(\w+)"|weak (sslmode))`)

// driverSettings hides the environment for a moment, since the driver reads it with no way to say otherwise.
func driverSettings(all keywords) (pq.Config, error) {
	restore := hideVariables("PG")
	settings, err := pq.NewConfig(all.String())
	restore()

	if err == nil {
		return settings, nil
	}
	if blamed := blamedKeyword.FindStringSubmatch(err.Error()); blamed != nil {
		return settings, badLocation("the PostgreSQL driver does not take this value of " + nameOf(blamed[1]+blamed[2]) + ": correct it")
	}
	return settings, badLocation("it has settings that the PostgreSQL driver does not take together: give one port, or one for each host")
}

func hideVariables(prefix string) (restore func()) {
	hidden := map[string]string{}
	for _, entry := range os.Environ() {
		if name, value, _ := strings.Cut(entry, "="); strings.HasPrefix(name, prefix) && os.Unsetenv(name) == nil {
			hidden[name] = value
		}
	}
	return func() {
		for name, value := range hidden {
			_ = os.Setenv(name, value) // it was a valid variable a moment ago
		}
	}
}

func addressOf(host string, hostaddr netip.Addr) string {
	if hostaddr.IsValid() {
		return hostaddr.String()
	}
	return host
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && address.IsLoopback()
}
