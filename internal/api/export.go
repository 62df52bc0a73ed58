package api

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"strconv"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/arcv-indexer/arcv-indexer/internal/export"
	"github.com/arcv-indexer/arcv-indexer/ledger"
)

const (
	// maxExports bounds the temporary files, each of which may hold the whole ledger.
	maxExports = 8
	// downloadTimeout lets a million rows through at 150 kB/s, and ends a client that only sips.
	downloadTimeout = time.Hour
	// downloadChunk must be taken within writeTimeout.
	downloadChunk = 256 << 10
)

var contentTypes = map[export.Format]string{export.CSV: "text/csv; charset=utf-8", export.JSONLines: "application/jsonl"}

type exportRequest struct {
	Format string `query:"format" doc:"csv, the default, or jsonl."`
	Filter
	Choice
}

func (s *server) routeExport() {
	file := &huma.MediaType{Schema: &huma.Schema{Type: huma.TypeString}}
	content := map[string]*huma.MediaType{"text/csv": file, "application/jsonl": file}
	get(s, huma.Operation{
		OperationID: "export", Path: "/v1/export", Summary: "Download datasets as CSV or JSON Lines",
		Responses: map[string]*huma.Response{"200": {Description: "One dataset a line", Content: content}},
	}, func(ctx context.Context, in *exportRequest) (*huma.StreamResponse, error) {
		var bad badParameters
		query, format := in.query(&bad), cmp.Or(orZero(optional(&bad, "format", in.Format, export.ParseFormat)), export.CSV)
		l, err := s.ledger(ctx, in.Choice, bad)
		if err != nil {
			return nil, err
		}
		file := attachment{"arcv-datasets." + string(format), contentTypes[format]}
		return s.sendFile(ctx, l, file, func(w io.Writer, snapshot *ledger.Snapshot) error {
			return export.Write(w, format, snapshot, query)
		})
	})
}

// attachment is what a browser is told of a download.
type attachment struct{ name, contentType string }

// sendFile writes a download to a temporary file first. So the snapshot lasts as long as the database takes, however
// slow the client is, a failure gets a status of its own, and Content-Length gives away a download that was cut.
func (s *server) sendFile(
	ctx context.Context, l *ledger.Ledger, file attachment, write func(io.Writer, *ledger.Snapshot) error,
) (*huma.StreamResponse, error) {
	spool, err := s.newSpool(ctx, s.exports, "exports")
	if err != nil {
		return nil, err
	}
	if err := s.viewAtLength(ctx, l, func(snapshot *ledger.Snapshot) error { return write(spool, snapshot) }); err != nil {
		return nil, err
	}
	size, err := spool.Seek(0, io.SeekCurrent)
	return &huma.StreamResponse{Body: func(response huma.Context) {
		response.SetHeader("Content-Type", file.contentType)
		response.SetHeader("Content-Disposition", `attachment; filename="`+file.name+`"`)
		response.SetHeader("Content-Length", strconv.FormatInt(size, 10))
		download(ctx, response.BodyWriter(), io.NewSectionReader(spool, 0, size))
	}}, err
}

// newSpool takes a place and makes a file, which both last as long as the request.
func (s *server) newSpool(ctx context.Context, files places, what string) (*os.File, error) {
	if err := files.take(ctx, time.Second, what); err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, files.free)
	spool, err := os.CreateTemp("", "arcv-export-")
	if err != nil {
		return nil, err
	}
	// Where an open file may be removed, not even a kill leaves it behind.
	removed := os.Remove(spool.Name()) == nil
	context.AfterFunc(ctx, func() {
		err := spool.Close()
		if !removed {
			err = errors.Join(err, os.Remove(spool.Name()))
		}
		if err != nil {
			s.Logger.Warn("a reply's temporary file is left behind", "error", err)
		}
	})
	return spool, nil
}

func download(ctx context.Context, to io.Writer, from io.Reader) {
	for deadline := time.Now().Add(downloadTimeout); time.Now().Before(deadline); {
		allowWriting(ctx)
		if _, err := io.CopyN(to, from, downloadChunk); err != nil {
			return
		}
	}
}
