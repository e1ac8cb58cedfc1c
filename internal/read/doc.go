// Package read reads bids, verdicts, notices, awards and companies from files as people really have them:
// delimited text, xlsx, JSON, JSON Lines and OCDS, plain or in gzip. A file's content tells its format.
//
// What is ambiguous is an *input.SettingError, to which the caller adds its advice. A bid that cannot be read stays in
// its tender with a fault, so that the tender is never scored on the rest. The input may be untrusted: see package
// input for the limits.
package read
