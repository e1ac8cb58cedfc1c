// Package overcharge estimates when a group's conduct began and ended, and how far it raised prices.
//
// A yardstick, fitted to the market's other tenders, says what price each of the group's wins should have had. Every
// possible period is then weighed by how well it explains the group's tenders, and each gives an overcharge of its own.
// The estimate is their weighted mixture, so its interval allows for the dates not being known.
package overcharge
