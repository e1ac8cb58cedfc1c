// Package recompute has only a test, which works out the figures of real case files again from their CSV. It takes
// nothing from the product but those two files.
//
// A section on a case's subject, and any on a tender, is recomputed from that case's own CSV. What rests on the whole market
// comes from the CSVs of all its tenders' cases together. A figure that the test has no rule for fails it. Its rules pass
// over the charts, and over what takes a model: scores of firms and groups, chances, the usual price and closeness,
// and with those a group's overcharge and the firms that would fit it.
package recompute
