// Package kafka is the one place that talks to Kafka: it creates topics, writes events, replays history
// and runs the worker loop that every service shares.
//
// Delivery is at least once. An offset is committed only after every output is acknowledged. A malformed
// event goes to dead-letters and its partition goes on. A broken broker is retried, never dead-lettered.
//
// Nothing is written to topics that were grown, made anew or compacted: see LayoutError. They can still be read.
package kafka
