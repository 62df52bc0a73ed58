package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/arcv-indexer/arcv-indexer/internal/webhook"
	"github.com/arcv-indexer/arcv-indexer/ledger"
)

var (
	webhookOption = &option[webhook.Target]{optionSpec{
		name: "webhook", placeholder: "URL", repeatable: true,
		usage: "send settlements and findings to this URL, which may end in #format=slack&events=TYPE,TYPE; " +
			"a Slack URL needs neither, and gets alerts",
	}, webhook.ParseTarget}
	webhookSecretOption = &option[webhook.Secret]{optionSpec{
		name: "webhook-secret", placeholder: "SECRET", repeatable: true,
		usage: "sign each webhook in the standard format with this whsec_… SECRET",
	}, webhook.ParseSecret}

	webhookOptions = []anyOption{webhookOption, webhookSecretOption}
)

func (inv *invocation) webhooks() (config webhook.Config, err error) {
	config = webhook.Config{Targets: webhookOption.all(inv), Secrets: webhookSecretOption.all(inv), Commands: inv.commandsFor(outsiders)}
	for i, target := range config.Targets {
		first := slices.IndexFunc(config.Targets, func(other webhook.Target) bool { return other.URL == target.URL })
		if !target.Equal(config.Targets[first]) {
			return config, usagef("--webhook number %d and %d are one URL with different options: give it once", first+1, i+1)
		}
		if target.Format == webhook.Standard {
			_, err = webhookSecretOption.required(inv)
		}
	}
	return config, err
}

func init() {
	register(&command{
		name: "webhook", group: groupOperate, summary: "see how far each webhook is, or drop one that is no longer wanted",
		subcommands: []*command{
			{
				name: "list", summary: "list webhooks, and how many messages wait for each",
				about:    "A webhook's name is a digest of its URL. run logs it beside the receiver's host.",
				examples: []string{"webhook list"},
				options:  ledgerOptions, run: listWebhooks,
			},
			{
				name: "forget", summary: "drop a webhook and the messages that wait for it", arguments: []string{"NAME"},
				about:    "If a later run is given its URL again, it starts from that moment.",
				examples: []string{"webhook forget wh_5d41402abc4b2a76"},
				options:  ledgerOptions, run: forgetWebhook,
			},
		},
	})
}

func listWebhooks(inv *invocation) error {
	return inv.view(func(s *ledger.Snapshot) error {
		webhooks, err := s.Webhooks()
		if err != nil {
			return err
		}
		return inv.print(map[string]any{"webhooks": append([]ledger.Webhook{}, webhooks...)}, func(w io.Writer) {
			if len(webhooks) == 0 {
				fmt.Fprintln(w, "No webhooks.")
			}
			for _, hook := range webhooks {
				fmt.Fprintf(w, "%s  at feed position %d of %d, with %d message(s) waiting\n",
					hook.Name, hook.Position, s.FeedPosition, hook.Undelivered)
			}
		})
	})
}

func forgetWebhook(inv *invocation) error {
	name := strings.TrimSpace(inv.arguments[0])
	if err := inv.update(func(tx *ledger.Tx) error { return tx.ForgetWebhook(name) }); err != nil {
		return err
	}
	return inv.say(map[string]any{"name": name}, "Webhook %s is forgotten.", name)
}
