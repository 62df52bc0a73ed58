package upgrade

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/arcv-indexer/arcv-indexer/anvil/world"
)

// mayChange are the fields that hold advice, a schedule or the present day, and no fact.
var mayChange = []string{"next_step", "next_try_at", "calls_today"}

// changedByMigration is all that differs on purpose: an artifact that has not settled yet is downloaded again.
var changedByMigration = []string{
	"arcv-indexer show 4 --json: [0].checks.artifact.result was pass, and is pending",
	"arcv-indexer show 9 --json: [0].checks.artifact.result was pass, and is pending",
	"SELECT * FROM datasets ORDER BY dataset_id: [3].artifact_check was pass, and is pending",
	"SELECT * FROM datasets ORDER BY dataset_id: [8].artifact_check was pass, and is pending",
}

// wantKept checks that JSON values still have every field and value that the release gave. They may have more fields.
func wantKept(t *testing.T, what, released, now string) {
	t.Helper()
	for _, difference := range differences("", decodeAll[any](t, released), decodeAll[any](t, now)) {
		if difference = what + ": " + difference; !slices.Contains(changedByMigration, difference) {
			t.Error(difference)
		}
	}
}

func differences(path string, released, now any) (found []string) {
	switch released := released.(type) {
	case map[string]any:
		fields, _ := now.(map[string]any)
		for name, value := range released {
			field, present := fields[name]
			switch {
			case !present:
				found = append(found, path+"."+name+" is gone")
			case slices.Contains(mayChange, name), isWordingOfCheck(path, name):
			case name == "skipped_checks":
				found = append(found, differences(path+"."+name, value, withoutNewChecks(fmt.Sprint(field)))...)
			default:
				found = append(found, differences(path+"."+name, value, field)...)
			}
		}
	case []any:
		items, _ := now.([]any)
		if len(items) != len(released) {
			return []string{fmt.Sprintf("%s had %d items, and has %d: %v", path, len(released), len(items), items)}
		}
		for i := range released {
			found = append(found, differences(fmt.Sprintf("%s[%d]", path, i), released[i], items[i])...)
		}
	default:
		if released != now {
			return []string{fmt.Sprintf("%s was %v, and is %v", path, released, now)}
		}
	}
	return found
}

// A check's detail is written anew each time that it is shown. A finding's is stored.
func isWordingOfCheck(path, field string) bool {
	return field == "detail" && strings.Contains(path, ".checks.")
}

// withoutNewChecks takes the checks that the release did not have out of a list.
func withoutNewChecks(list string) string {
	return strings.Join(slices.DeleteFunc(strings.Split(list, ","), func(name string) bool { return name == "amount" }), ",")
}

// csvAsJSON gives an object for each row, so that columns are compared by name.
func csvAsJSON(t *testing.T, text string) string {
	t.Helper()
	records := world.Must(csv.NewReader(strings.NewReader(text)).ReadAll())(t)
	var rows []map[string]string
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, column := range records[0] {
			row[column] = record[i]
		}
		rows = append(rows, row)
	}
	return string(world.Must(json.Marshal(rows))(t))
}

// queryAsJSON gives a line for each row.
func (r *released) queryAsJSON(query string) string {
	r.t.Helper()
	rows, err := r.db.Query(query)
	r.do(err)
	defer rows.Close()
	var lines strings.Builder
	for rows.Next() {
		row := map[string]any{}
		r.do(sqlx.MapScan(rows, row))
		for column, value := range row {
			switch value := value.(type) {
			case []byte:
				row[column] = string(value)
			case time.Time:
				row[column] = value.UTC()
			}
		}
		r.do(json.NewEncoder(&lines).Encode(row))
	}
	r.do(rows.Err())
	return lines.String()
}
