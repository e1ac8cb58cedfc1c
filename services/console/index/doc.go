// Package index is the console's copy of the topics, in one SQLite file that can be deleted at any time.
//
// Everything that has a page or a row is an [Entry], which keeps the bytes of its highest version. An entry puts
// itself on ordered lists (a firm's tenders, the record of verdicts) and under search words, so each page is a short
// range of keys. The keys of tenders, which are most, are written as sorted runs and not row by row.
//
// Monthly figures are kept as running counts. The flags, a small share of all entries, are also
// held in memory, where any mix of filters is one pass over a few numbers each.
package index
