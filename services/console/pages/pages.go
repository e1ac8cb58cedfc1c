// Package pages turns the index into HTML. The console and the case file use the same templates and style sheet.
package pages

import (
	"bytes"
	"embed"
	"html/template"
	"io"
	"sync"

	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/internal/serve"
	"github.com/bidscreen/bidscreen/services/console/index"
)

//go:embed templates
var templates embed.FS

// Static holds the style sheet, the script and the icon, under static/.
//
//go:embed static
var Static embed.FS

// Reader gathers what a page shows.
type Reader struct {
	Index *index.Index
	// Baseline returns a market's baseline, or nil.
	Baseline func(market string) *score.Baseline
}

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
}

func parse(linked bool) func() *template.Template {
	return sync.OnceValue(func() *template.Template {
		return template.Must(template.New("").Funcs(templateFuncs).Funcs(linking(linked)).ParseFS(templates, "templates/*.html"))
	})
}

var live, standalone = parse(true), parse(false)

// Render returns a page of the console: the named template, in its frame.
func Render(name string, frame Frame, content any) ([]byte, error) {
	var page bytes.Buffer
	page.Grow(32 << 10)
	for _, part := range []struct {
		name string
		data any
	}{{"top", frame}, {name, content}, {"bottom", frame}} {
		if err := live().ExecuteTemplate(&page, part.name, part.data); err != nil {
			return nil, err
		}
	}
	return page.Bytes(), nil
}

// WriteCase writes a case file, which has its style sheet in it, and no link or script.
func WriteCase(w io.Writer, content any) error {
	return standalone().ExecuteTemplate(w, "case", content)
}
