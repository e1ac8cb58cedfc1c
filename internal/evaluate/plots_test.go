package evaluate

import (
	"bytes"
	"fmt"
	"image/color"
	"image/png"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/testenv"
)

func Example_chartNames() {
	var names chartNames
	section, chart := &Section{Part: "protocol", Market: "../Roads, north"}, Chart{Subject: "sample 4+"}
	fmt.Println(names.next(section, chart))
	fmt.Println(names.next(section, chart))
	// Output:
	// roc-protocol-roads-north-4plus.png
	// roc-protocol-roads-north-4plus-2.png
}

func TestANameFitsAFileSystem(t *testing.T) {
	if name := new(chartNames).next(&Section{Market: strings.Repeat("𠀀", 300)}, Chart{}); len(name) > 255 {
		t.Errorf("%d bytes", len(name))
	}
}

// ink counts the pixels of the first colour in the upper left and the lower right quarter.
func ink(t *testing.T, chart Chart) (upperLeft, lowerRight int) {
	t.Helper()
	file, err := chartPNG(&Section{Title: "$\\title", Market: "道路\x1b"}, chart)
	testenv.Must(t, err)
	picture, err := png.Decode(bytes.NewReader(file))
	testenv.Must(t, err)
	half := picture.Bounds().Dx() / 2
	for i := range half * half {
		if color.RGBAModel.Convert(picture.At(i%half, i/half)) == palette[0] {
			upperLeft++
		}
		if color.RGBAModel.Convert(picture.At(half+i%half, half+i/half)) == palette[0] {
			lowerRight++
		}
	}
	return upperLeft, lowerRight
}

func TestAGoodCurveBendsToTheUpperLeft(t *testing.T) {
	if good, bad := ink(t, Chart{Curves: []Curve{{Name: "good", Caught: []float64{0.9, 0.95, 1}}}}); good < 3*bad || good == 0 {
		t.Errorf("%d pixels in the upper left, %d in the lower right", good, bad)
	}
}

func TestTheLongestBarIsOnTop(t *testing.T) {
	if top, bottom := ink(t, Chart{Bars: []Bar{{Name: "cv", Share: 0.9}, {Name: "rd", Share: 0.1}}}); top == 0 || bottom > 0 {
		t.Errorf("%d pixels in the upper left, %d in the lower right", top, bottom)
	}
}
