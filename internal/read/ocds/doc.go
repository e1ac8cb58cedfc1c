// Package ocds reads the Open Contracting Data Standard 1.1, with its bids and lots extensions, as publishers
// really emit it. Releases are read as a stream, of which only the fields that bidscreen uses are kept. Those
// of one contracting process are then merged, and yield openings, notices, awards and companies.
package ocds
