package transfer

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/klauspost/compress/zstd"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/read/spelling"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// maxReleaseBytes is as much as the gateway merges for one request.
const maxReleaseBytes = 128 << 20

// eachRelease passes over the markets that are left out.
func (x *exporter) eachRelease(ctx context.Context, use func(market string, e *entry) error) error {
	expander, err := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(maxReleaseBytes))
	if err != nil {
		return err
	}
	defer expander.Close()
	return x.bus.SurvivingReleases(ctx, x.ends[kafka.JournalTopic], func(r kafka.Record) error {
		market := string(tender.IDInKey(r.Key, 0))
		if x.leavesOut(market) {
			return nil
		}
		release, err := expander.DecodeAll(r.Value, nil)
		if err != nil {
			return fmt.Errorf("offset %d of partition %d of %s is damaged: %w", r.Offset, r.Partition, r.Topic, err)
		}
		return use(market, &entry{Topic: r.Topic, At: r.Time, Stamp: r.Stamp, Key: string(r.Key), value: release})
	})
}

// organisationFields are those of OCDS that hold a firm, a reference to one, or a list of them.
var organisationFields = []string{"parties", "tenderers", "tenderer", "suppliers", "payee"}

// organisation is what OCDS identifies a firm by.
type organisation struct{ local, scheme, registered, name, legalName string }

func organisationOf(value any) organisation {
	object, isObject := value.(map[string]any)
	if !isObject {
		return organisation{local: textOf(value)}
	}
	id, _ := object["identifier"].(map[string]any)
	return organisation{textOf(object["id"]), textOf(id["scheme"]), textOf(id["id"]), textOf(object["name"]), textOf(id["legalName"])}
}

func textOf(value any) string {
	switch value := value.(type) {
	case string:
		return spelling.Tidy(value)
	case json.Number:
		return value.String()
	}
	return ""
}

// erasedAs returns the id under which an organisation is an erased firm, if it is one. Where it has a number in a
// register, its name does not decide.
func (e *eraser) erasedAs(market string, o organisation) string {
	if e.markets[market] == nil { // it has nothing but releases
		return ""
	}
	ids := []string{o.scheme + "-" + o.registered}
	for _, id := range []string{o.registered, o.local} {
		if distinctive(id) {
			ids = append(ids, id)
		}
	}
	if name := cmp.Or(o.name, o.legalName); !distinctive(o.registered) {
		ids = append(ids, cmp.Or(e.releaseNames[name], name))
	}
	if i := slices.IndexFunc(ids, func(id string) bool { return e.erases(market, id) }); i >= 0 {
		return e.markets[market].firms.ID(ids[i])
	}
	return ""
}

// learnFromRelease adds the names and numbers that only a release gives an erased firm.
func (e *eraser) learnFromRelease(market string, release []byte) error {
	_, err := rewriteRelease(release, func(value any) any {
		o := organisationOf(value)
		firm := e.erasedAs(market, o)
		for _, text := range []string{o.name, o.legalName, o.registered} {
			if firm != "" && distinctive(text) {
				e.add(text)
				e.releaseNames[text] = firm
			}
		}
		return value
	}, func(text string, _ textKind) string { return text })
	return err
}

// eraseFromRelease leaves of an erased firm only an id within the process, so that later releases still merge with its
// bids. Its address, its contacts and all else go.
func (e *eraser) eraseFromRelease(market string, release []byte) ([]byte, error) {
	return rewriteRelease(release, func(value any) any {
		o := organisationOf(value)
		firm := e.erasedAs(market, o)
		if firm == "" {
			return value
		}
		if o.local == "" || e.erases(market, o.local) && distinctive(o.local) {
			o.local = e.marker(cmp.Or(o.local, firm), identifier)
		}
		return map[string]any{"id": o.local}
	}, e.scrub)
}

// rewriteRelease passes each organisation of a release through one function, and then each text through another. It
// returns the release as it was where neither changes anything, so that the gateway knows it if it is posted again.
func rewriteRelease(release []byte, organisation func(any) any, text func(string, textKind) string) ([]byte, error) {
	decoder := json.NewDecoder(bytes.NewReader(release))
	decoder.UseNumber()
	var tree any
	if err := decoder.Decode(&tree); err != nil {
		return nil, err
	}
	before, err := json.Marshal(tree)
	if err != nil {
		return nil, err
	}
	after, err := json.Marshal(rewriting{organisation, text}.rewrite("", tree))
	if bytes.Equal(before, after) {
		return release, nil
	}
	return after, err
}

type rewriting struct {
	organisation func(any) any
	text         func(string, textKind) string
}

func (r rewriting) rewrite(field string, value any) any {
	if list, isList := value.([]any); isList {
		for i := range list {
			list[i] = r.rewrite(field, list[i])
		}
		return list
	}
	if slices.Contains(organisationFields, field) {
		value = r.organisation(value)
	}
	switch value := value.(type) {
	case string:
		return r.text(value, kindOfField[field])
	case map[string]any:
		object := make(map[string]any, len(value))
		for _, name := range slices.Sorted(maps.Keys(value)) {
			object[r.text(name, identifier)] = r.rewrite(name, value[name])
		}
		return object
	}
	return value
}
