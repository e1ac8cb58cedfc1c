// Package transfer copies a store's record to a file, and from there into another store. The record is what was
// published and the choice of models. The services derive all else from it.
package transfer
