package chain

import (
	"crypto/sha256"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"
)

// address is a URL in one spelling. It holds secrets, and is never shown.
type address struct {
	socket bool
	// node is all but the protocol: http and ws to one place reach one node.
	node string
}

func addressOf(u *url.URL) address {
	port := u.Port()
	switch {
	case port != "":
	case u.Scheme == "https", u.Scheme == "wss":
		port = "443"
	default:
		port = "80"
	}
	host := net.JoinHostPort(strings.ToLower(u.Hostname()), port)
	return address{
		socket: strings.HasPrefix(u.Scheme, "ws"),
		node:   fmt.Sprintf("%s@%s%s?%s", u.User, host, strings.TrimRight(u.Path, "/"), u.Query().Encode()),
	}
}

// newEndpoints makes one endpoint of each URL, however often it is given. Those that would share a
// name get their place in the list added, since what tells their URLs apart is secret.
func newEndpoints(config *Config) ([]*endpoint, error) {
	var endpoints []*endpoint
	places := map[*endpoint]int{}
	nameCounts := map[string]int{}
	for i, rawURL := range config.URLs {
		e, err := newEndpoint(rawURL, config)
		if err != nil {
			return nil, &URLError{Position: i + 1}
		}
		if slices.ContainsFunc(endpoints, func(other *endpoint) bool { return other.address == e.address }) {
			continue
		}
		endpoints = append(endpoints, e)
		places[e] = i + 1
		nameCounts[e.name]++
	}
	for _, e := range endpoints {
		// Two bytes tell a few URLs apart, and are too few to confirm a guess at a key.
		digest := sha256.Sum256([]byte(e.address.node))
		e.replyPlaces.large = endpoints[0].replyPlaces.large
		e.id = fmt.Sprintf("%s %x", e.name, digest[:2])
		if nameCounts[e.name] > 1 {
			e.name = fmt.Sprintf("%s#%d", e.name, places[e])
		}
	}
	return endpoints, nil
}

// Nodes counts the nodes that these URLs reach, which is the most votes that there can be.
func Nodes(urls []string) (int, error) {
	endpoints, err := newEndpoints(&Config{URLs: urls})
	nodes := map[string]bool{}
	for _, e := range endpoints {
		nodes[e.address.node] = true
	}
	return len(nodes), err
}
