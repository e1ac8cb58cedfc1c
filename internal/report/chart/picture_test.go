package chart

import (
	"bytes"
	"encoding/xml"
	"errors"
	"image/png"
	"io"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/pkg/interaction/raster"
)

func TestPicturesAreLabelledAndTheTitleStaysText(t *testing.T) {
	const title = `<script>A & "B"</script>`
	var picture bytes.Buffer
	if err := WriteInteraction(&picture, raster.Typical(), title+"\x00", "svg"); err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	for decoder := xml.NewDecoder(&picture); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatal(err)
		}
		if chars, ok := token.(xml.CharData); ok {
			text.Write(chars)
		}
	}
	for _, want := range []string{title, "tenders: 30", "The firm's bid", "A rival's bid", "lowest", "highest"} {
		if !strings.Contains(text.String(), want) {
			t.Errorf("the SVG's text lacks %q", want)
		}
	}
	if err := WriteInteraction(&picture, new(raster.View), title, "png"); err != nil {
		t.Fatal(err)
	}
	if c, err := png.DecodeConfig(&picture); err != nil || c.Width != 480 || c.Height != 480 {
		t.Errorf("the PNG is %dx%d: %v", c.Width, c.Height, err)
	}
}
