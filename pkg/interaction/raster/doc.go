// Package raster draws the interaction plots of Huber and Imhof, "Flagging cartel participants with deep learning
// based on convolutional neural networks".
//
// Each tender's bids are scaled so that the lowest is 0 and the highest is 1. A firm's plot has a dot for each rival
// in each of its tenders, at (its own bid, the rival's bid). Rivals that compete fill the square. Cover bids keep away
// from the winner, which empties the lower left.
//
// A View gathers one firm's dots, and a Canvas turns it into a tensor.
package raster
