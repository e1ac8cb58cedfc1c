// Package wire names the topics and turns their events into bytes and back.
//
// Events are written in Avro's single-object encoding, or for outward topics as JSON or in the Confluent
// wire format. All three are read on every topic, from any compatible writer's schema. Each of our schemas is bound,
// field by field, to a Go struct. goavro reads the schemas that producers bring, and its untyped values stay inside
// this package.
package wire
