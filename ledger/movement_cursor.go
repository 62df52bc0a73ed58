package ledger

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"

	"github.com/arcv-indexer/arcv-indexer/escrow"
)

// ErrMovementGone means that a cursor's movement is not in the books, so pages that were read before no longer hold.
var ErrMovementGone = errors.New("the movement that it names is not in the books")

// MovementCursor names a movement by its id, since its number changes when an earlier one is found.
// The block lets an index find it.
type MovementCursor struct {
	block uint64
	id    string
}

// CursorOf is the cursor from which a list goes on after a movement.
func CursorOf(m *escrow.Movement) MovementCursor { return MovementCursor{m.BlockNumber, m.ID} }

func (c MovementCursor) String() string { return fmt.Sprintf("%d-%s", c.block, c.id) }

// A height of 18 digits fits the databases' integers.
var movementCursor = regexp.MustCompile(`^([0-9]{1,18})-([A-Z2-7]{20})$`)

// ParseMovementCursor reads what String wrote.
func ParseMovementCursor(text string) (MovementCursor, error) {
	parts := movementCursor.FindStringSubmatch(text)
	if parts == nil {
		return MovementCursor{}, fmt.Errorf("%.60q is not a cursor of movements: use the one that the page before gave", text)
	}
	block, err := strconv.ParseUint(parts[1], 10, 64)
	return MovementCursor{block, parts[2]}, err
}

// MovementsAfter is Movements from a cursor on, or from the start if it is nil. It may return ErrMovementGone.
func (s *Snapshot) MovementsAfter(cursor *MovementCursor, q MovementQuery) ([]escrow.Movement, error) {
	if cursor == nil {
		return s.Movements(q)
	}
	var numbers []uint64
	err := s.db.Select(&numbers, `SELECT number FROM ledger_movements WHERE deployment_id = $1 AND block_number = $2 AND id = $3`,
		s.id, cursor.block, cursor.id)
	if err != nil {
		return nil, err
	}
	if len(numbers) == 0 || cursor.block >= s.bookedTo {
		return nil, ErrMovementGone
	}
	q.After = numbers[0]
	return s.Movements(q)
}
