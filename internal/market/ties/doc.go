// Package ties finds what joins firms that bid as rivals, such as one owner or one address. A tie is shown on the tender,
// and counted for its two firms and their group. It is evidence, and moves no score.
//
// An Index finds the ties that links give, and ByPrices words those of unit prices. A Tally counts ties of any kind.
package ties
