package broker

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/google/renameio/v2/maybe"
	"go.uber.org/zap"
)

// The folders of a data folder: kfake's own, and that of the files that were set aside.
const storeFolder, asideFolder = "kafka", "damaged"

// diskFormat is the version of kfake's files that these checks know.
const diskFormat = 1

// Derivation names the group that makes a topic, and the topic that it reads for that.
type Derivation struct{ Group, Input string }

// DamageError means that records cannot be read, and nothing can make them again. No file was changed.
type DamageError struct{ Losses []string }

func (e *DamageError) Error() string {
	return "it is damaged, and was left as it is: " + strings.Join(e.Losses, "; ")
}

// folder is a data folder that kfake has not yet opened. kfake would cut a segment off at its first bad checksum, and
// start empty for want of one small file.
type folder struct {
	Config
	store, aside string
	topics       []storedTopic
}

type storedTopic struct {
	Name       string            `json:"name"`
	Partitions int               `json:"partitions"`
	Configs    map[string]string `json:"configs"`
}

// checkFolder leaves the folder such that kfake loses nothing in opening it, or fails.
func checkFolder(c Config) error {
	f := &folder{Config: c, store: filepath.Join(c.Dir, storeFolder)}
	f.aside = filepath.Join(c.Dir, asideFolder, time.Now().UTC().Format("20060102T150405.000"))
	if err := f.readCatalogue(); err != nil {
		return fmt.Errorf("%w. Nothing was changed; restore the folder from a backup", err)
	}
	partitions, err := f.readPartitions()
	if err != nil {
		return err
	}
	rewinds, err := f.plan(partitions)
	if err != nil {
		return err
	}
	// Groups go back first, so that a crash cannot leave a gap that nobody fills.
	if err := f.mendGroups(rewinds); err != nil {
		return err
	}
	for _, p := range partitions {
		if err := f.mend(p); err != nil {
			return err
		}
	}
	return nil
}

// readCatalogue reads the list of topics, and checks that it accounts for every segment.
func (f *folder) readCatalogue() error {
	var meta struct{ Version int }
	var catalogue struct{ Topics []storedTopic }
	if err := readJSON(filepath.Join(f.store, "meta.json"), &meta); errors.Is(err, fs.ErrNotExist) {
		return f.checkListed("meta.json is missing")
	} else if err != nil {
		return err
	}
	if meta.Version > diskFormat {
		return fmt.Errorf("it has the disk format %d, and this release reads up to %d", meta.Version, diskFormat)
	}
	if err := readJSON(filepath.Join(f.store, "topics.json"), &catalogue); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	f.topics = catalogue.Topics
	for _, topic := range f.topics {
		for key, value := range topic.Configs {
			if strings.HasPrefix(key, "retention.") && strings.HasPrefix(value, "-") && value != "-1" { // -0 deletes all
				return fmt.Errorf("topics.json is damaged: %s has %s=%s", topic.Name, key, value)
			}
		}
	}
	return f.checkListed("topics.json does not list it")
}

func (f *folder) checkListed(otherwise string) error {
	listed := map[string]bool{}
	for _, topic := range f.topics {
		for number := range topic.Partitions {
			listed[f.partitionFolder(topic, number)] = true
		}
	}
	segments, err := fs.Glob(os.DirFS(f.store), "partitions/*/*"+segmentSuffix)
	if err != nil {
		return err
	}
	for _, segment := range segments {
		path := filepath.Join(f.store, segment)
		if info, err := os.Stat(path); err == nil && info.Size() == 0 { // a full disk leaves such a file
			continue
		}
		if !listed[filepath.Dir(path)] {
			return fmt.Errorf("%s holds records, but %s", filepath.Join(storeFolder, segment), otherwise)
		}
	}
	return nil
}

func (f *folder) partitionFolder(topic storedTopic, number int) string {
	return filepath.Join(f.store, "partitions", fmt.Sprintf("%s-%d", url.PathEscape(topic.Name), number))
}

func (f *folder) readPartitions() (partitions []*partition, err error) {
	for _, topic := range f.topics {
		for number := range topic.Partitions {
			p, err := readPartition(f.partitionFolder(topic, number), topic, number)
			if err != nil {
				return nil, err
			}
			partitions = append(partitions, p)
		}
	}
	return partitions, nil
}

// plan returns the groups that must read their input again, or a DamageError.
func (f *folder) plan(partitions []*partition) (rewinds []Derivation, err error) {
	var refused []string
	for _, p := range partitions {
		losses := p.losses()
		if d, derived := f.derivation(p.topic.Name); derived && len(losses) > 0 {
			rewinds = append(rewinds, d)
		} else if !f.Salvage {
			refused = append(refused, losses...)
		}
	}
	if len(refused) > 0 {
		return nil, &DamageError{refused}
	}
	return rewinds, nil
}

func (f *folder) derivation(topic string) (Derivation, bool) {
	if f.Derived == nil {
		return Derivation{}, false
	}
	return f.Derived(topic)
}

// mend sets a partition's damaged files aside, and puts what can be read of them in their place.
func (f *folder) mend(p *partition) error {
	outcome := "they are given up"
	if _, derived := f.derivation(p.topic.Name); derived {
		outcome = "they will be made again"
	}
	for _, loss := range p.losses() {
		f.Log.Error(loss+"; "+outcome, zap.String("set aside in", f.aside))
	}
	for _, s := range p.segments {
		if err := f.mendSegment(s); err != nil {
			return err
		}
	}
	if p.badSnapshot { // kfake then reads the segments themselves
		if err := f.setAside(p.snapshotPath()); err != nil {
			return err
		}
		return os.Remove(p.snapshotPath())
	}
	return nil
}

func (f *folder) mendSegment(s *segment) error {
	if len(s.gaps) == 0 && s.torn {
		// kfake cuts the tail off. It was never acknowledged, so a disk too full for a copy must not stop the start.
		_ = f.keep(s.path+".tail", s.tail)
	}
	if len(s.gaps) == 0 {
		return nil
	}
	content, index, err := s.mended()
	if err != nil {
		return err
	}
	if err := f.replace(indexOf(s.path), index); err != nil {
		return err
	}
	return f.replace(s.path, content)
}

// replace gives a file a new content, having set the old one aside.
func (f *folder) replace(path string, content []byte) error {
	if err := f.setAside(path); err != nil {
		return err
	}
	return writeWhole(path, content)
}

func (f *folder) setAside(path string) error {
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return f.keep(path, content)
}

// keep writes a file among those set aside, under the path that it has in the store.
func (f *folder) keep(path string, content []byte) error {
	name, err := filepath.Rel(f.store, path)
	if err != nil {
		return err
	}
	return writeWhole(filepath.Join(f.aside, name), content)
}

func writeWhole(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return maybe.WriteFile(path, content, 0o600)
}

func readJSON(path string, into any) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(text, into); err != nil {
		return fmt.Errorf("%s is damaged: %w", filepath.Base(path), err)
	}
	return nil
}

// Owns reports whether a file lies among the topics of some data folder.
func Owns(path string) bool {
	path, err := filepath.EvalSymlinks(path)
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err != nil {
		return false
	}
	for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "topics.json")); err == nil && filepath.Base(dir) == storeFolder {
			return true
		}
	}
	return false
}
