// Package serve is what a process offers over HTTP: the listener and guard that the gateway and the console share,
// and the metrics and readiness that it tells its operators. No metric names a tender or a firm.
//
// Suspicions are confidential. A [Guard] therefore checks the Host header, refuses cross-site writes, and
// finds out who is calling: from an account's secret, or from a trusted proxy's header. Only on a loopback
// address may it do without both, and every caller is then the administrator "local".
package serve
