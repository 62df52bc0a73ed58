package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/text"
)

// maxOperatorName fits an e-mail address, and keeps the audit readable.
const maxOperatorName = 64

func init() {
	register(&command{
		name: "operator", group: groupOperate, summary: "say whose signed calls are accepted, and audit them",
		subcommands: []*command{
			{
				name: "add", summary: "enrol a key under an operator's name", arguments: []string{"NAME", "ADDRESS"},
				about:    "An operator may have several keys. They share its budget and call ids, on every deployment in the database.",
				examples: []string{"operator add on-call 0x70997970C51812dc3A010C7d01b50e0d17dc79C8"},
				options:  databaseOptions, run: addOperator,
			},
			{
				name: "revoke", summary: "refuse a key from now on, for good", arguments: []string{"ADDRESS"},
				about:    "What the key did before stands, and `operator audit` shows it.",
				examples: []string{"operator revoke 0x70997970C51812dc3A010C7d01b50e0d17dc79C8"},
				options:  databaseOptions, run: revokeOperator,
			},
			{
				name:     "list",
				summary:  "list keys, and today's calls",
				examples: []string{"operator list --json"},
				options:  databaseOptions,
				run:      listOperators,
			},
			{
				name: "audit", summary: "list accepted calls, and attempts with revoked keys",
				about:    "With --json it prints one entry a line. Exits 3 if a call was accepted after its key's revocation.",
				examples: []string{"operator audit"},
				options:  databaseOptions, run: auditOperators,
			},
		},
	})
}

func parseKeyAddress(argument string) (common.Address, error) {
	address, err := lineage.ParseAddress(argument)
	if err != nil {
		// What was given instead may be the private key.
		return address, usagef("that is not a key's address: give 0x and 40 hex digits, as `cast wallet address` prints")
	}
	return address, nil
}

func addOperator(inv *invocation) error {
	name := strings.TrimSpace(inv.arguments[0])
	if name == "" || text.Printable(name, maxOperatorName) != name || mayBeSecret(name) {
		return usagef("an operator's name is 1 to %d bytes of printable text, such as on-call", maxOperatorName)
	}
	address, err := parseKeyAddress(inv.arguments[1])
	if err != nil {
		return err
	}
	return inv.withStore(ledger.Write, func(s *ledger.Store) error {
		key, err := s.Enrol(inv.ctx, name, address)
		if err != nil {
			return err
		}
		return inv.say(key, "Key %#x may make calls as %s.", key.Address, key.Operator)
	})
}

func revokeOperator(inv *invocation) error {
	address, err := parseKeyAddress(inv.arguments[0])
	if err != nil {
		return err
	}
	return inv.withStore(ledger.Write, func(s *ledger.Store) error {
		key, err := s.Revoke(inv.ctx, address)
		if err != nil {
			return err
		}
		return inv.say(key, "Key %#x of %s is revoked. What it did stands: `arcv-indexer operator audit` shows it.",
			key.Address, key.Operator)
	})
}

func listOperators(inv *invocation) error {
	return inv.withStore(ledger.Read, func(s *ledger.Store) error {
		keys, err := s.OperatorKeys(inv.ctx)
		if err != nil {
			return err
		}
		return inv.print(map[string]any{"keys": append([]ledger.OperatorKey{}, keys...)}, func(w io.Writer) {
			if len(keys) == 0 {
				fmt.Fprintln(w, "No operator is enrolled, so every call is refused.")
			}
			for _, key := range keys {
				standing := "enrolled " + key.EnrolledAt.Format(time.RFC3339)
				if key.RevokedAt != nil {
					standing = "revoked  " + key.RevokedAt.Format(time.RFC3339)
				}
				fmt.Fprintf(w, "%#x  %s  %s, %d call(s) today\n", key.Address, standing, key.Operator, key.CallsToday)
			}
		})
	})
}

func auditOperators(inv *invocation) error {
	return inv.withStore(ledger.Read, func(s *ledger.Store) error {
		// The writer keeps its first error for Flush.
		out := bufio.NewWriter(inv.stdout)
		var entries, breaches int
		err := s.EachAuditedCall(inv.ctx, func(call *ledger.AuditedCall) {
			if entries++; call.AfterRevocation {
				breaches++
			}
			if jsonOption.value(inv) {
				_ = json.NewEncoder(out).Encode(call)
			} else {
				writeAuditedCall(out, call)
			}
		})
		if entries == 0 && err == nil && !jsonOption.value(inv) {
			fmt.Fprintln(out, "No calls.")
		}
		if err = errors.Join(err, out.Flush()); err == nil && breaches > 0 {
			return exitFindings
		}
		return err
	})
}

func writeAuditedCall(w io.Writer, call *ledger.AuditedCall) {
	fmt.Fprintf(w, "%s  %s %#x  %s on chain %d, registry %#x: %s",
		call.Time.Format(time.RFC3339), call.Operator, call.Address, call.Action, call.ChainID, call.Registry, call.Outcome)
	switch {
	case call.AfterRevocation:
		fmt.Fprint(w, ", ACCEPTED AFTER THE KEY WAS REVOKED")
	case !call.Accepted:
		fmt.Fprintf(w, ", refused %d time(s)", call.Attempts)
	case call.KeyRevoked:
		fmt.Fprint(w, ", before the key was revoked")
	}
	if call.CallID != nil {
		fmt.Fprintf(w, " (call %s)", call.CallID)
	}
	fmt.Fprintln(w)
}
