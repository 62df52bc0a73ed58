package jobs

import (
	"context"
	"log/slog"
	"reflect"
	"time"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/indexer"
	"github.com/arcv-indexer/arcv-indexer/internal/advice"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// asideFor is how long a fault must last to be a finding. One false answer is only logged.
const asideFor = time.Second

// EndpointWatch tells the ledger which endpoints are set aside, so that findings, metrics and probes show it in every process.
type EndpointWatch struct {
	Ledger    *ledger.Ledger
	Client    *chain.Client
	Obstacles *indexer.Obstacles
	Logger    *slog.Logger
}

// Run reports what has lasted, until ctx ends or the ledger is lost.
func (w EndpointWatch) Run(ctx context.Context) error {
	var seen lineage.SetAside
	seenSince := time.Now()
	return keepWorking(ctx, w.Logger, "reporting the endpoints", never, func(ctx context.Context) (bool, error) {
		aside, causes := w.present()
		if !reflect.DeepEqual(aside, seen) {
			seen, seenSince = aside, time.Now()
		}
		if time.Since(seenSince) < asideFor {
			return false, nil
		}
		return false, w.report(ctx, aside, causes)
	})
}

// Resolve is for a process that has done all its work. It ends what an earlier one reported, unless that still holds.
func (w EndpointWatch) Resolve(ctx context.Context) error {
	if _, causes := w.present(); len(causes) > 0 {
		return nil
	}
	return w.report(ctx, lineage.SetAside{}, nil)
}

func (w EndpointWatch) present() (aside lineage.SetAside, causes []lineage.Cause) {
	endpoints, all := w.Client.SetAside()
	aside.All = all
	for _, endpoint := range endpoints {
		aside.Endpoints = append(aside.Endpoints, endpoint.ID)
		causes = append(causes, lineage.EndpointSetAside(endpoint.ID, endpoint.Name, advice.Add(endpoint.Reason).Error()))
	}
	if obstacle := w.Obstacles.Any(); obstacle != nil {
		var names []string
		for _, voter := range w.Client.Voters() {
			names = append(names, voter.Name())
		}
		aside.All = true
		causes = append(causes, lineage.NoEndpointFits(names, advice.Add(obstacle).Error()))
	}
	return aside, causes
}

func (w EndpointWatch) report(ctx context.Context, aside lineage.SetAside, causes []lineage.Cause) error {
	stored, err := ledger.Get(ctx, w.Ledger, (*ledger.Snapshot).SetAside)
	if err != nil || reflect.DeepEqual(stored, aside) {
		return err
	}
	for _, cause := range causes {
		w.Logger.Error(cause.Detail)
	}
	return w.Ledger.Update(ctx, func(tx *ledger.Tx) error { return tx.ReportSetAside(aside, causes) })
}
