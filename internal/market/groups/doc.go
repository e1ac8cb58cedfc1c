// Package groups finds sets of firms that may be cartels.
//
// Neighbours in one trade meet often, so keeping company ranks a group and never flags it. A flag needs evidence of
// conduct too: in the prices, in how the bids lie, or in who wins. Each signal is set against honest firms that lean the
// same way, and allows for all the groups that the search could have tried. decide has the rule.
package groups
