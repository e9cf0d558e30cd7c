package extract

import (
	"hash/maphash"
	"slices"
)

var seed = maphash.MakeSeed()

// fingerprint is what is kept of a record to know it on a later page.
type fingerprint struct {
	element int
	content uint64
}

// pageHistory knows the records of earlier pages. A "load more" control leaves those before the new
// ones, a click may have had no effect yet, and a last page may lead back to the first.
type pageHistory struct {
	last     []fingerprint
	document string
	// starts holds, for the first record of each earlier page, the contents of all that page's records.
	starts map[uint64][]uint64
	// stated is how many rows the list last said it has.
	stated    int
	navigated bool
}

// pageRecords sorts the records of one page into those that are new and those that are not.
type pageRecords struct {
	history  *pageHistory
	document string
	all      []fingerprint
	// held are the first records, for as long as they may be a repeat of an earlier page.
	held    []record
	decided bool
}

func (h *pageHistory) open(document string) *pageRecords {
	return &pageRecords{history: h, document: document, decided: h.last == nil}
}

func (h *pageHistory) remember(page *pageRecords) {
	if h.starts == nil {
		h.starts = map[uint64][]uint64{}
	}
	h.navigated = h.navigated || h.document != "" && h.document != page.document
	h.last, h.document = page.all, page.document
	h.starts[page.all[0].content] = page.contents()
}

func (p *pageRecords) contents() []uint64 {
	contents := make([]uint64, len(p.all))
	for i, one := range p.all {
		contents[i] = one.content
	}
	return contents
}

func (r record) fingerprint() fingerprint {
	var hash maphash.Hash
	hash.SetSeed(seed)
	for _, value := range r.values {
		if value != nil {
			_, _ = hash.WriteString(*value) // A hash takes all that is written to it.
		}
		_ = hash.WriteByte(0)
	}
	return fingerprint{r.element, hash.Sum64()}
}

// sift takes the page's next records, and returns those that are now known to be new.
func (p *pageRecords) sift(records []record) []record {
	for _, one := range records {
		p.all = append(p.all, one.fingerprint())
	}
	if p.decided {
		return records
	}
	p.held = append(p.held, records...)
	earlier, contents := p.history.starts[p.all[0].content], p.contents()
	if len(contents) <= len(earlier) && slices.Equal(contents, earlier[:len(contents)]) {
		return nil
	}
	fresh := p.held[p.overlap():]
	p.held, p.decided = nil, true
	return fresh
}

// overlap returns how many of the page's first records are the last ones of the page before.
func (p *pageRecords) overlap() int {
	last := p.history.last
	sameElement := func(a, b fingerprint) bool {
		return a.element != 0 && a.element == b.element && p.document == p.history.document
	}
	// The list has grown. A record whose element stays may have changed, as a time or a count does.
	if len(p.all) > len(last) {
		equal, changed := 0, 0
		for i, one := range last {
			if one.content == p.all[i].content {
				equal++
			} else if sameElement(one, p.all[i]) {
				changed++
			}
		}
		if equal > 0 && equal+changed == len(last) {
			return len(last)
		}
	}
	// The list has dropped records from its top, and kept the elements of the others.
	from := slices.IndexFunc(last, func(one fingerprint) bool { return sameElement(one, p.all[0]) && one.content == p.all[0].content })
	if kept := len(last) - from; from > 0 && kept <= len(p.all) && slices.Equal(last[from:], p.all[:kept]) {
		return kept
	}
	return 0
}

// rest returns the records still held at the end of the page, unless they repeat a whole earlier page.
func (p *pageRecords) rest() []record {
	if len(p.held) > 0 && len(p.held) < len(p.history.starts[p.all[0].content]) && p.document != p.history.document {
		return p.held
	}
	return nil
}
