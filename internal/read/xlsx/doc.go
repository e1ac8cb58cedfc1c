// Package xlsx streams the cells of an untrusted workbook, each with its type.
//
// It stands on archive/zip and encoding/xml because excelize's row iterator does not tell the number 1.234 from
// the text "1.234" and ends silently at malformed XML, while its other calls hold a whole sheet, with every
// empty cell, in memory.
package xlsx
