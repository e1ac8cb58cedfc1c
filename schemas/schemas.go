// Package schemas embeds the Avro schemas, which are the one definition of each event.
package schemas

import "embed"

// Files holds one self-contained .avsc file for each topic. A field that was added after the first release has the
// attribute "since", the version of the schemas that brought it. Without such fields a schema is its earlier form.
//
//go:embed *.avsc
var Files embed.FS
