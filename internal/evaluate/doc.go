// Package evaluate holds the result of every evaluation, a Section, and the Printer that writes it for people, for
// programs and as plots.
//
// The protocols lie below it, one package for each paper: tenders, firms and recommendations. Each has a Run that
// hands over its sections as they are finished, and the Columns of its CSV.
package evaluate
