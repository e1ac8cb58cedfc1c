// Package cnn trains and runs a small convolutional network that sorts sparse, square pictures into two classes.
//
// The network is a few 3x3 convolutions with zero padding, each followed by ReLU and 2x2 max pooling, then dropout,
// a dense layer of 32 with ReLU, and one logit. The convolutions have no bias, so blank paper stays zero through all
// of them, and every layer works only on the values that are not zero.
//
// A network gives the same bits on every processor. Training is repeatable on one kind of processor: it uses fused
// multiply-adds where there is AVX2, and gonum elsewhere.
package cnn
