package store

const SelectUnlogged = selectUnlogged
