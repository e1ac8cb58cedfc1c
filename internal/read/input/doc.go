// Package input turns untrusted bytes into a bounded stream of a known format, and names the place of what is
// wrong in it. It undoes gzip and the text encoding, and walks JSON without holding what is skipped.
package input
