// Package recommendations measures the recommenders on awards whose winners are known.
//
// Tenders are split 80/20, at random or by date. A model is trained on the first part and then frozen. Each
// award of the second part counts as a hit if its winner is listed for its notice, so a winner that the first
// part never saw is a miss unless the register brings it in.
package recommendations
