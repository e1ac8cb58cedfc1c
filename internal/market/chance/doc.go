// Package chance says how likely chance alone is to give what was seen of a firm or a group.
package chance
