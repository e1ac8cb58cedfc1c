package listing

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2/maybe"

	"github.com/bidscreen/bidscreen/internal/market"
	"github.com/bidscreen/bidscreen/internal/report"
	"github.com/bidscreen/bidscreen/internal/report/chart"
	"github.com/bidscreen/bidscreen/pkg/interaction/raster"
)

// Plot is one firm's interaction plot.
type Plot struct {
	*raster.View
	Title string
}

// PlotFirm plots a firm's tenders of one year or, for 0, of all. The firm's market may be left out where it has only one.
func PlotFirm(book *market.Book, firm report.Ref, year int) (*Plot, error) {
	var plot *Plot
	for _, name := range book.Markets() {
		if firm.Market != "" && firm.Market != name {
			continue
		}
		view, title, found := book.Review(name).Plot(firm.ID, func(y int) bool { return year == 0 || y == year })
		if !found {
			continue
		}
		if plot != nil {
			return nil, &report.AmbiguousError{Subject: report.FirmRef(name, firm.ID)}
		}
		plot = &Plot{view, title}
	}
	if plot == nil {
		return nil, &report.UnknownError{Subject: firm}
	}
	if year != 0 {
		plot.Title += fmt.Sprintf(", %d", year)
	}
	if plot.Tenders == 0 {
		return nil, fmt.Errorf("%s: no tender has a rival's bid and prices that differ, so there is nothing to plot", plot.Title)
	}
	return plot, nil
}

// Save writes the plot to a file whose name ends in .png or .svg.
func (p *Plot) Save(path string) error {
	format := strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
	var picture bytes.Buffer
	if err := chart.WriteInteraction(&picture, p.View, p.Title, format); err != nil {
		return err
	}
	return maybe.WriteFile(path, picture.Bytes(), 0o600)
}
