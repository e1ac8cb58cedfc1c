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
	origin := report.Origin{At: time.Now(), By: v.frame.Caller.Name, Budget: c.registry.Budget(), OpeningJSON: wire.Openings.AppendJSON}
	if v.frame.Behind {
		origin.Options = []string{"made while events were still being read, so it may be incomplete"}
	}
	file, err := report.Gather(c.source, origin, subject)
	if err != nil {
		return err
	}
	var content bytes.Buffer
	if err := write(file, &content); err != nil {
		return err
	}
	c.bus.Log.Info("case exported", zap.String("by", origin.By), zap.String("kind", string(subject.Kind)), zap.String("data_sha256", file.Hash))
	words := strings.FieldsFunc(file.Title, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
	name := []rune(strings.Join(append([]string{"case", string(subject.Kind)}, words...), "-"))
	h := v.w.Header()
	h.Set("Content-Type", "text/"+format+"; charset=utf-8")
	h.Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": string(name[:min(len(name), 60)]) + "." + format}))
	_, _ = content.WriteTo(v.w) // a visitor who has left needs no answer
	return nil
}
