// Package firms measures the CNN and the firm score, on bids whose labels are known.
//
// It follows the protocol of Huber and Imhof, "Flagging cartel participants with deep learning based on convolutional
// neural networks", and adds a stricter one in which neither shared tenders nor the number of dots can give a label away.
package firms
