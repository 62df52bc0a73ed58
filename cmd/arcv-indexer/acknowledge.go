package main

import (
	"os/user"

	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

var reasonOption = &option[string]{optionSpec{
	name: "reason", placeholder: "TEXT",
	usage: "a TEXT that says why the finding needs no more attention",
}, parseText}

var waiveOption = newSwitch("waive", "also skip the check that the finding holds back; for amount_unknown and manifest_unsupported only")

func init() {
	by := &option[string]{optionSpec{
		name: "by", placeholder: "NAME",
		usage:        "the NAME of who decided",
		shownDefault: "your user name",
	}, parseText}
	register(&command{
		name: "acknowledge", group: groupOperate, summary: "record a decision on a finding", arguments: []string{"FINDING"},
		about: "Takes the finding out of alerts and exit status 3. It changes no dataset's status, unless --waive is given.",
		examples: []string{
			`acknowledge 3 --reason "the sponsor has been told"`,
			`acknowledge 4 --waive --reason "the sponsor confirms the reward"`,
		},
		options: options([]anyOption{reasonOption, by, waiveOption}, ledgerOptions),
		run: func(inv *invocation) error {
			id, err := lineage.FindValue(inv.arguments[0], lineage.FindingNumber, parseNumber)
			if err != nil {
				return usagef("%w; `arcv-indexer findings` lists the ids", err)
			}
			note, err := reasonOption.required(inv)
			if err != nil {
				return err
			}
			who, err := by.required(inv)
			if me, unknown := user.Current(); err != nil && unknown == nil {
				who = me.Username
			} else if err != nil {
				return err
			}
			decide, outcome := (*ledger.Tx).Acknowledge, "acknowledged"
			if waiveOption.value(inv) {
				decide, outcome = (*ledger.Tx).Waive, "waived"
			}
			var finding lineage.Finding
			if err := inv.update(func(tx *ledger.Tx) (err error) {
				finding, err = decide(tx, id, who, note)
				return err
			}); err != nil {
				return err
			}
			finding.NextStep = inv.commandsFor(insiders).Complete(finding.NextStep)
			return inv.say(finding, "Finding %d (%s) is %s by %s.", finding.ID, finding.Kind, outcome, finding.AcknowledgedBy)
		},
	})
}
