// Package services runs any of the services below it in one process, with one listener and, where no Kafka is named,
// the embedded broker.
package services
