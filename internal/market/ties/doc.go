// Package ties finds what joins firms that bid as rivals, such as one owner or one address. A tie is shown on the tender,
// and counted for its two firms and their group. It is evidence, and moves no score.
//
// An Index finds the ties that links give. A Tally counts ties of any kind, so another source of them needs only to add
// its own to each tender's.
package ties
