// Package interaction scores how a firm's bids lie among its rivals', with a convolutional network on its plot.
//
// The embedded Starter needs no labels. A History gathers reviewed tenders and firms. Train, FitStarter and Challenge
// learn from it.
//
// A network must not learn that one class has more bidders or more tenders than the other. So plots are always drawn
// in pairs, one of each label, with the same number of tenders and the same number of rivals in each.
package interaction
