// Package export writes the ledger as a file. Amounts are exact, and no cell of the CSV is a formula,
// whatever a contributor put on the chain and whichever separator a spreadsheet expects.
package export

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"

	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Format is a kind of file, named as its extension.
type Format string

// The formats.
const (
	CSV       Format = "csv"
	JSONLines Format = "jsonl"
)

// ParseFormat reads a format's name.
func ParseFormat(text string) (Format, error) {
	if format := Format(strings.ToLower(text)); format == CSV || format == JSONLines {
		return format, nil
	}
	return "", fmt.Errorf("%.40q is not a format: use csv or jsonl", text)
}

// Write writes the datasets that fit the query, holding one page at a time.
func Write(w io.Writer, format Format, s *ledger.Snapshot, query ledger.DatasetQuery) error {
	out := bufio.NewWriterSize(w, 64<<10)
	if format == JSONLines {
		encoder := json.NewEncoder(out)
		return errors.Join(s.EachDataset(query, func(d *lineage.Dataset) error { return encoder.Encode(d) }), out.Flush())
	}
	table := csv.NewWriter(out)
	if err := table.Write(header); err != nil {
		return err
	}
	err := s.EachDataset(query, func(d *lineage.Dataset) error {
		for _, line := range linesOf(d, &query) {
			if err := table.Write(row(line)); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	table.Flush()
	return errors.Join(table.Error(), out.Flush())
}

// header has an amount three times. Spreadsheets keep 15 digits of anything that looks like a number,
// and the tricks against that are formulas or break programs. So amount_text has its unit, and stays text.
var header = []string{
	"chain_id", "registry", "dataset_id", "bounty_id", "contributor", "status", "reason",
	"amount", "amount_decimal", "amount_text",
	"payment_time", "payment_block_number", "payment_block_hash", "payment_tx_hash", "payment_log_index",
	"submission_time", "submission_block_number", "submission_block_hash", "submission_tx_hash", "submission_log_index",
	"data_sha256", "arweave_tx_id", "archived", "finalized_at", "skipped_checks",
	"recipient", "waivers", "artifact_kind", "artifact_size", "artifact_shards",
	"download_bytes", "download_total_bytes", "download_shards", "download_total_shards",
	"payable", "payable_reason",
}

// line is one row of the CSV: a dataset with one of its payments, or with none.
type line struct {
	*lineage.Dataset
	// These three hide the dataset's own, which tell of its first payment.
	Payment   *lineage.LogRef
	Recipient *common.Address
	Amount    *lineage.Uint256
}

// linesOf gives a dataset that was paid more than once a line for each payment that fits the query,
// so that the amounts of a period add up to its report.
func linesOf(d *lineage.Dataset, query *ledger.DatasetQuery) []line {
	lines := []line{{Dataset: d, Payment: d.Payment.Log(), Recipient: d.Recipient, Amount: d.Amount}}
	if len(d.ExtraPayments) == 0 {
		return lines
	}
	for i := range d.ExtraPayments {
		extra := &d.ExtraPayments[i]
		lines = append(lines, line{Dataset: d, Payment: &extra.LogRef, Recipient: &extra.Recipient, Amount: &extra.Amount})
	}
	return slices.DeleteFunc(lines, func(l line) bool {
		address := query.Contributor
		concernsAddress := address == nil || *address == *d.Contributor || *address == *l.Recipient
		return !concernsAddress || !query.Covers(l.Payment.Time)
	})
}

func row(d line) []string {
	var bounty, contributor, recipient, units, decimal, withUnit, digest, arweaveID, archived, finalizedAt string
	if d.BountyID != nil {
		bounty = d.BountyID.String()
	}
	if d.Contributor != nil {
		contributor = hexutil.Encode(d.Contributor[:])
	}
	if d.Recipient != nil {
		recipient = hexutil.Encode(d.Recipient[:])
	}
	if d.Amount != nil {
		units, decimal = d.Amount.String(), d.Currency.Decimal(d.Amount.Big())
		withUnit = d.Currency.Format(d.Amount.Big())
	}
	if d.DataSHA256 != nil {
		digest = d.DataSHA256.Hex()
	}
	if d.ArweaveTxID != nil {
		arweaveID = inert(*d.ArweaveTxID)
	}
	if d.Archived != nil {
		archived = strconv.FormatBool(*d.Archived)
	}
	if d.FinalizedAt != nil {
		finalizedAt = d.FinalizedAt.Format(time.RFC3339)
	}
	var skipped []string
	for _, name := range d.Checks.With(lineage.Skipped) {
		skipped = append(skipped, string(name))
	}
	cells := append(make([]string, 0, len(header)), strconv.FormatUint(d.ChainID, 10), hexutil.Encode(d.Registry[:]),
		d.DatasetID.String(), bounty, contributor, string(d.Status), string(d.Reason), units, decimal, withUnit)
	cells = appendLog(appendLog(cells, d.Payment), d.Submission)
	cells = append(cells, digest, arweaveID, archived, finalizedAt, strings.Join(skipped, ","), recipient, waiversCell(&d.Checks))
	cells = append(cells, cellOf(d.ArtifactKind), cellOf(d.ArtifactSize), cellOf(d.ArtifactShards))
	cells = appendDownload(cells, d.Download)
	payable := cmp.Or(d.Payable, &lineage.Payable{})
	return append(cells, string(payable.Answer), string(payable.Reason))
}

func appendDownload(cells []string, p *lineage.DownloadProgress) []string {
	if p == nil {
		return append(cells, "", "", "", "")
	}
	return append(cells, cellOf(&p.Bytes), cellOf(p.TotalBytes), cellOf(&p.Shards), cellOf(&p.TotalShards))
}

// cellOf is empty for nil. It is not for text from outside.
func cellOf[T any](value *T) string {
	if value == nil {
		return ""
	}
	return fmt.Sprint(*value)
}

// waiversCell starts with a check's name, so it is no formula. Each word is made inert, in case spaces are taken for separators.
func waiversCell(checks *lineage.Checks) string {
	var words []string
	for i, check := range checks.InOrder() {
		if check.Waiver == nil {
			continue
		}
		sentence := fmt.Sprintf("%s waived by %s: %s", lineage.CheckNames[i], check.Waiver.By, check.Waiver.Reason)
		for word := range strings.FieldsSeq(sentence) {
			words = append(words, inert(word))
		}
	}
	return strings.Join(words, " ")
}

func appendLog(cells []string, log *lineage.LogRef) []string {
	if log == nil {
		return append(cells, "", "", "", "", "")
	}
	return append(cells, log.Time.Format(time.RFC3339), strconv.FormatUint(log.BlockNumber, 10),
		log.BlockHash.Hex(), log.TxHash.Hex(), strconv.FormatUint(log.LogIndex, 10))
}

// inert makes a cell of a value that outsiders write. Percent-encoding leaves a real Arweave id as it is,
// and takes out the quotes and separators with which any other could start a cell of its own.
func inert(text string) string {
	cell := url.PathEscape(text)
	if strings.IndexAny(cell, "=+-@") == 0 {
		return "'" + cell
	}
	return cell
}
