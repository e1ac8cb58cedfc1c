package transfer_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/kafka/registry"
	"github.com/bidscreen/bidscreen/internal/kafka/transfer"
	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

func TestVerdictsKeepTheirTimesAndModelsTheirChoice(t *testing.T) {
	from, ctx := newStore(t), t.Context()
	out := from.NewOutbox("test")
	out.At = time.Now().Add(-time.Hour).Truncate(time.Second)
	testenv.Must(t, out.Put(ctx, wire.Verdicts, &tender.Verdict{Market: "roads", TenderID: "t", Label: tender.Collusive}))
	testenv.Must(t, out.Flush(ctx))
	before := registry.New(from)
	for _, name := range []string{"first", "second", "third"} {
		_, err := before.Promote(ctx, "roads", registry.File{Kind: registry.Screen, Name: name, Bytes: []byte(name)}, "better")
		testenv.Must(t, err)
	}
	testenv.Must(t, before.Rollback(ctx, registry.Screen, "roads", "an operator"))
	testenv.Must(t, before.SetBudget(ctx, 0.02))

	to := copyOf(t, from)
	after := registry.New(to)
	testenv.Must(t, after.Sync(ctx))
	want(t, "the models", after.Catalogue(), before.Catalogue())
	want(t, "the model to go back to", after.Previous(registry.Screen, "roads"), "first")
	want(t, "the budget", after.Budget(), 0.02)
	file, err := after.Fetch(ctx, "second")
	want(t, "the file", []any{string(file), err}, "[second <nil>]")
	var times []int64
	testenv.Must(t, to.Replay(ctx, wire.Verdicts, func(e *kafka.Event[tender.Verdict]) error {
		times = append(times, e.Value.CountsFrom(e.Record.Time).Unix())
		return nil
	}))
	want(t, "the verdicts' times", times, []int64{out.At.Unix()})
}

func TestRevisionsInTwoPartitionsKeepTheirOrder(t *testing.T) {
	from := newStore(t)
	out, wanted := from.NewOutbox("test"), map[string][]string{}
	for round, title := range []string{"first", "second"} {
		out.At = time.Now().Add(time.Duration(round-2) * time.Minute)
		for i := range 6 {
			id := fmt.Sprint(i)
			out.Partition = new((i + round) % 2)
			testenv.Must(t, out.PutBytes(t.Context(), wire.Openings.Spec, []byte(id), []byte(opening(id, title))))
			wanted[id] = append(wanted[id], title)
		}
	}
	testenv.Must(t, out.Flush(t.Context()))
	kafkatest.NewAdmin(t, from).Grow(wire.Openings.Spec, 4)
	want(t, "the revisions", titlesOf(t, copyOf(t, from)), wanted)
}

func TestAReplayedDeadLetterStaysBehindItsCorrection(t *testing.T) {
	from, ctx := newStore(t), t.Context()
	kafkatest.SendBytes(t, from, wire.Openings.Spec, "t", opening("t", "refused"), "not an opening", opening("t", "corrected"))
	out := from.NewOutbox("test")
	testenv.Must(t, from.Replay(ctx, wire.Openings, func(e *kafka.Event[tender.Opening]) error {
		if e.Value.Title != "refused" {
			return nil
		}
		return out.Reject(ctx, e.Record, errors.New("its schema was unknown"))
	}))
	testenv.Must(t, out.Flush(ctx))
	resent, err := from.ResendAll(ctx, kafka.LetterFilter{}, nil)
	want(t, "the letters resent", []any{resent, err}, "[1 <nil>]")

	path, report := export(t, from, transfer.Options{})
	want(t, "the revisions", titlesOf(t, imported(t, from, path)), "map[t:[refused corrected]]")
	want(t, "the notes", report.Notes, "[Left out 1 record of tenders.opened that cannot be read.]")
}

func TestTheOpeningsOfADeletedTopicComeFromTheirFeatures(t *testing.T) {
	from := newStore(t)
	kafkatest.SendBytes(t, from, wire.Openings.Spec, "t", opening("t", "first"), opening("t", "second"))
	for position, o := range kafkatest.All(t, from, wire.Openings) {
		var features tender.Features
		new(score.Extractor).Extract(&o, int64(position), &features)
		kafkatest.Send(t, from, wire.Features, features)
	}
	admin := kafkatest.NewAdmin(t, from)
	admin.Delete(wire.Openings.Spec)
	admin.Create(wire.Openings.Spec, 2)
	want(t, "the revisions", titlesOf(t, copyOf(t, from)), "map[t:[second]]")
}

