// Package columns holds lists and texts in flat arrays, and stores such arrays in a model file.
//
// Millions of rows then cost the garbage collector nothing, and the same rows always give the same bytes.
package columns
