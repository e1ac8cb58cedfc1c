// Package ledger holds a market's past tenders in order of time, with who won and who else bid.
//
// A ledger depends only on the latest award and opening of each key, never on the order in which they came.
// It keeps no amount that was bid or awarded.
package ledger
