// Package tenders measures ways of flagging tenders, on tenders whose labels are known.
//
// It follows the protocol of Wallimann, Imhof and Huber, "A Machine Learning Approach for Flagging Incomplete
// Bid-Rigging Cartels" (Computational Economics, 2022), and adds the tests that a new user's situation calls for:
// later tenders, and a market that the model has never seen.
package tenders
