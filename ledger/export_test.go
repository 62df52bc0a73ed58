package ledger

const SelectUnlogged = selectUnlogged
