// Package firms scores a firm from its tenders' scores, its interaction plots and its co-bidding, and says whether the
// evidence on it is beyond chance.
package firms
