// Package webhook sends the change feed to receivers, as the Standard Webhooks specification says or as text for Slack.
//
// Each receiver gets its messages in order and at least once, under ids that no retry or restart
// changes, and holds up nothing but itself. A settlement.final is sent only while its dataset is final,
// with that payment, and another message follows if that ends.
// No log, error or row holds a URL's user, path or query.
package webhook

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/arcv-indexer/arcv-indexer/internal/advice"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

const (
	// idlePoll is how soon another process's change is noticed.
	idlePoll = 500 * time.Millisecond
	// The wait between tries doubles. Everything queues behind a message, so it stays
	// short enough for a mended receiver to catch up soon.
	firstRetry   = 250 * time.Millisecond
	longestRetry = 5 * time.Minute
)

// Config says where messages go. Each in the standard format is signed with every secret.
type Config struct {
	Targets []Target
	Secrets []Secret
	// Commands completes those in a finding's next step.
	Commands advice.Commands
}

// Sender serves one deployment's webhooks. Only its one indexer may use it.
type Sender struct {
	ledger    *ledger.Ledger
	receivers map[string]*receiver
	commands  advice.Commands
	logger    *slog.Logger
}

// NewSender contacts nothing yet.
func NewSender(config Config, ledger *ledger.Ledger, logger *slog.Logger) *Sender {
	s := &Sender{ledger: ledger, receivers: map[string]*receiver{}, commands: config.Commands, logger: logger}
	for _, target := range config.Targets {
		s.receivers[Name(target.URL)] = &receiver{target, config.Secrets}
	}
	return s
}

// Name stands for a URL, which may hold a secret, in rows and logs.
func Name(url string) string { return fmt.Sprintf("wh_%.8x", sha256.Sum256([]byte(url))) }

// Register makes the ledger keep messages for the receivers from now on.
func (s *Sender) Register(ctx context.Context) error {
	var unclaimed []ledger.Webhook
	err := s.ledger.Update(ctx, func(tx *ledger.Tx) (err error) {
		unclaimed, err = tx.RegisterWebhooks(slices.Sorted(maps.Keys(s.receivers)))
		return err
	})
	for _, webhook := range unclaimed {
		s.logger.Warn("messages are kept for a webhook that is no longer configured: "+
			"give its --webhook again, or run `arcv-indexer webhook forget`",
			"webhook", webhook.Name, "undelivered", webhook.Undelivered)
	}
	return err
}

// Run delivers until ctx ends. Whatever fails is tried again.
func (s *Sender) Run(ctx context.Context) error {
	var group sync.WaitGroup
	for name, to := range s.receivers {
		group.Go(func() { s.serve(ctx, name, to) })
	}
	group.Wait()
	return ctx.Err()
}

func (s *Sender) serve(ctx context.Context, name string, to *receiver) {
	logger := s.logger.With("webhook", name, "host", to.host())
	logger.Info("sending webhooks", "format", to.Format, "events", to.Events)
	retry := &backoff.ExponentialBackOff{InitialInterval: firstRetry, MaxInterval: longestRetry, Multiplier: 2, RandomizationFactor: 0.2}
	for ctx.Err() == nil {
		woken, wait := s.ledger.Updated(), idlePoll
		busy, sent, err := s.step(ctx, name, to)
		switch {
		case ctx.Err() != nil:
		case errors.Is(err, ledger.ErrNotFound):
			logger.Warn("the webhook was forgotten, so nothing more is sent to it until a restart")
			return
		case err != nil:
			woken, wait = nil, max(retry.NextBackOff(), to.pause())
			if refusal, ok := errors.AsType[*refusal](err); ok {
				wait = max(wait, min(refusal.retryAfter, longestRetry))
			}
			logger.Warn("a webhook was not delivered; trying again", "error", err, "in", wait.Round(time.Millisecond))
		case busy:
			retry.Reset()
			woken, wait = nil, 0
			if sent {
				wait = to.pause()
			}
		}
		select {
		case <-ctx.Done():
		case <-woken:
		case <-time.After(wait):
		}
	}
}

