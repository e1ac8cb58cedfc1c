// Package score turns a tender's opening into its features, and those into a score, a status and its reasons.
//
// The [Starter] needs no labels: against the market's [Baseline] it weighs how high the price is, how close the bids
// are, and how far the lowest stands from the rest.
//
// [Train] grows a forest on a market's own verdicts, and [Challenge] decides whether that
// should replace the model in use. The services take these steps one event at a time, and a [Run] takes them over a
// fixed set of tenders on all cores, so a file and a stream give the same numbers.
package score
