// Package envelope is the container of every stored model file. It says what a file holds and in which format
// version, and proves that the bytes are whole.
//
// The layout is fixed for good, with integers in little-endian order:
//
//	magic     8 bytes, "BIDSCRN\x1a"
//	length    8 bytes, of the whole file
//	version   4 bytes, of the payload's format
//	kind      1 byte of length, then the name
//	payload
//	SHA-256   32 bytes, of all that precedes it
//
// The checksum detects damage, not forgery: a reader must still validate the payload.
package envelope
