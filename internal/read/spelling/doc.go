// Package spelling reads numbers, dates and words as people and their programs write them. Where a text has two
// readings it gives both and never guesses: the other values of its column, or the user, settle it.
package spelling
