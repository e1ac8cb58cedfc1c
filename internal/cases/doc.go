// Package cases holds investigators' cases. It works each one out from its steps on the topic cases, and remembers
// what each person has been shown of it.
package cases
