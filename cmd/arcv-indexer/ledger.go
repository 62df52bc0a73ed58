package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// withStore opens the database. It never creates or upgrades one.
func (inv *invocation) withStore(access ledger.Access, use func(*ledger.Store) error) error {
	config, err := inv.config()
	if err != nil {
		return err
	}
	config.Store.Access = access
	s, err := ledger.Open(inv.ctx, config.Store)
	if err != nil {
		return err
	}
	defer s.Close()
	return use(s)
}

// withLedger opens the one deployment that the flags choose.
func (inv *invocation) withLedger(access ledger.Access, use func(*ledger.Ledger) error) error {
	return inv.withStore(access, func(s *ledger.Store) error {
		fitting, err := inv.deployments(s)
		if err != nil {
			return err
		}
		if len(fitting) > 1 {
			return &ledger.ChoiceError{Ambiguous: true, Deployments: fitting}
		}
		return use(s.Ledger(&fitting[0]))
	})
}

// deployments lists those that the flags fit, of which there is at least one.
func (inv *invocation) deployments(s *ledger.Store) ([]ledger.Deployment, error) {
	config, err := inv.config()
	if err != nil {
		return nil, err
	}
	fitting, err := s.FindAll(inv.ctx, inv.selector(&config))
	if choice, ok := errors.AsType[*ledger.ChoiceError](err); ok && len(choice.Deployments) == 0 {
		return nil, fmt.Errorf("%w in %s: run `arcv-indexer sync` first", err, s.Name())
	}
	return fitting, err
}

// view reads one consistent state of the chosen ledger.
func (inv *invocation) view(read func(*ledger.Snapshot) error) error {
	return inv.withLedger(ledger.Read, func(l *ledger.Ledger) error { return l.View(inv.ctx, read) })
}

// update changes the chosen ledger.
func (inv *invocation) update(write func(*ledger.Tx) error) error {
	return inv.withLedger(ledger.Write, func(l *ledger.Ledger) error { return l.Update(inv.ctx, write) })
}

// datasetID reads the command's first argument.
func (inv *invocation) datasetID() (lineage.Uint256, error) {
	id, err := lineage.FindDatasetID(strings.TrimSpace(inv.arguments[0]))
	if err != nil {
		return id, usagef("%w: give a dataset id", err)
	}
	return id, nil
}
