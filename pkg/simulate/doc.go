// Package simulate makes procurement markets in which the truth is known: which tenders were rigged, and by
// whom. It serves the demo, tests and benchmarks.
//
// Firms of unequal size work one trade from one town. They bid near home, so honest neighbours meet often,
// and they price their own cost plus a margin that falls with the number of rivals. A cartel holds one trade
// in one region for a period: it picks a winner, raises the price and has the other members cover it. The buyer
// may set a floor, list only the best bids, or award by the mean of the bids.
//
// A market is a function of its Config alone, on every platform. Tenders and companies are made as they are
// read, so memory grows with the firms and not with the tenders. Every name is invented.
package simulate
