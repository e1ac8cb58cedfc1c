// Package broker runs a Kafka broker inside the process, so that bidscreen works with nothing installed.
//
// It serves one machine. It has no authentication and does not bound the size of a request, so it listens
// on loopback only. Use Apache Kafka for anything that must outlive a disk.
package broker
