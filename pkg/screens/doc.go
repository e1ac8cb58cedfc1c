// Package screens computes the 81 predictors of Wallimann, Imhof and Huber's summary screens from the bids of one
// tender: nine screens of the whole tender, their mean, median, minimum and maximum over every subgroup of three and
// of four bids, and four plain figures. docs/reference/screens.md gives the formulas.
package screens
