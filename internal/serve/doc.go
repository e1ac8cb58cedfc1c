// Package serve is the one HTTP listener of a process. A [Router] puts three things on it: the probes and the metrics,
// which a [Monitor] gathers, and the sites, which are the gateway and the console. No metric names a tender or a firm.
//
// Suspicions are confidential. A [Guard] therefore stands before the sites and the metrics. It checks the Host header,
// refuses cross-site writes, and finds out who is calling: from an [Account]'s secret, or from a trusted proxy's
// header. Only on a loopback address may it do without both, and every caller is then the administrator "local".
package serve
