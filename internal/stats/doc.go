// Package stats holds the statistics that several stages share: quantiles, the logistic function, and the measures of
// how well scores and flags tell collusive tenders from competitive ones.
package stats
