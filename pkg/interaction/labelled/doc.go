// Package labelled holds the tenders whose bids have labels, and draws interaction plots from them at random. Both
// the training of a network and its evaluation start here.
package labelled
