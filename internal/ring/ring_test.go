package ring_test

import (
	"slices"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"browserd/internal/ring"
)

// The model keeps every size ever added and works out what must still be held.
func TestRingHoldsTheNewestThatFit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		maxCount, maxBytes := rapid.IntRange(1, 6).Draw(t, "count"), rapid.IntRange(10, 40).Draw(t, "bytes")
		log := ring.New[int](maxCount, maxBytes)
		var sizes []int
		cleared := 0
		t.Repeat(map[string]func(*rapid.T){
			"add": func(t *rapid.T) {
				for _, size := range rapid.SliceOfN(rapid.IntRange(0, 12), 1, 4).Draw(t, "sizes") {
					sizes = append(sizes, size)
					if seq := log.Add(-len(sizes), size); seq != len(sizes) {
						t.Fatalf("entry %d got the number %d", len(sizes), seq)
					}
				}
			},
			"clear": func(*rapid.T) {
				log.Clear()
				cleared = len(sizes)
			},
			"": func(t *rapid.T) {
				gone, bytes := len(sizes), 0
				for gone > cleared && len(sizes)-gone < maxCount && bytes+sizes[gone-1] <= maxBytes {
					gone--
					bytes += sizes[gone]
				}
				if log.Last() != len(sizes) || log.Dropped() != gone-cleared {
					t.Fatalf("last %d and dropped %d, want %d and %d", log.Last(), log.Dropped(), len(sizes), gone-cleared)
				}
				seq := rapid.IntRange(-1, len(sizes)+1).Draw(t, "seq")
				if value, held := log.Get(seq); held != (seq > gone && seq <= len(sizes)) || held && value != -seq {
					t.Fatalf("Get gave %d, %v", value, held)
				}
				var got, want []int
				for _, entry := range log.Since(seq) {
					got = append(got, entry.Seq, entry.Value)
				}
				for next := max(seq, gone) + 1; next <= len(sizes); next++ {
					want = append(want, next, -next)
				}
				if !slices.Equal(got, want) {
					t.Fatalf("Since gave %v, want %v", got, want)
				}
			},
		})
	})
}

func TestConcurrentAddsAreAllCounted(t *testing.T) {
	log := ring.New[int](10, 1000)
	var writers sync.WaitGroup
	for range 8 {
		writers.Go(func() {
			for i := range 100 {
				log.Since(log.Add(i, 1) - 5)
			}
		})
	}
	writers.Wait()
	if held := len(log.Since(0)); held != 10 || log.Dropped() != 790 {
		t.Errorf("held %d and dropped %d", held, log.Dropped())
	}
}

func TestSkippedValuesLeaveGaps(t *testing.T) {
	log := ring.New[string](10, 1000)
	log.Add("a", 1)
	log.Skip()
	log.Add("c", 1)
	log.Skip()
	_, skipped := log.Get(2)
	if after := log.Since(1); skipped || len(after) != 1 || after[0].Seq != 3 || len(log.Since(3)) > 0 || log.Last() != 4 || log.Dropped() != 2 {
		t.Errorf("after 1: %v, last %d, dropped %d", after, log.Last(), log.Dropped())
	}
}
