// Package report holds the one view of a tender, a firm, a group and a market, and the case file that is made of those
// views: one printable HTML page that needs nothing else, and a CSV of its bids.
//
// A view is read from a [Source]. The console's source is its index of the topics, and a [Study] makes one of files, so
// both show the same. Below it, listing prints what the commands list, tables writes rows, and chart draws.
package report
