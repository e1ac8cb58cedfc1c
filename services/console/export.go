package console

import (
	"bytes"
	"io"
	"mime"
	"strings"
	"time"
	"unicode"

	"go.uber.org/zap"

	"github.com/bidscreen/bidscreen/internal/report"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

func (c *Console) exportHTML(v *visit) error { return c.export(v, "html", (*report.Case).WriteHTML) }

func (c *Console) exportCSV(v *visit) error { return c.export(v, "csv", (*report.Case).WriteCSV) }

func (c *Console) export(v *visit, format string, write func(*report.Case, io.Writer) error) error {
	subject := report.RefOf("", v.query)
	file, err := report.Gather(c.source, c.origin(v), subject)
	if err != nil {
		return err
	}
	return c.download(v, file, string(subject.Kind), format, write)
}

// origin is that of a case file which a visit asks for.
func (c *Console) origin(v *visit) report.Origin {
	origin := report.Origin{At: time.Now(), By: v.frame.Caller.Name, Budget: c.registry.Budget(), OpeningJSON: wire.Openings.AppendJSON}
	if v.frame.Behind {
		origin.Options = []string{"made while events were still being read, so it may be incomplete"}
	}
	return origin
}

// download sends a case file as html or csv. The kind of its subject goes into its name and the log.
func (c *Console) download(v *visit, file *report.Case, kind, format string, write func(*report.Case, io.Writer) error) error {
	var content bytes.Buffer
	if err := write(file, &content); err != nil {
		return err
	}
	c.bus.Log.Info("case exported", zap.String("by", file.By), zap.String("kind", kind), zap.String("data_sha256", file.Hash))
	words := strings.FieldsFunc(file.Title, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
	name := []rune(strings.Join(append([]string{"case", kind}, words...), "-"))
	h := v.w.Header()
	h.Set("Content-Type", "text/"+format+"; charset=utf-8")
	h.Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": string(name[:min(len(name), 60)]) + "." + format}))
	_, _ = content.WriteTo(v.w) // a visitor who has left needs no answer
	return nil
}
