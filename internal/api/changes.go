package api

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"reflect"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/arcv-indexer/arcv-indexer/ledger"
)

const (
	eventStream = "text/event-stream"
	// maxStreams leaves half of the connections to other requests.
	maxStreams = maxConnections / 2
	// heartbeat is within the minute after which proxies end a silent response.
	heartbeat = 15 * time.Second
)

// Changes is a part of the change feed, which has no last page.
type Changes struct {
	Items  []ledger.Change   `json:"items" nullable:"false"`
	Next   *string           `json:"next" doc:"The cursor after these items, or null if there are none yet."`
	Cursor ledger.FeedCursor `json:"cursor" doc:"Where to resume, also if there are no items."`
}

type changesRequest struct {
	Cursor      string `query:"cursor" doc:"A cursor from this route, or now for the feed's end. The default is its start."`
	Limit       int    `query:"limit" minimum:"1" maximum:"1000" default:"100" doc:"The most items in a page. A stream has no limit."`
	Accept      string `header:"Accept" doc:"text/event-stream asks for server-sent events."`
	LastEventID string `header:"Last-Event-ID" doc:"What a stream that reconnects sends. It outranks cursor."`
	Choice
}

func (s *server) routeChanges() {
	schemas := s.api.OpenAPI().Components.Schemas
	get(s, huma.Operation{
		OperationID: "list-changes", Path: "/v1/changes", Summary: "Follow changes of status and findings, in commit order",
		Responses: map[string]*huma.Response{"200": {
			Description: "A page, or a stream of unnamed events whose id is a cursor and whose data is a Change",
			Content: map[string]*huma.MediaType{
				"application/json": {Schema: schemas.Schema(reflect.TypeFor[Changes](), true, "")},
				eventStream:        {Schema: &huma.Schema{Type: huma.TypeString}},
			},
		}},
	}, s.changes)
}

func (s *server) changes(ctx context.Context, in *changesRequest) (*huma.StreamResponse, error) {
	var bad badParameters
	var page Changes
	from := cmp.Or(in.LastEventID, in.Cursor, "0")
	if err := page.Cursor.UnmarshalText([]byte(from)); err != nil && from != "now" {
		bad.add("cursor", err.Error()+": give one that it sent, or now")
	}
	l, err := s.ledger(ctx, in.Choice, bad)
	if err != nil {
		return nil, err
	}
	streaming := strings.Contains(in.Accept, eventStream)
	if streaming {
		// The cursor is still checked, while a refusal can have its own status.
		in.Limit = 0
	}
	reading, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	if err := l.View(reading, func(snapshot *ledger.Snapshot) (err error) {
		if from == "now" {
			if page.Cursor, err = snapshot.FeedEnd(); err != nil {
				return err
			}
		}
		page.Items, err = snapshot.Feed(page.Cursor, in.Limit)
		return err
	}); err != nil {
		return nil, err
	}
	if streaming {
		if err := s.streams.take(ctx, time.Second, "event streams"); err != nil {
			return nil, err
		}
		context.AfterFunc(ctx, s.streams.free)
		return &huma.StreamResponse{Body: func(response huma.Context) { s.stream(response, l, page.Cursor) }}, nil
	}
	if count := len(page.Items); count > 0 {
		page.Cursor = page.Items[count-1].Cursor
		page.Next = new(page.Cursor.String())
	}
	body, err := json.Marshal(page)
	return &huma.StreamResponse{Body: func(response huma.Context) {
		response.SetHeader("Content-Type", "application/json")
		// It fails only if the client has gone.
		_, _ = response.BodyWriter().Write(body)
	}}, err
}

// stream ends at the first error. The client then reconnects with its last id, and is served or told why not.
func (s *server) stream(response huma.Context, ledger *ledger.Ledger, cursor ledger.FeedCursor) {
	response.SetHeader("Content-Type", eventStream)
	// Without this, nginx holds events back until its buffer is full.
	response.SetHeader("X-Accel-Buffering", "no")
	if response.Method() == http.MethodHead {
		return
	}
	ctx := response.Context()
	send := func(text []byte) bool {
		allowWriting(ctx)
		_, err := response.BodyWriter().Write(text)
		return err == nil && controllerOf(ctx).Flush() == nil
	}
	defer s.feed.subscribe()()
	// An id alone is no event, but a client that began at "now" resumes from it.
	for text := fmt.Appendf(nil, "retry: 1000\nid: %s\n\n", cursor); send(text); {
		s.feed.await(ctx, ledger, cursor, heartbeat)
		batch, err := s.feed.after(ctx, ledger, cursor)
		if err != nil {
			return
		}
		if cursor, text = batch.last, batch.events; len(text) == 0 {
			text = []byte(": heartbeat\n\n")
		}
	}
}

// writeEvent relies on JSON having no raw line break, so that no text can end an event or forge one.
func writeEvent(to *bytes.Buffer, change *ledger.Change) error {
	fmt.Fprintf(to, "id: %s\ndata: ", change.Cursor)
	err := json.NewEncoder(to).Encode(change)
	to.WriteByte('\n')
	return err
}
