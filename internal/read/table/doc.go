// Package table reads delimited text, xlsx and JSON into compact columns. It finds the header, matches it to the
// fields of a Schema, and settles how each column spells its numbers or dates.
package table
