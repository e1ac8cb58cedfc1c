package broker

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// partition is what was found in a partition's folder.
type partition struct {
	dir         string
	topic       storedTopic
	number      int
	segments    []*segment
	badSnapshot bool
}

// snapshot is what kfake notes of a partition when it stops cleanly. After a kill it is older than the segments.
type snapshot struct {
	End      int64 `json:"high_watermark"`
	Stable   int64 `json:"last_stable_offset"`
	Start    int64 `json:"log_start_offset"`
	Segments []snapshotSegment
}

type snapshotSegment struct {
	Base int64 `json:"base_offset"`
	Size int64
}

func (p *partition) snapshotPath() string { return filepath.Join(p.dir, "snapshot.json") }

func (p *partition) segmentPath(base int64) string {
	return filepath.Join(p.dir, strconv.FormatInt(base, 10)+segmentSuffix)
}

func readPartition(dir string, topic storedTopic, number int) (*partition, error) {
	p := &partition{dir: dir, topic: topic, number: number}
	var noted snapshot
	if err := readJSON(p.snapshotPath(), &noted); err != nil {
		noted = snapshot{} // kfake too passes over one that it cannot read
	}
	bases, err := p.bases(noted)
	if err != nil {
		return nil, err
	}
	compacted := strings.Contains(topic.Configs["cleanup.policy"], "compact")
	var found []snapshotSegment
	for i, base := range bases {
		s, err := readSegment(p.segmentPath(base), base, compacted)
		if err != nil {
			return nil, err
		}
		if i+1 < len(bases) && !compacted {
			s.endsAt(bases[i+1])
		}
		p.segments = append(p.segments, s)
		found = append(found, snapshotSegment{base, s.size})
	}
	if len(p.segments) > 0 && len(noted.Segments) > 0 {
		p.compare(noted, slices.Equal(found, noted.Segments))
	}
	return p, nil
}

// bases lists the segments by their first offsets. Where all are missing, it lists the first that the snapshot names.
func (p *partition) bases(noted snapshot) (bases []int64, err error) {
	entries, err := os.ReadDir(p.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, entry := range entries {
		name, isSegment := strings.CutSuffix(entry.Name(), segmentSuffix)
		if base, err := strconv.ParseInt(name, 10, 64); isSegment && err == nil {
			bases = append(bases, base)
		}
	}
	slices.Sort(bases)
	if len(bases) == 0 && len(noted.Segments) > 0 && noted.End > noted.Start {
		bases = append(bases, noted.Segments[0].Base)
	}
	return bases, nil
}

// compare holds the last segment to the snapshot, which is current if it gives the segments' present sizes.
func (p *partition) compare(noted snapshot, current bool) {
	last := p.segments[len(p.segments)-1]
	if current && !last.torn && len(last.gaps) == 0 {
		mayBeOpen := slices.ContainsFunc(p.segments, func(s *segment) bool { return s.transactional })
		p.badSnapshot = noted.End != last.end || noted.Stable != last.end && !mayBeOpen || noted.Start > last.end
		return
	}
	if current || noted.End > last.end {
		last.endsAt(noted.End)
	}
	p.badSnapshot = len(p.losses()) > 0
}

// losses words the records that cannot be read.
func (p *partition) losses() (losses []string) {
	for _, s := range p.segments {
		for _, g := range s.gaps {
			losses = append(losses, fmt.Sprintf("offsets %d to %d of %s, partition %d, cannot be read at byte %d of %s",
				g.from, g.to-1, p.topic.Name, p.number, g.start, s.path))
		}
	}
	return losses
}
