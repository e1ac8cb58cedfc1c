// Package tables writes rows as CSV or JSON Lines for programs, and as tables for people. Whatever a
// bidder or a buyer is called stays text: it is never a formula in a spreadsheet or a command to a terminal.
package tables
