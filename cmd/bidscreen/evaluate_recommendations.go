package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/bidscreen/bidscreen/internal/evaluate/recommendations"
	"github.com/bidscreen/bidscreen/internal/report/tables"
	"github.com/bidscreen/bidscreen/internal/wording"
)

type evaluateRecommendations struct {
	Awards         []string                `arg:"" name:"awards" help:"Files with a row for each award: a notice's columns, and winner_id."`
	Beside         besideAwards            `embed:""`
	Split          []recommendations.Split `enum:"random,latest" default:"random,latest" help:"Which fifth of the tenders to hold back: ${enum}."`
	Seed           uint64                  `placeholder:"N" help:"The seed of the split."`
	CategoryPrefix int                     `default:"2" placeholder:"N" help:"Group categories by their first N characters; 0 takes them whole (default: 2)."`
	Reading        reading                 `embed:""`
	Printing       printing                `embed:""`
}

func (*evaluateRecommendations) Help() string {
	return `Both methods are trained on four fifths of the tenders, and frozen. Top K is the share of the other awards whose winner is among the first K listed.

Examples:

  bidscreen evaluate recommendations awards.csv
  bidscreen evaluate recommendations awards.csv --companies register.csv --split latest --format csv`
}

func (c *evaluateRecommendations) Run(ctx context.Context, t *terminal) error {
	d, err := c.Beside.read(t, &c.Reading, c.Awards)
	if err != nil {
		return err
	}
	if d.RegisterListsOnlyWinners() {
		t.tell("The register lists little but these awards' winners, future ones included. Only those of the training part are kept in it.")
	}
	var all []*recommendations.Result
	for _, split := range c.Split {
		r, err := recommendations.Run(ctx, d, recommendations.Options{Split: split, Seed: c.Seed, CategoryPrefix: c.CategoryPrefix, Progress: t.meter.Report})
		if errors.Is(err, recommendations.ErrUndated) && len(c.Split) > 1 {
			t.tell("The latest split is left out: %v.", err)
			continue
		} else if err != nil {
			return err
		}
		all = append(all, r)
	}
	if c.Printing.Format != tables.Table {
		return writeMeasures(t, c.Printing.Format, all, d.Discounts())
	}
	for _, r := range all {
		if err := c.printSplit(t, r); err != nil {
			return err
		}
	}
	sheet := tables.NewSheet("OFFERS", "AWARDS", "MEDIAN DISCOUNT")
	for _, discount := range d.Discounts() {
		sheet.Add(offersName(discount.Offers), wording.Count(discount.Awards), inPercent(discount.Median))
	}
	return sheet.Print(t.out)
}

func inPercent(share float64) string { return wording.Fixed(100*share, 1) + "%" }

func offersName(offers int) string {
	if offers == recommendations.MostOffers {
		return strconv.Itoa(offers) + " or more"
	}
	return strconv.Itoa(offers)
}

func (c *evaluateRecommendations) printSplit(t *terminal, r *recommendations.Result) error {
	fmt.Fprintf(t.out, "Split %s: trained on %s, tested on %s with %s. %s of those went to a past winner.\n\n",
		r.Split, wording.Plural(r.Trained, "tender"), wording.Count(r.Tested), wording.Plural(r.Awards, "award"), inPercent(r.SeenBefore))
	methods := tables.NewSheet("METHOD", "TOP 1", "TOP 5", "TOP 10", "TOP 30", "BALANCED ACCURACY", "MACRO PRECISION", "OUT-OF-BAG ERROR")
	cells := func(name string, m recommendations.Method) []string {
		cells := []string{name}
		for _, share := range slices.Concat(m.Top[:], []float64{m.BalancedAccuracy, m.MacroPrecision}) {
			cells = append(cells, inPercent(share))
		}
		return cells
	}
	methods.Add(append(cells("ranked (the default)", r.Default), "")...)
	methods.Add(append(cells("the paper's forest", r.Forest), inPercent(r.OutOfBagError))...)
	groups := tables.NewSheet("THE PAPER'S GROUP", "ACCURACY", "MEAN SIZE", "MEDIAN SIZE")
	for _, g := range r.Groups {
		groups.Add(append([]string{g.Preset}, groupCells(g)...)...)
	}
	categories := tables.NewSheet("CATEGORY", "AWARDS", "RANKED TOP 5", "RANKED TOP 30", "FOREST TOP 5", "MEDIUM GROUP", "MEAN SIZE", "MEDIAN SIZE")
	for _, k := range r.Categories[:min(len(r.Categories), max(0, c.Printing.Rows/2))] {
		categories.Add(append([]string{k.Name, wording.Count(k.Awards), inPercent(k.Default.Top[1]), inPercent(k.Default.Top[3]), inPercent(k.Forest.Top[1])}, groupCells(k.Group)...)...)
	}
	for _, sheet := range []*tables.Sheet{methods, groups, categories} {
		if sheet == groups && len(r.Groups) == 0 {
			continue
		}
		if err := sheet.Print(t.out); err != nil {
			return err
		}
		fmt.Fprintln(t.out)
	}
	return nil
}

func groupCells(g recommendations.Group) []string {
	return []string{inPercent(g.Accuracy), wording.Fixed(g.MeanSize, 1), wording.Fixed(g.MedianSize, 0)}
}

// writeMeasures writes a row for each measure. Its scope is all, a category, or a number of offers.
func writeMeasures(t *terminal, format tables.Format, all []*recommendations.Result, discounts []recommendations.Discount) error {
	layout := tables.NewLayout(format, "split", "method", "scope", "measure", "value", "awards")
	buf := layout.Header()
	var split, scope string
	var awards int
	put := func(method, measure string, value float64) {
		row := layout.Row(buf)
		buf = row.Text(split).Text(method).Text(scope).Text(measure).Number(value).Number(float64(awards)).End()
	}
	putMethod := func(name string, m recommendations.Method) {
		for k, top := range recommendations.Tops {
			put(name, "top_"+strconv.Itoa(top), m.Top[k])
		}
		put(name, "balanced_accuracy", m.BalancedAccuracy)
		put(name, "macro_precision", m.MacroPrecision)
	}
	putGroup := func(g recommendations.Group) {
		put("paper-"+g.Preset, "accuracy", g.Accuracy)
		put("paper-"+g.Preset, "mean_group_size", g.MeanSize)
		put("paper-"+g.Preset, "median_group_size", g.MedianSize)
	}
	for _, r := range all {
		split, scope, awards = string(r.Split), "all", r.Awards
		put("", "winner_seen_before", r.SeenBefore)
		putMethod("ranked", r.Default)
		putMethod("paper-forest", r.Forest)
		put("paper-forest", "out_of_bag_error", r.OutOfBagError)
		for _, g := range r.Groups {
			putGroup(g)
		}
		for _, k := range r.Categories {
			scope, awards = "category "+k.Name, k.Awards
			putMethod("ranked", k.Default)
			putMethod("paper-forest", k.Forest)
			putGroup(k.Group)
		}
	}
	for _, d := range discounts {
		split, scope, awards = "", "offers "+offersName(d.Offers), d.Awards
		put("", "median_discount", d.Median)
	}
	_, err := t.out.Write(buf)
	return err
}
