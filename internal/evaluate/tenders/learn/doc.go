// Package learn holds the classifiers that Wallimann, Imhof and Huber compare: the forest, a pruned tree, the lasso,
// and an ensemble of bagged trees, a forest and a neural net.
//
// A learner sees only its training rows. Scales, imputed values, penalties and weights all come from those.
package learn
