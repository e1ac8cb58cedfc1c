// Package registry keeps models, their activations and the markets' baselines on Kafka.
//
// The models topic has one partition, so all workers fold the same events in the same order, and an
// event's offset plus one numbers it as an activation. A model's file lies in chunks on a second topic and
// is fetched only when a worker needs it.
package registry