// step tries the next message once. Repeating it after any failure is safe.
func (s *Sender) step(ctx context.Context, name string, to *receiver) (busy, sent bool, err error) {
	var due *message
	var cursor, next uint64
	var seen ledger.FeedCursor
	err = s.ledger.View(ctx, func(snapshot *ledger.Snapshot) (err error) {
		if seen, err = snapshot.FeedEnd(); err != nil {
			return err
		}
		var notice *ledger.Notice
		if notice, cursor, err = snapshot.NextNotice(name, to.Events); notice == nil || err != nil {
			next = snapshot.FeedPosition
			return err
		}
		next = notice.Position
		due, err = s.compose(snapshot, notice, to)
		return err
	})
	if err == nil && due != nil {
		err = to.post(ctx, due)
	}
	if err != nil || next <= cursor {
		return false, false, err
	}
	return true, due != nil, s.ledger.AdvanceWebhook(ctx, name, cursor, next, seen)
}

// message is the same on every try.
type message struct {
	id   string
	body []byte
}

// compose returns nil for a notice that must no longer be sent.
func (s *Sender) compose(snapshot *ledger.Snapshot, notice *ledger.Notice, to *receiver) (m *message, err error) {
	if current, err := isCurrent(snapshot, notice, to.Events); err != nil || !current {
		return nil, err
	}
	if err := s.completeCommands(notice); err != nil {
		return nil, err
	}
	// A restored database gives out positions a second time, but not at the same moments.
	identity := fmt.Appendf(nil, "%d %s %d %d", snapshot.ChainID, snapshot.RegistryHex(), notice.Position, notice.ChangedAt.UnixMicro())
	m = &message{id: fmt.Sprintf("msg_%.16x", sha256.Sum256(identity))}
	if to.Format == Slack {
		m.body, err = slackBody(&snapshot.Deployment, notice)
	} else {
		m.body, err = standardBody(notice)
	}
	return m, err
}

func standardBody(notice *ledger.Notice) ([]byte, error) {
	return json.Marshal(struct {
		Type      lineage.ChangeType `json:"type"`
		Timestamp time.Time          `json:"timestamp"`
		Data      json.RawMessage    `json:"data"`
	}{notice.Type, notice.ChangedAt.Truncate(time.Second), notice.Subject})
}

func isOfFinding(notice *ledger.Notice) bool {
	return notice.Type == lineage.ChangeFindingOpened || notice.Type == lineage.ChangeFindingResolved
}

// completeCommands changes a finding's next step, and keeps every other byte of it as it was stored.
func (s *Sender) completeCommands(notice *ledger.Notice) error {
	if !isOfFinding(notice) {
		return nil
	}
	var finding lineage.Finding
	if err := json.Unmarshal(notice.Subject, &finding); err != nil {
		return err
	}
	field := func(step string) []byte {
		// A string always marshals.
		value, _ := json.Marshal(step)
		return append([]byte(`"next_step":`), value...)
	}
	notice.Subject = bytes.Replace(notice.Subject, field(finding.NextStep), field(s.commands.Complete(finding.NextStep)), 1)
	return nil
}

// isCurrent is false for a message that says a dataset is final, or no longer is, once that is out of date.
//
// Such a message is passed over, not waited for: waiting would also hold back the messages that say why.
// Nothing is lost, since the change that made it out of date has a message of its own.
func isCurrent(s *ledger.Snapshot, notice *ledger.Notice, events []lineage.ChangeType) (bool, error) {
	if notice.Type != lineage.ChangeSettlementFinal && notice.Type != ledger.NoticeSettlementWithdrawn {
		return true, nil
	}
	var announced lineage.Dataset
	if err := json.Unmarshal(notice.Subject, &announced); err != nil {
		return false, err
	}
	now, err := s.Dataset(announced.DatasetID)
	if err != nil && !errors.Is(err, ledger.ErrNotFound) {
		return false, err
	}
	if notice.Type == ledger.NoticeSettlementWithdrawn {
		// A dispute stands in for the withdrawal only with a receiver that is told of disputes.
		hearsOfDispute := now.Status == lineage.StatusDisputed && slices.Contains(events, lineage.ChangeSettlementDisputed)
		return now.Status != lineage.StatusFinal && !hearsOfDispute, nil
	}
	return lineage.SameSettlement(announced, now), nil
}
