// Package upgrade tests that ledgers which earlier releases wrote open whole, and are decided again by today's rules.
// testdata/format1/README.md says what the ledgers hold and how they were made.
package upgrade
