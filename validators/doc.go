// Package validators says whether Arc's validators signed a block. It is pure: package indexer asks the endpoints.
//
// It guarantees that a certificate passes only if more than two thirds of the power of a trusted set signed its
// height and hash, and that a trusted set changes only by events of a block that the set before it certified.
// It cannot know that no such event was left out.
//
//   - What is signed, and when does it count? certificate.go.
//   - Where does trust begin? genesis.go, or the user's file.go.
//   - How does a set change? event.go, and history.go for which set signs which block.
//   - When is a change looked for, and what holds certificates back meanwhile? progress.go.
//   - What does the registry itself say? state.go.
package validators
