// Package recommend ranks the companies worth inviting to a tender, and the tenders worth a company's bid.
//
// A model learns from who won, and from a register of companies. It reads no losing bid, since knowing who bid is what a
// cartel needs: a list, its order and its reasons are the same whoever lost. It is given no score, flag or verdict, so a
// list can neither reveal nor depend on a suspicion of rigging.
package recommend
