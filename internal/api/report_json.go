package api

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"

	"github.com/danielgtaylor/huma/v2"

	"github.com/arcv-indexer/arcv-indexer/ledger"
)

// jsonFormat is the library's, but writes a report a line at a time. With 100,000 contributors, the encoder's
// buffers for the whole would take more memory than all else in the process.
var jsonFormat = huma.Format{
	Unmarshal: huma.DefaultJSONFormat.Unmarshal,
	Marshal: func(w io.Writer, body any) error {
		if report, isReport := body.(ledger.Report); isReport {
			return writeReport(w, report)
		}
		return huma.DefaultJSONFormat.Marshal(w, body)
	},
}

// writeReport relies on the contributors being a report's last field.
func writeReport(w io.Writer, report ledger.Report) error {
	const ending = "]}\n"
	contributors := report.Contributors
	report.Contributors = []ledger.ContributorSum{}
	var start bytes.Buffer
	if err := huma.DefaultJSONFormat.Marshal(&start, report); err != nil {
		return err
	}

	// Flush reports the first failure of a write.
	out := bufio.NewWriter(w)
	_, _ = out.Write(bytes.TrimSuffix(start.Bytes(), []byte(ending)))
	for i := range contributors {
		line, err := json.Marshal(&contributors[i])
		if err != nil {
			return err
		}
		if i > 0 {
			_ = out.WriteByte(',')
		}
		_, _ = out.Write(line)
	}
	_, _ = out.WriteString(ending)
	return out.Flush()
}
