package main

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/arcv-indexer/arcv-indexer/internal/api"
	"github.com/arcv-indexer/arcv-indexer/internal/app"
	"github.com/arcv-indexer/arcv-indexer/internal/operator"
)

const defaultListen = "127.0.0.1:8080"

var (
	listenOption = &option[string]{optionSpec{
		name: "listen", placeholder: "ADDRESS",
		usage:        "the ADDRESS of the API and dashboard; beyond loopback it needs --api-token or --public",
		shownDefault: defaultListen,
	}, parseListen}
	apiTokenOption = &option[string]{optionSpec{
		name: "api-token", placeholder: "TOKEN",
		usage: "the TOKEN that every request to the server must carry",
	}, parseText}
	publicOption     = newSwitch("public", "let anyone read who can reach --listen, under any host name")
	corsOriginOption = &option[string]{optionSpec{
		name: "cors-origin", placeholder: "ORIGIN", repeatable: true,
		usage: "let scripts from this web ORIGIN use the API",
	}, parseOrigin}
	readyWithinOption = &option[time.Duration]{optionSpec{
		name: "ready-within", placeholder: "TIME",
		usage:        "the TIME without a new block after which /readyz fails",
		shownDefault: "1m",
	}, parseDuration}

	callBudgetOption = &option[int]{optionSpec{
		name: "call-budget", placeholder: "N",
		usage:        "let each operator make N calls in a UTC day",
		shownDefault: "1000",
	}, parseCount}
	callRetentionOption = &option[time.Duration]{optionSpec{
		name: "call-retention", placeholder: "TIME",
		usage:        "the TIME for which a call's retries get its first answer",
		shownDefault: "7d",
	}, parseRetention}

	payableRateOption = &option[float64]{optionSpec{
		name: "payable-rate", placeholder: "N",
		usage:        "let the API spend N RPC calls a second on answering payable",
		shownDefault: "a quarter of the endpoint's rate, at most 20",
	}, parseRate}

	servingOptions = []anyOption{
		listenOption, apiTokenOption, publicOption, corsOriginOption, readyWithinOption, callBudgetOption, callRetentionOption,
		payableRateOption,
	}
)

func init() {
	register(&command{
		name: "serve", group: groupIndex, summary: "only serve the API and dashboard",
		about: "Serves every deployment in the database, which only operator calls change. " +
			"--registry and --chain-id choose those that /readyz and /metrics speak for. " +
			"--gateway is used for links alone. A node is asked only to answer payable, and only with --rpc or --network.",
		examples: []string{"serve", "serve --db postgres://arcv@db.internal/arcv --listen 0.0.0.0:8080 --public"},
		options:  options(servingOptions, ledgerOptions, endpointOptions, []anyOption{gatewayOption}),
		run: func(inv *invocation) error {
			config, err := inv.config()
			if err != nil {
				return err
			}
			settings := inv.apiConfig()
			settings.Watched = inv.selector(&config)
			return inv.untilStopped(app.Serve(inv.ctx, config, settings))
		},
	})
}

func (inv *invocation) apiConfig() api.Config {
	c := api.Config{
		Listen: defaultListen, ReadyWithin: time.Minute, Version: currentVersion(),
		Token: apiTokenOption.value(inv), Public: publicOption.value(inv), CORSOrigins: corsOriginOption.all(inv),
		Calls: operator.Limits{Budget: callBudgetOption.value(inv), Retention: callRetentionOption.value(inv)},
	}
	c.Commands = inv.commandsFor(insiders)
	if c.Public && c.Token == "" {
		c.Commands = inv.commandsFor(outsiders)
	}
	listenOption.into(inv, &c.Listen)
	readyWithinOption.into(inv, &c.ReadyWithin)
	return c
}

func parseListen(text string) (string, error) {
	_, port, err := net.SplitHostPort(text)
	if _, portErr := strconv.ParseUint(port, 10, 16); err != nil || portErr != nil {
		return "", fmt.Errorf("%.60q is not a host and port, such as 127.0.0.1:8080", text)
	}
	return text, nil
}

// parseOrigin refuses what no browser would ever send, and so would match nothing in silence.
func parseOrigin(text string) (string, error) {
	text = strings.ToLower(strings.TrimSuffix(text, "/"))
	u, err := url.Parse(text)
	isOrigin := err == nil && u.Host != "" && text == u.Scheme+"://"+u.Host
	if text != "*" && !isOrigin {
		return "", errors.New("the value is not an origin: give a scheme and host with no path, such as https://app.example.com, " +
			"or * for all")
	}
	return text, nil
}

func parseRetention(text string) (time.Duration, error) {
	retention, err := parseDuration(text)
	if err == nil && retention < operator.MinRetention {
		err = fmt.Errorf("a signature is fresh for %s, and could be replayed after a shorter time: give 10m or more", operator.MinRetention)
	}
	return retention, err
}
