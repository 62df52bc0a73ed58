package ledger

const SelectUnlogged = selectUnlogged

var ParsePostgres = parsePostgres
