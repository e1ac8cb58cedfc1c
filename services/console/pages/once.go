package pages

import (
	"crypto/rand"
	"html/template"
)

// OnceField names the hidden field that tells one showing of a form from another.
const OnceField = "once"

// once gives that field. Every form that writes must have it.
func once() template.HTML {
	return template.HTML(`<input type="hidden" name="` + OnceField + `" value="` + rand.Text() + `">`)
}
