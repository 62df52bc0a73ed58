package chain

import (
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// The JSON-RPC codes that mean the same everywhere.
const (
	codeReverted = 3
	codePruned   = 4444
	codeNoMethod = -32601
	codeParams   = -32602
)

// wording is one way in which providers say something. One word never decides: a message must name the
// subject and also make the claim, in any order, or else hold a whole phrase.
type wording struct {
	kind           kind
	subject, claim *regexp.Regexp
}

func says(k kind, subject, claim string) wording {
	return wording{kind: k, subject: regexp.MustCompile(subject), claim: regexp.MustCompile(claim)}
}

func phrase(k kind, phrases ...string) wording { return says(k, strings.Join(phrases, "|"), "") }

func (w wording) fits(message string) bool {
	return w.subject.MatchString(message) && w.claim.MatchString(message)
}

const tooMuch = `too (large|big|wide|long|many)|exceed|limit|\bmax|more than|greater than|at most|up to a|\bover \d`

// wordings gives the meaning of providers' messages, since their codes mean different things at
// each. The first match wins, so rate limits, timeouts and "past the head" come before ranges, whose words they share.
var wordings = []wording{
	phrase(kindRate, `\brate.?limit`, "rate exceeded", "request limit reached", "too many requests", "compute units",
		"credits limited", "request count exceeded", "(requests?|calls?) per second"),
	says(kindRate, `\bquota\b`, `request|daily|monthly|\bapi\b|\bplan\b|usage|\byour\b`),

	says(kindBatch, `\bbatch(es|ed|ing)?\b`, tooMuch+`|not (supported|allowed)|unsupported|disabled`),

	says(kindHistory, `\bpruned\b`, `history|historical|\bblock|state|data\b|receipt|\blogs?\b|header|height`),
	says(kindHistory, `\barchiv(e|al)\b`, `\brequire|\bneeds?\b|\bplan\b|\btier\b|upgrade to|not enabled|\bnon.archiv|not an archiv`),
	phrase(kindHistory, "due to pruning", "missing trie node", "(state|history) (is )?(not |un)available", "no state available",
		"historical state.* (not |un)available", "proof window", "data before txnum", "no historical rpc", "lowest height is"),

	phrase(kindBehind, "beyond current head", "in the future", "invalid block range", "data (is )?not available", "blockoutofrange",
		"(block|header|header for hash|resource) not found", "unknown block", "not currently canonical", "indexing is in progress"),

	phrase(kindSize, "max results", "too many (logs|results)", "returned more than", "logs matched by query exceeds",
		"out ?of ?gas", "gas required exceeds"),
	says(kindSize, `response size|gas limit`, `exceed|too (large|big|low|high)|reached|greater than`),
	phrase(kindSize, "(response|entity|body) (is )?too (large|big)"),

	// This only makes the client wait and try again, as an unknown error does.
	phrase(kindTimeout, "timed out", "timeout", "deadline exceeded"),

	says(kindRange, `\branges?\b|\bblocks\b`, tooMuch),

	phrase(kindNoTag, "is not a supported", "malformed blocknumber"),
	phrase(kindNoMethod, "method not (found|supported|allowed)", "does not exist/is not available", "unsupported method",
		"method is not (available|supported|allowed|enabled|implemented|permitted)", "not whitelisted"),
	phrase(kindParams, "invalid param", "invalid argument", "cannot unmarshal", "invalid type"),
}

var (
	revert = says(kindReverted, `revert|invalid ?(fe)?opcode|vm execution error`,
		`execut|\be?vm|transaction|contract|\bcall\b|reason|opcode|^revert`)
	lacksTag = says(kindNoTag, `\b(finalized|safe)\b`, `\bnot?\b|n.t\b|cannot|unknown|unsupported|unavailable|invalid`)
	// passingWords say that the cause will not last, whatever it is.
	passingWords = regexp.MustCompile(`temporar|try (again )?later|retry later|for now|right now|restarting|` +
		`starting up|overloaded|maintenance|timed out|timeout`)
	// pruningWords are too little to go by, and reason enough for a test.
	pruningWords = regexp.MustCompile(`(?i)prun|archiv|histor|too old|retention`)
	// anvil has one message for a block past its head and for one whose state it has dropped.
	anvilHeights = regexp.MustCompile(`block height is (\d+) but requested was (\d+)`)
	statedLimit  = regexp.MustCompile(`(?:limit of|limited to(?: a)?|up to a|at most|maximum of|set to|ranges over|` +
		`more than|batch limit|range of|range:?|filter:) (\d[\d,]*)\b`)
	statedRange = regexp.MustCompile(`(?:range (\d+)-(\d+))|(?:\[(0x[0-9a-f]+), ?(0x[0-9a-f]+)\])`)
	statedWait  = regexp.MustCompile(`retry in (\d+m?s)`)
)

// classify reads a refusal: an HTTP status, and a JSON-RPC code and message if there were any.
// The limit is in blocks for a range or size, and in calls for a batch.
func classify(method string, status, code int, message string) (k kind, limit uint64, wait time.Duration) {
	message = strings.ToLower(message)
	k = kindOfRefusal(method, status, code, message)
	readsState := method == methodCall || method == methodCode || method == methodBalance || method == methodStorage
	if k == kindHistory && readsState {
		k = kindState
	}
	if m := statedWait.FindStringSubmatch(message); m != nil {
		wait, _ = time.ParseDuration(m[1])
	}
	if m := statedRange.FindStringSubmatch(message); m != nil && k == kindSize {
		// The last block is left out: reth names the one that overflowed.
		if first, last := number(m[1]+m[3]), number(m[2]+m[4]); last >= first {
			limit = max(last-first, 1)
		}
	}
	if all := statedLimit.FindAllStringSubmatch(message, -1); all != nil && k.oneOf(kindRange, kindBatch) {
		limit = number(all[len(all)-1][1])
	}
	return k, limit, wait
}

func kindOfRefusal(method string, status, code int, message string) kind {
	// Such a reply tells of a server in trouble, and nothing about the chain.
	serverFailed := status > http.StatusNotImplemented || status >= http.StatusInternalServerError && code == 0
	// A revert comes first, as its reason is the contract's text and may hold any words.
	mayBeRevert := method == methodCall && code != 0 && !serverFailed
	if mayBeRevert && (code == codeReverted || revert.fits(message)) {
		return kindReverted
	}
	worded := kindOfMessage(method, message)
	switch {
	case status == http.StatusTooManyRequests, code == http.StatusTooManyRequests, worded == kindRate:
		return kindRate
	case code == codePruned:
		return kindHistory
	case serverFailed:
		return kindDown
	case worded != kindNone:
		return worded
	case code == codeNoMethod:
		return kindNoMethod
	case code == codeParams:
		return kindParams
	case status == http.StatusRequestEntityTooLarge:
		return kindSize
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return kindDenied
	case status >= http.StatusInternalServerError:
		return kindDown
	case code == 0 && status >= http.StatusMultipleChoices: // not from a JSON-RPC server
		return kindDown
	default:
		return kindOther
	}
}

// kindOfMessage is kindNone for words that we do not know.
func kindOfMessage(method, message string) kind {
	if m := anvilHeights.FindStringSubmatch(message); m != nil && number(m[2]) < number(m[1]) {
		return kindHistory
	}
	passing := passingWords.MatchString(message)
	found := slices.IndexFunc(wordings, func(w wording) bool {
		wrongMethod := w.kind == kindRange && method != methodLogs
		claimsToLast := w.kind.oneOf(kindHistory, kindNoTag, kindNoMethod)
		if wrongMethod || passing && claimsToLast {
			return false
		}
		return w.fits(message)
	})
	if found < 0 {
		return kindNone
	}
	return wordings[found].kind
}

// number reads 10000, 10,000 or 0x2710, and gives 0 for anything else.
func number(text string) uint64 {
	n, err := strconv.ParseUint(strings.ReplaceAll(text, ",", ""), 0, 63)
	if err != nil {
		return 0
	}
	return n
}
