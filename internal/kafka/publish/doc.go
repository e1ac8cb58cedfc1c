// Package publish takes files into the pipeline. It reads them whole before it sends anything, so a file
// that is refused leaves no part of itself on the topics.
package publish
