package store

const SelectUnlogged = selectUnlogged

var ParsePostgres = parsePostgres
