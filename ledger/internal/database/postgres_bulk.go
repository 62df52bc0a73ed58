package database

import (
	"context"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"

	"github.com/jmoiron/sqlx"
)

func (p *postgres) insert(ctx context.Context, tx *sqlx.Tx, into Table, rows Rows) error {
	query := fmt.Sprintf("COPY %s (%s) FROM STDIN", into.Name, strings.Join(into.Columns, ", "))
	statement, err := tx.PrepareContext(ctx, query)
	if err != nil {
		return err
	}
	defer statement.Close()
	if err := execEach(ctx, statement, rows); err != nil {
		return err
	}
	_, err = statement.ExecContext(ctx)
	return err
}

func (p *postgres) update(ctx context.Context, tx *sqlx.Tx, statement Statement, rows Rows) error {
	row := rows.appendTo(nil, 0)
	columns := make([][]byte, len(row))
	for i := range rows.count {
		row = rows.appendTo(row[:0], i)
		for c, value := range row {
			columns[c] = appendElement(append(columns[c], ','), value)
		}
	}
	arrays := make([]any, len(columns))
	for c, elements := range columns {
		arrays[c] = "{" + string(elements[1:]) + "}"
	}
	_, err := tx.ExecContext(ctx, statement.Postgres, arrays...)
	return err
}

var elementEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// appendElement writes a value of an array. The driver's own arrays of mixed values go through reflection,
// and leave bytes as they are.
func appendElement(array []byte, value any) []byte {
	switch v := value.(type) {
	case nil:
		return append(array, "NULL"...)
	case int64:
		return strconv.AppendInt(array, v, 10)
	case bool:
		return strconv.AppendBool(array, v)
	case []byte:
		array = append(array, `"\\x`...)
		array = hex.AppendEncode(array, v)
	case string:
		array = append(array, '"')
		array = append(array, elementEscaper.Replace(v)...)
	default:
		return appendElement(array, fmt.Sprint(v))
	}
	return append(array, '"')
}
