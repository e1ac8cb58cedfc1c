package report

import (
	"embed"
	"html/template"
	"sync"
)

//go:embed templates
var templateFiles embed.FS

// Stylesheet is that of the views, in a case file and in the console.
//
//go:embed style.css
var Stylesheet string

// LinkedTemplates returns a new set of the views' templates, in which names are links to the console's pages. The
// console adds its own pages to it, and defines the blocks "new-verdict" and "rankings", which a case file leaves empty.
func LinkedTemplates() *template.Template { return parseTemplates(true) }

var caseTemplates = sync.OnceValue(func() *template.Template { return parseTemplates(false) })

func parseTemplates(linked bool) *template.Template {
	return template.Must(template.New("").Funcs(wordingFuncs).Funcs(linkFuncs(linked)).ParseFS(templateFiles, "templates/*.html"))
}
