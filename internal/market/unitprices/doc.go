// Package unitprices finds rivals whose unit prices are equal, or in one ratio, on far more items than is usual in their
// market, as happens when they work from one sheet.
//
// A Schedule lays one tender's prices side by side. Compare reduces it to a few counts for each pair of bids, and Judge
// sets those against the whole market's.
package unitprices
