package ledger

const (
	SelectUnlogged = selectUnlogged
	SelectLongOpen = selectLongOpen
)
