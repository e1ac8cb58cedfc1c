// Package groups finds sets of firms that may be cartels.
//
// Neighbours in one trade meet often, so co-bidding alone ranks a group and never flags it. A flag needs two of three
// signals beyond chance: co-bidding, shared tenders that look rigged, and members' bids that lie close together. Taking
// turns to win is enough alone.
package groups
