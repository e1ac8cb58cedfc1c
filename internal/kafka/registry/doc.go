// Package registry keeps models, their activations and the markets' baselines on Kafka.
//
// The models topic has one partition, so all workers fold the same events in the same order, and an
// event's offset plus one numbers it as an activation. A model's file lies in chunks on a second topic and
// is fetched only when a worker needs it. Once most of the topic is baselines that later ones have replaced, a summary
// of the rest is stored like a model, and a new view starts from there.
package registry
