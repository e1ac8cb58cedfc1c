// Package price says how high a tender's winning price is, against comparable tenders of its market. A cartel exists to
// raise the price, and it can spread its bids but not hide that.
//
// [Observe] reads what one tender says of its price. A [Survey] of a market's observations gives its [Norms], which
// need no labels, and those [Norms.Judge] any observation.
package price
