package main

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/arcv-indexer/arcv-indexer/internal/app"
)

func init() {
	wait := newSwitch("wait", "ask again until the answer is yes or no")
	timeout := &option[time.Duration]{optionSpec{name: "timeout", placeholder: "TIME", usage: "the TIME after which the answer is: not known yet", shownDefault: "none"}, parseDuration}
	register(&command{
		name: "payable", group: groupVerify, summary: "for validators: may this dataset be paid?", arguments: []string{"ID"},
		about: "Yes (exit 0) takes a Pending record in the newest state, and an artifact that is verified and archived. No is exit 3.\n" +
			"Not known yet is exit 1, and no reason to reject. It needs no ledger, but uses one to save the download and to find conflicts.",
		examples: []string{"payable 42 --config arcv.toml", "payable 42 --wait --timeout 2h --config arcv.toml"},
		options:  options([]anyOption{wait, timeout}, inquiryOptions),
		run: func(inv *invocation) error {
			id, err := inv.datasetID()
			if err != nil {
				return err
			}
			ctx := inv.ctx
			if limit := timeout.given(inv); limit != nil {
				var cancel context.CancelFunc
				ctx, cancel = context.WithTimeout(ctx, *limit)
				defer cancel()
			}
			return inv.inquire(func(q *app.Inquiry) error {
				p, err := q.Payable(ctx, id, wait.value(inv))
				if err != nil {
					return err
				}
				return inv.answer(p.Answer, p, func(w io.Writer) { writePayability(w, &p) })
			})
		},
	})
}

func writePayability(w io.Writer, p *app.Payability) {
	verdict := map[app.Answer]string{app.Yes: "Yes, dataset %s may be paid", app.No: "No, do not pay dataset %s", app.Unknown: "Not known yet for dataset %s"}[p.Answer]
	fmt.Fprintf(w, verdict+": %s.\n", p.DatasetID, p.Detail)
	if p.Answer == app.Yes && !p.Ledger {
		fmt.Fprintln(w, "There is no ledger, so it was not compared with other datasets.")
	}
}
