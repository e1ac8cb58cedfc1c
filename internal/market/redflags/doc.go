// Package redflags computes five indicators from "Red Flags in Public Procurement" by the Open Contracting
// Partnership, with the default thresholds of its tool Cardinal. They support a lead, and move no score.
package redflags
