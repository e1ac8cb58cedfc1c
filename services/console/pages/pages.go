// Package pages renders the console's pages: its own, and the views of package report in its frame.
package pages

import (
	"bytes"
	"embed"
	"html/template"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/bidscreen/bidscreen/internal/report"
	"github.com/bidscreen/bidscreen/internal/serve"
)

//go:embed templates
var templateFiles embed.FS

// Static holds the script and the icon, under static/.
//
//go:embed static
var Static embed.FS

// Frame is what surrounds a page of the console.
type Frame struct {
	Title string
	// Section is the address of the menu's entry that the page belongs to.
	Section string
	Query   string // in the search box
	Caller  serve.Caller
	// Done says what was just done, and Failed what could not be.
	Done, Failed string
	Behind       bool
	Changes      int64
	// Cases are those that hold what the page is about.
	Cases []CaseLink
	// Bare leaves out the menu and the search, which lead to scores.
	Bare bool
}

// Investigates is false for a buyer, whose pages must tell nothing of the investigators' work.
func (f Frame) Investigates() bool { return f.Caller.Is(serve.Investigator) }

var templates = sync.OnceValue(func() *template.Template {
	funcs := template.FuncMap{"subject": report.SubjectOf, "preview": preview, "join": strings.Join, "once": once}
	return template.Must(report.LinkedTemplates().Funcs(funcs).ParseFS(templateFiles, "templates/*.html"))
})

// Render returns a page of the console: the named template, in its frame.
func Render(name string, frame Frame, content any) ([]byte, error) {
	var page bytes.Buffer
	page.Grow(32 << 10)
	for _, part := range []struct {
		name string
		data any
	}{{"top", frame}, {name, content}, {"bottom", frame}} {
		if err := templates().ExecuteTemplate(&page, part.name, part.data); err != nil {
			return nil, err
		}
	}
	return page.Bytes(), nil
}

// preview shows bytes as text, with a dot for each that is not.
func preview(value []byte) string {
	runes := []rune(string(value))
	for i, r := range runes {
		if r == utf8.RuneError || !unicode.IsPrint(r) && !unicode.IsSpace(r) {
			runes[i] = '·'
		}
	}
	return string(runes)
}
