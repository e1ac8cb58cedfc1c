// Package evidence draws the candidates for a notice from a market's past, and describes each one: in numbers
// for the ranker, and in words for people.
//
// Nothing here knows a language or a scheme of codes. Codes are alike by the rarity of the prefix that they
// share, and buyers and categories by the winners that they share. Buyers are alike by name too.
package evidence