func TestWhatWasWithdrawnOrIsLeftOutIsNotCarriedOver(t *testing.T) {
	from, ctx := newStore(t), t.Context()
	const header = "tender_id,title,bidder_id,amount,label\n"
	good := publish(t, from, read.KindBids, "roads", header+"t,right,a,1000,competitive\n")
	bad := publish(t, from, read.KindBids, "roads", header+"t,mistaken,a,1000,collusive\nu,mistaken,a,1000,collusive\n")
	for _, market := range []string{"trial", "secret"} {
		publish(t, from, read.KindBids, market, header+"v,mistaken,a,1000,collusive\n")
		postRelease(t, from, market+"|ocds-1", `{"ocid": "ocds-1", "tender": {"title": "mistaken"}}`)
	}
	_, err := from.WithdrawPublication(ctx, bad, "")
	testenv.Must(t, err)
	_, err = from.WithdrawMarket(ctx, "trial", "")
	testenv.Must(t, err)
	publish(t, from, read.KindBids, "trial", header+"v,afresh,a,1000,\n")

	path, _ := export(t, from, transfer.Options{WithoutMarkets: []string{"secret"}})
	for _, word := range []string{"mistaken", "collusive", "secret"} {
		if strings.Contains(testenv.Read(t, path), word) {
			t.Errorf("the export has %q", word)
		}
	}
	to := imported(t, from, path)
	want(t, "the revisions", titlesOf(t, to), "map[t:[right] v:[afresh]]")
	undone, err := to.WithdrawPublication(ctx, good, "")
	want(t, "withdrawing from the copy", []any{len(undone.Counts), err}, "[2 <nil>]")
}

func TestAFailedExportLeavesTheEarlierOne(t *testing.T) {
	from := newStore(t)
	kafkatest.SendBytes(t, from, wire.Openings.Spec, "t", opening("t", "first"))
	path, _ := export(t, from, transfer.Options{})
	info, err := os.Stat(path)
	testenv.Must(t, err)
	if runtime.GOOS != "windows" {
		want(t, "the mode", info.Mode(), "-rw-------")
	}
	earlier := testenv.Read(t, path)
	for says, o := range map[string]transfer.Options{
		`no market "raods"`: {WithoutMarkets: []string{"raods"}},
		`the firm "nobody"`: {WithoutFirms: []string{"nobody"}},
	} {
		_, err := transfer.Export(t.Context(), from, path, o)
		testenv.Contains(t, fmt.Sprint(err), says)
	}
	_, err = transfer.Export(t.Context(), emptyStore(t, from), path, transfer.Options{})
	testenv.Contains(t, fmt.Sprint(err), "no topics with the prefix")
	files, err := os.ReadDir(filepath.Dir(path))
	want(t, "the folder", []any{len(files), err, testenv.Read(t, path) == earlier}, "[1 <nil> true]")
}

func TestImportRefusesADamagedFileAndAStoreInUse(t *testing.T) {
	from := newStore(t)
	kafkatest.SendBytes(t, from, wire.Openings.Spec, "t", opening("t", "first"))
	path, _ := export(t, from, transfer.Options{})
	whole, to := testenv.Read(t, path), emptyStore(t, from)
	for says, content := range map[string]string{
		"checksum is wrong": strings.Replace(whole, "first", "firsu", 1),
		"cut short":         whole[:len(whole)/2],
		"upgrade bidscreen": strings.Replace(whole, "format 1", "format 2", 1),
		"not a file that":   "tender_id,amount\n",
	} {
		damaged := filepath.Join(t.TempDir(), "damaged")
		testenv.Must(t, os.WriteFile(damaged, []byte(content), 0o600))
		_, err := transfer.Import(t.Context(), to, damaged, nil)
		testenv.Contains(t, fmt.Sprint(err), says)
	}
	exists, err := to.Exists(t.Context(), wire.Openings.Spec)
	want(t, "whether a topic was made", []any{exists, err}, "[false <nil>]")
	_, err = transfer.Import(t.Context(), from, path, nil)
	testenv.Contains(t, fmt.Sprint(err), "tenders.opened holds events")
}

func TestAnImportThatWasCutShortIsFinished(t *testing.T) {
	from := newStore(t)
	kafkatest.SendBytes(t, from, wire.Openings.Spec, "t", opening("t", "first"))
	other, _ := export(t, from, transfer.Options{})
	kafkatest.SendBytes(t, from, wire.Openings.Spec, "t", opening("t", "second"))
	_, err := registry.New(from).Promote(t.Context(), "roads", registry.File{Kind: registry.Screen, Name: "only", Bytes: []byte("only")}, "")
	testenv.Must(t, err)
	path, _ := export(t, from, transfer.Options{})

	to := emptyStore(t, from)
	ctx, kill := context.WithCancel(t.Context())
	defer kill()
	_, err = transfer.Import(ctx, to, path, func(done, total int) {
		if done == total {
			kill()
		}
	})
	want(t, "the first try", errors.Is(err, context.Canceled), true)
	watch := transfer.NewWatch(to)
	unfinished, err := watch.Unfinished(t.Context())
	want(t, "unfinished", []any{unfinished, err}, "[true <nil>]")
	_, err = transfer.Import(t.Context(), to, other, nil)
	testenv.Contains(t, fmt.Sprint(err), "another export")

	_, err = transfer.Import(t.Context(), to, path, nil)
	testenv.Must(t, err)
	unfinished, err = watch.Unfinished(t.Context())
	want(t, "unfinished", []any{unfinished, err}, "[false <nil>]")
	titles := titlesOf(t, to)["t"]
	want(t, "the last revision", titles[len(titles)-1], "second")
	want(t, "the manifest and the activation", len(kafkatest.All(t, to, wire.Models)), 2)
	_, err = transfer.Import(t.Context(), to, path, nil)
	testenv.Contains(t, fmt.Sprint(err), "already")
}
