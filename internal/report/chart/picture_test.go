package chart

import (
	"bytes"
	"encoding/xml"
	"errors"
	"image/png"
	"io"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/interaction/raster"
)

func TestPicturesAreLabelledAndTheTitleStaysText(t *testing.T) {
	const title = `<script>A & "B"</script>`
	var picture bytes.Buffer
	testenv.Must(t, WriteInteraction(&picture, raster.Typical(), title+"\x00", "svg"))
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
	testenv.Contains(t, text.String(), title, "tenders: 30", "The firm's bid", "A rival's bid", "lowest", "highest")
	testenv.Must(t, WriteInteraction(&picture, new(raster.View), title, "png"))
	if c, err := png.DecodeConfig(&picture); err != nil || c.Width != 480 || c.Height != 480 {
		t.Errorf("the PNG is %dx%d: %v", c.Width, c.Height, err)
	}
}
