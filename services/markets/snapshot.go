package markets

import (
	"context"
	"encoding/gob"
	"errors"
	"io"
	"maps"
	"slices"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// A snapshot has two parts. Each is written anew when kafka.SnapshotDue says so.
const (
	scoresPart = "scores" // each tender's latest score, as it stood on the topic
	// publishedPart is a publication. Rename it when fingerprints are made in another way.
	publishedPart = "published.2"
)

// publication is what a publisher knows.
type publication struct {
	Flags, Profiles map[uint64]fingerprint
	Standing        map[string]map[string]*subject
	Sequence        int64
}

// load takes up the latest snapshot and all that was published since. It returns the offset of the first score that it lacks.
func (s *marketState) load(ctx context.Context) (next int64, err error) {
	s.saved, err = s.snapshots.Latest(ctx)
	if err != nil {
		return 0, err
	}
	s.loadPublished(ctx)
	s.requests.cursor.Next = slices.Clone(s.saved.Covers[wire.Retrainings.Name])
	if _, err := s.publisher.recall(ctx); err != nil {
		return 0, err
	}
	return s.readSavedScores(ctx, s.bus.Decoded(ctx, wire.Scores, func(e *event) error {
		s.add(&e.Value)
		return nil
	}))
}

// loadPublished leaves the topics to be read from the start where the part is missing, lost or in another release's form.
func (s *marketState) loadPublished(ctx context.Context) {
	var saved publication
	if gob.NewDecoder(s.snapshots.ReadPart(ctx, s.saved.Parts[publishedPart])).Decode(&saved) != nil {
		delete(s.saved.Covers, wire.Flags.Name)
		delete(s.saved.Covers, wire.Profiles.Name)
		return
	}
	p := s.publisher
	p.flags.resume(saved.Flags, s.saved)
	p.profiles.resume(saved.Profiles, s.saved)
	maps.Copy(p.standing, saved.Standing)
	p.sequence.above(saved.Sequence)
}

func (o *output[T]) resume(stands map[uint64]fingerprint, from kafka.Snapshot) {
	if stands != nil {
		o.stands = stands
	}
	o.cursor.Next = slices.Clone(from.Covers[o.topic.Name])
}

// readSavedScores returns the offset that the saved scores reach to. It is 0 where some are lost.
func (s *marketState) readSavedScores(ctx context.Context, each func(kafka.Record) error) (next int64, err error) {
	saved := gob.NewDecoder(s.snapshots.ReadPart(ctx, s.saved.Parts[scoresPart]))
	for {
		record := kafka.Record{Topic: kafka.SnapshotTopic.Name}
		switch err := saved.Decode(&record.Value); {
		case errors.Is(err, io.EOF):
			return sum(s.saved.Covers[wire.Scores.Name]), nil
		case errors.Is(err, kafka.ErrSnapshotLost):
			delete(s.saved.Covers, wire.Scores.Name)
			delete(s.saved.Parts, scoresPart)
			return 0, nil
		case err != nil:
			return 0, err
		}
		if err := each(record); err != nil {
			return 0, err
		}
	}
}

// saveIfDue is called once all that follows from the scores before covers is published.
func (s *marketState) saveIfDue(ctx context.Context, covers int64) error {
	scoresDue := kafka.SnapshotDue(covers-sum(s.saved.Covers[wire.Scores.Name]), s.book.Tenders())
	unsaved, err := s.unsavedRecords(ctx)
	if err != nil {
		return err
	}
	// Saved scores are never answered again, so they go with a record of the answers, whose loss then voids them too.
	publishedDue := scoresDue || kafka.SnapshotDue(unsaved, len(s.publisher.profiles.stands))
	if !publishedDue && !s.requests.unsaved {
		return nil
	}
	if scoresDue {
		if err := s.saveScores(ctx, covers); err != nil {
			return err
		}
	}
	if publishedDue {
		if err := s.savePublished(ctx); err != nil {
			return err
		}
	}
	s.saved.Covers[wire.Retrainings.Name] = s.requests.done()
	s.requests.unsaved = false
	return s.snapshots.Commit(ctx, s.saved)
}

// unsavedRecords counts those of other workers' markets too, since a restart would have to pass over them.
func (s *marketState) unsavedRecords(ctx context.Context) (count int64, err error) {
	count = sum(s.requests.done()) - sum(s.saved.Covers[wire.Retrainings.Name])
	for _, topic := range []wire.Spec{wire.Flags.Spec, wire.Profiles.Spec} {
		ends, err := s.bus.Ends(ctx, topic)
		if err != nil {
			return 0, err
		}
		count += sum(ends) - sum(s.saved.Covers[topic.Name])
	}
	return count, nil
}

func (s *marketState) saveScores(ctx context.Context, covers int64) error {
	partition := s.snapshots.Partition
	chunks, err := s.snapshots.WritePart(ctx, func(w io.Writer) error {
		encoder := gob.NewEncoder(w)
		written := map[tender.Key]bool{}
		keepLatest := s.bus.Decoded(ctx, wire.Scores, func(e *event) error {
			if latest, _ := s.book.Version(e.Value.Key); latest != e.Value.Version || written[e.Value.Key] {
				return nil
			}
			written[e.Value.Key] = true
			return encoder.Encode(e.Record.Value)
		})
		next, err := s.readSavedScores(ctx, keepLatest)
		if err != nil {
			return err
		}
		_, err = s.bus.Scan(ctx, wire.Scores.Spec, partition, next, covers, keepLatest)
		return err
	})
	if err != nil {
		return err
	}
	s.saved.Parts[scoresPart] = chunks
	s.saved.Covers[wire.Scores.Name] = append(make(kafka.Offsets, partition), covers)
	return nil
}

// savePublished reads the topics first: a worker that had lost the partition without knowing may have written to them.
func (s *marketState) savePublished(ctx context.Context) error {
	if err := s.recall(ctx); err != nil {
		return err
	}
	p := s.publisher
	chunks, err := s.snapshots.WritePart(ctx, func(w io.Writer) error {
		return gob.NewEncoder(w).Encode(publication{p.flags.stands, p.profiles.stands, p.standing, p.sequence.next()})
	})
	if err != nil {
		return err
	}
	s.saved.Parts[publishedPart] = chunks
	s.saved.Covers[wire.Flags.Name] = slices.Clone(p.flags.cursor.Next)
	s.saved.Covers[wire.Profiles.Name] = slices.Clone(p.profiles.cursor.Next)
	return nil
}

func sum(offsets kafka.Offsets) (records int64) {
	for _, offset := range offsets {
		records += offset
	}
	return records
}
